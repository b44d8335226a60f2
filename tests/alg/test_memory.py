from typing import NamedTuple

import keras
import numpy as np
import pytest
import tensorflow as tf

import lio
from lio.alg.core.loops import recurrence
from lio.env import Game, GameSpec, Outcome, View
from tests.helpers import assert_close, built, compiled, play


@pytest.mark.parametrize("cell", ["gru", "lstm"])
def test_the_cells_are_those_of_keras(cell):
    game, method = built("ipd/pg", alg__memory=cell, alg__memory_units=4, alg__policy_layers=[3])
    rng = np.random.default_rng(0)
    weights = [
        tf.constant(rng.normal(size=w.shape), "float32") for w in method.init(tf.range(1)).policy
    ]
    played = play(game, method, weights, episodes=2)

    own = [w[0, 1].numpy() for w in weights]
    if cell == "gru":
        layer, own[3] = keras.layers.GRU(4, return_sequences=True), np.stack([own[3], 0 * own[3]])
    else:
        layer, own[3] = (
            keras.layers.LSTM(4, return_sequences=True),
            own[3] + np.repeat([0, 1, 0, 0], 4),
        )
    dense = keras.layers.Dense
    model = keras.Sequential(
        [keras.Input((5, 5)), dense(4, "relu"), layer, dense(3, "relu"), dense(2)]
    )
    model.set_weights([*own[:3], own[4], own[3], *own[5:]])
    assert_close(method.policy.network.over(weights, played)[0, 1], model(played.observation[0, 1]))


class Shown(NamedTuple):
    cue: tf.Tensor  # [batch, agent]
    time: tf.Tensor


class Recall(Game):
    """Each agent is shown a bit, and two steps later earns 1 by repeating it."""

    spec = GameSpec(observation_shapes=[(4,)] * 2, n_actions=[2] * 2, max_steps=3, reset_noise=2)

    def reset(self, noise):
        return Shown(tf.cast(noise > 0.5, tf.int32), tf.zeros(noise.shape, tf.int32))

    def observe(self, state):
        return View(tf.one_hot(tf.where(state.time == 0, state.cue, state.time + 1), 4))

    def step(self, state, action, incentives, noise):
        right = (action == state.cue) & (state.time == 2)
        return state._replace(time=state.time + 1), Outcome(
            tf.cast(right, "float32"), state.time[:, 0] == 2
        )


@pytest.mark.slow
@pytest.mark.parametrize(("method", "memory"), [("lio", "gru"), ("ac", "lstm"), ("ac", None)])
def test_a_game_that_needs_memory_is_solved_with_it_and_not_without(method, memory, tmp_path):
    overrides = {
        "run.seeds": 4,
        "run.iterations": 600,
        "run.eval_every": 600,
        "alg.memory": memory,
    }
    overrides |= {"run.final_eval_episodes": 1000, "alg.lr_actor": 0.02}
    overrides |= {"alg.policy_layers": [16]} | ({"alg.memory_units": 16} if memory else {})
    if method == "lio":  # at this rate, untrained incentives of up to 2 would drown the reward
        overrides["alg.max_incentive"] = 0.2
    run = lio.train(f"outside/{method}", overrides, out=tmp_path, game=Recall)
    final = run.metrics.query("iteration == 600")["collective_return"]
    assert (final > 1.9).all() if memory else (final < 1.1).all()  # guessing earns 1, of 2

    agents = lio.load(tmp_path)
    for cue in (0, 1) if memory else ():
        state = agents.get_initial_state()
        for seen in np.eye(4)[[cue, 2, 3]]:
            action, state, _ = agents.compute_single_action(seen, state=state, explore=False)
        assert action == cue


@pytest.mark.parametrize("compile", [compiled, lambda function: function])
def test_a_recurrence_has_the_second_derivatives_of_its_unrolled_loop(compile):
    def cell(w, carry, x):
        following = tf.tanh(carry @ w + x)
        return following, following * x

    def unrolled(cell, w, carry, xs):
        outputs = []
        for x in tf.unstack(xs):
            carry, output = cell(w, carry, x)
            outputs.append(output)
        return carry, tf.stack(outputs)

    def derivatives(loop, *values):
        with tf.GradientTape() as outer:
            outer.watch(values)
            with tf.GradientTape() as inner:
                inner.watch(values)
                loss = sum(tf.reduce_sum(x**2) for x in loop(cell, *values))
            first = inner.gradient(loss, values)
            of_first = sum(tf.reduce_sum(tf.sin(x)) for x in first)
        return [*first, *outer.gradient(of_first, values)]

    rng = np.random.default_rng(0)
    values = [tf.constant(rng.normal(size=shape)) for shape in [(3, 3), (2, 3), (5, 2, 3)]]
    actual = compile(lambda *values: derivatives(recurrence, *values))(*values)
    for ours, theirs in zip(actual, derivatives(unrolled, *values), strict=True):
        assert_close(ours, theirs, 1e-9)
