"""What follows when one giver cuts its pay, and the others go on learning."""

from typing import Any

import pandas as pd
import tensorflow as tf

from lio.alg.core.tensors import along
from lio.alg.core.trajectory import Steps, Transfers
from lio.compute.shards import Shard
from lio.config.factories import factory_of
from lio.trained.saved import Saved
from lio.training.trials import Trials

_GIVERS_RATES = {"lr_incentive", "lr_cost"}


class Withholding:
    def __init__(self, saved: Saved, rows: list[int]) -> None:
        self.agents = range(saved.game.spec.n_agents)
        with tf.device(saved.device.name):
            self.generosity = tf.Variable(tf.ones([1, len(self.agents)]))
        kind = type(saved.played_by(factory_of(saved.config, "alg")).method.core)
        saved = saved.played_by(_with_scaled_pay(kind, self.generosity))

        def start(replicas: list[int]) -> Shard:
            """The giver stops learning what to pay, or it would undo its own cut."""
            shard = saved.shard([rows[k] for k in replicas])
            numbers, learns = shard.numbers, tf.cast(self.generosity == 1, tf.float32)
            rates = {key: numbers[key][:, None] * learns for key in _GIVERS_RATES & numbers.keys()}
            return shard._replace(numbers=numbers | rates)

        config = saved.config.updated("run", seeds=len(rows))
        self.trials = Trials(config, saved.game, saved.method, saved.device, start)

    def last_evaluation(self, share: float, giver: int | None, steps: int) -> pd.DataFrame:
        """Go on training for so many game steps, in which `giver` pays `share` of its pay."""
        self.generosity.assign([[share if agent == giver else 1.0 for agent in self.agents]])
        return self.trials.last_evaluation(steps)


def _with_scaled_pay(kind: Any, generosity: Any) -> type:
    """Return that method with its pay times `[replica, giver]` factors, also as it learns."""

    def scaled(incentives: tf.Tensor) -> tf.Tensor:
        return along(tf.cast(generosity, incentives.dtype), incentives) * incentives

    class Scaled(kind):
        def pay(self, weights: Any, steps: Steps) -> tf.Tensor:
            return scaled(super().pay(weights, steps))

        def transfers(self, weights: Any, steps: Steps, spent: Any = None) -> Transfers:
            paid: Transfers = super().transfers(weights, steps, spent)
            return paid if spent is None else paid._replace(incentives=scaled(paid.incentives))

    return Scaled
