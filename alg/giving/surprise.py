"""The incentive function of `lio_auto`, which also sees what a step was worth to its giver."""

from typing import Any

import tensorflow as tf

from lio.alg.core.trajectory import Steps
from lio.alg.giving.incentive import IncentiveFunction


class SharesOfSurprise(IncentiveFunction):
    """Its steps hold each observation beside the giver's reward and surprise, as features."""

    own_features = 2

    def inputs(self, steps: Steps) -> tuple[Any, tf.Tensor]:
        observation, own = steps.observation
        return observation, tf.concat([self.seen_by_each(steps), own], axis=-1)
