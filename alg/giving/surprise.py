"""The incentive function of `lio_auto`, which also sees what a step was worth to its giver."""

from typing import Any

import tensorflow as tf

from lio.alg.core.trajectory import Steps
from lio.alg.giving.incentive import IncentiveFunction

_INPUT_GAIN = 3.0  # rewards are at most 1, and most surprises far less


class SharesOfSurprise(IncentiveFunction):
    """It takes steps from `with_surprise`."""

    own_features = 2

    def inputs(self, steps: Steps) -> tuple[Any, tf.Tensor]:
        observation, own = steps.observation
        return observation, tf.concat([self.seen_by_each(steps), _INPUT_GAIN * own], axis=-1)


def with_surprise(steps: Steps, surprise: tf.Tensor) -> Steps:
    """Show each giver its reward and its `[replica, giver, episode, step]` surprise as well."""
    reward = steps.results.turns.by_decision(steps.results.reward)
    return steps._replace(observation=(steps.observation, tf.stack([reward, surprise], axis=-1)))
