"""What follows when one giver cuts its pay, and the others go on learning."""

import math
from contextlib import closing
from typing import Any

import numpy as np
import pandas as pd
import tensorflow as tf

from lio.alg.core.tensors import along
from lio.alg.core.trajectory import Steps, Transfers
from lio.alg.method import Method
from lio.alg.wrappers.base import MethodWrapper
from lio.runs.columns import figure_columns
from lio.trained.saved import Saved
from lio.training.program import Program

_GIVERS_RATES = {"lr_incentive", "lr_cost"}
_ITERATIONS_AT_ONCE = 20  # so that Ctrl-C is noticed


class Withholding:
    """Goes on training a saved run's agents, as often as asked, in one compiled program."""

    def __init__(self, saved: Saved, steps: int) -> None:
        self.saved, self.shard = saved, saved.shard(saved.rows())
        alg, spec = saved.config.alg, saved.game.spec
        batch = alg.rollouts * alg.episodes(spec.max_steps) * spec.max_steps
        self.iterations = math.ceil(steps / batch)
        self.generosity = tf.Variable(tf.ones([1, spec.n_agents]))
        _scale_pay(saved.method, self.generosity)
        self.program = Program(saved.game, saved.method, saved.config.run, self._start(None))

    def last_evaluation(self, giver: int | None = None, share: float = 1.0) -> pd.DataFrame:
        """Return a row for each seed, after training in which `giver` pays `share` of its pay."""
        self.generosity.assign(tf.where(self._others(giver), 1.0, share))
        shard, run = self.program.started(self._start(giver)), self.saved.config.run
        with closing(self.saved.game):
            for done in range(0, self.iterations, _ITERATIONS_AT_ONCE):
                length = min(_ITERATIONS_AT_ONCE, self.iterations - done)
                shard, _ = self.program.advance(shard, tf.constant(0), tf.constant(length))
            episodes = max(run.final_eval_episodes, run.eval_episodes)
            _, figures = self.program.advance(shard, tf.constant(episodes), tf.constant(0))
        arrays = {name: x.numpy() for name, x in figures.items()}
        return pd.DataFrame(figure_columns(arrays, shard.diverged_at.numpy()))

    def _start(self, giver: int | None) -> Any:
        """The giver stops learning what to pay, or it would undo its own cut."""
        numbers, learns = self.shard.numbers, tf.cast(self._others(giver), tf.float32)
        rates = {name: numbers[name][:, None] * learns for name in _GIVERS_RATES & numbers.keys()}
        return self.shard._replace(numbers=numbers | rates)

    def _others(self, giver: int | None) -> np.ndarray:
        return np.array([[agent != giver for agent in range(self.saved.game.spec.n_agents)]])


def _scale_pay(method: Method, generosity: Any) -> None:
    """Multiply the pay by `[replica, giver]` factors, inside the wrappers, where it is learned."""
    while isinstance(method, MethodWrapper):
        method = method.inner

    def scaled(incentives: tf.Tensor) -> tf.Tensor:
        return along(tf.cast(generosity, incentives.dtype), incentives) * incentives

    class Scaled(type(method)):  # type: ignore[misc]
        def pay(self, weights: Any, steps: Steps) -> tf.Tensor:
            return scaled(super().pay(weights, steps))

        def transfers(self, weights: Any, steps: Steps, spent: Any = None) -> Transfers:
            paid: Transfers = super().transfers(weights, steps, spent)
            return paid if spent is None else paid._replace(incentives=scaled(paid.incentives))

    method.__class__ = Scaled
