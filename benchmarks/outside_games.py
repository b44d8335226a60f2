"""Collecting episodes of simple_spread on 16 copies, against stepping the bare environments.

python benchmarks/outside_games.py [section.key=value ...]
"""

import statistics
import sys
import time
from contextlib import closing
from typing import Any

from mpe2 import simple_spread_v4

from lio.compute import runtime

runtime.prepare()

import tensorflow as tf  # noqa: E402

from lio.alg.core.compiling import program  # noqa: E402
from lio.alg.core.hyper import Hyper, numbers_of  # noqa: E402
from lio.alg.core.noise import TRAINING, Stream  # noqa: E402
from lio.alg.core.rollout import rollout  # noqa: E402
from lio.assembly import build  # noqa: E402
from lio.config.resolve import resolve  # noqa: E402

COPIES, STEPS, REPEATS = 16, 25, 30


def main() -> None:
    config = resolve("outside", sys.argv[1:], {"env": simple_spread_v4.parallel_env})
    runtime.start(config.run)
    game, method = build(config)
    seed = tf.constant([0])
    weights = method.weights(method.init(seed), Hyper(numbers_of(method.settings, 1), seed))

    def collect(iteration: tf.Tensor) -> Any:
        stream = Stream(seed, iteration, TRAINING)
        return rollout(game, method, weights, tf.constant([0.1]), stream, COPIES)

    compiled = program(game, collect)
    envs = [simple_spread_v4.parallel_env() for _ in range(COPIES)]

    def bare(repeat: int) -> None:
        for index, env in enumerate(envs):
            env.reset(seed=COPIES * repeat + index)
        for step in range(STEPS):
            for env in envs:
                env.step(dict.fromkeys(env.agents, step % 5))

    def seconds(function: Any, argument: Any) -> float:
        start = time.perf_counter()
        function(argument)
        return time.perf_counter() - start

    with closing(game):
        compiled(seed)
        # In pairs, so that both meet the same load on the machine.
        pairs = [(seconds(bare, r), seconds(compiled, tf.constant([r]))) for r in range(REPEATS)]
    for name, times in zip(["bare", "collecting"], zip(*pairs, strict=True), strict=True):
        print(f"{name}: {COPIES * STEPS / statistics.median(times):,.0f} steps/s")
    print(f"median share of the bare speed: {statistics.median(a / b for a, b in pairs):.0%}")


if __name__ == "__main__":
    main()
