"""Collecting episodes of games in Python, against stepping the bare environments.

python benchmarks/outside_games.py [section.key=value ...]
"""

import statistics
import sys
import time
from contextlib import closing
from typing import Any

from mpe2 import simple_spread_v4
from plain_games import CoinEnv

from lio.compute import runtime

runtime.prepare()

import tensorflow as tf  # noqa: E402

from lio.alg.core.compiling import program  # noqa: E402
from lio.alg.core.hyper import Hyper, numbers_of  # noqa: E402
from lio.alg.core.noise import TRAINING, Stream  # noqa: E402
from lio.alg.core.rollout import rollout  # noqa: E402
from lio.assembly import build  # noqa: E402
from lio.config.resolve import resolve  # noqa: E402

REPEATS = 20
# name, factory, steps in an episode, copies
CASES = [
    ("simple_spread", simple_spread_v4.parallel_env, 25, 16),
    ("Coin", CoinEnv, CoinEnv.max_steps, 16),
    ("Coin", CoinEnv, CoinEnv.max_steps, 64),
]


def compare(name: str, factory: Any, steps: int, copies: int) -> None:
    config = resolve("outside", [*sys.argv[1:], f"env.max_steps={steps}"], {"env": factory})
    runtime.start(config.run)
    game, method = build(config)
    seed = tf.constant([0])
    weights = method.weights(method.init(seed), Hyper(numbers_of(method.settings, 1), seed))

    def collect(iteration: tf.Tensor) -> Any:
        stream = Stream(seed, iteration, TRAINING)
        return rollout(game, method, weights, tf.constant([0.1]), stream, copies)

    compiled = program(game, collect)
    envs = [factory() for _ in range(copies)]

    def bare(repeat: int) -> None:
        for index, env in enumerate(envs):
            env.reset(seed=copies * repeat + index)
        for step in range(steps):
            for env in envs:
                env.step(dict.fromkeys(env.agents, step % 4))

    def seconds(function: Any, argument: Any) -> float:
        start = time.perf_counter()
        function(argument)
        return time.perf_counter() - start

    with closing(game):
        compiled(seed)
        # In pairs, so that both meet the same load on the machine.
        pairs = [(seconds(bare, r), seconds(compiled, tf.constant([r]))) for r in range(REPEATS)]
    bare_speed, speed = (copies * steps / statistics.median(x) for x in zip(*pairs, strict=True))
    share = statistics.median(a / b for a, b in pairs)
    print(f"{name}, {copies} copies: bare {bare_speed:,.0f} steps/s, ", end="")
    print(f"collecting {speed:,.0f}, median share {share:.0%}", flush=True)


if __name__ == "__main__":
    for case in CASES:
        compare(*case)
