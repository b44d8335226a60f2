"""Time the field's games, stepped and observed, against plain Python. Needs Linux.

python benchmarks/game_speed.py      (run it on an idle machine; it uses one core)

Both get the same random actions and numbers, drawn in advance, and their results are compared.
"""

import math
import os
import time
import timeit

import numpy as np
import plain_games
import tensorflow as tf

import lio
from lio.alg.core.loops import scan
from lio.assembly import build_game
from lio.config.resolve import resolve

PLAIN = {
    "coin_2": plain_games.Coin,
    "coin_4": plain_games.Coin,
    "harvest_6": plain_games.TagHarvest,
    "harvest_12": plain_games.TagHarvest,
    "ssd_harvest": plain_games.SSDHarvest,
}


def players(preset, episodes, steps=None):
    """Return two functions that play the same episodes, compiled and plain, and the steps played.

    Each returns the episodes' returns and last observations.
    """
    game, rng = build_game(resolve(preset)), np.random.default_rng(0)
    spec, steps = game.spec, steps or game.spec.max_steps
    start = game.reset(tf.constant(rng.random((episodes, spec.reset_noise), np.float32)))
    actions = rng.integers(spec.n_actions, size=(steps, episodes, spec.n_agents), dtype=np.int32)
    noise = rng.random((steps, episodes, spec.step_noise), np.float32)

    def step(carry, drawn):
        state, outcome = game.step(carry[0], drawn[0], None, drawn[1])
        neighbours = () if outcome.neighbours is None else outcome.neighbours
        return (state, carry[1] + outcome.reward, game.observe(state).observation, neighbours), ()

    @tf.function(jit_compile=True, autograph=False)
    def play(start, *drawn):
        first, _ = step((start, tf.zeros([episodes, spec.n_agents])), [x[0] for x in drawn])
        blank = tf.nest.map_structure(tf.zeros_like, first[1:])
        return scan(step, (start, *blank), drawn)[0][1:]

    tensors = tf.constant(actions), tf.constant(noise)
    firsts = [type(start)(*(x[k].numpy().tolist() for x in start)) for k in range(episodes)]
    lists = [
        list(zip(actions[:, k].tolist(), noise[:, k].tolist(), strict=True))
        for k in range(episodes)
    ]

    def plain():
        rewards, seen = [], []
        for first, drawn in zip(firsts, lists, strict=True):
            episode = PLAIN[preset](game, first)
            rewards.append([])
            for action, numbers in drawn:
                reward, observations = episode.step(action, numbers)
                rewards[-1].append(reward)
            seen.append(observations)
        return np.sum(rewards, axis=1), np.array(seen)

    return lambda: [x.numpy() for x in play(start, *tensors)[:2]], plain, steps * episodes


def assert_same(compiled, plain):
    for ours, theirs in zip(compiled, plain, strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=1e-4, atol=1e-5)


def main():
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:1])
    lio.prepare()
    for preset in PLAIN:
        compiled, plain, steps = players(preset, episodes=64, steps=150)
        assert_same(compiled(), plain())
        best = {compiled: math.inf, plain: math.inf}
        for play in [compiled, plain] * 3:  # in turns, since a machine's speed varies
            until = time.monotonic() + 1
            while time.monotonic() < until:
                best[play] = min(best[play], timeit.timeit(play, number=1))
        fast, slow = (1e6 * seconds / steps for seconds in best.values())
        print(f"{preset}: {fast:.3g} µs a step, and {slow:.3g} in plain Python: {slow / fast:.0f}×")


if __name__ == "__main__":
    main()
