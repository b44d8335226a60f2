"""The incentive function of `lio_auto`, which also sees what a step was worth to its giver."""

from typing import Any

import tensorflow as tf

from lio.alg.core.trajectory import Steps
from lio.alg.giving.incentive import IncentiveFunction
from lio.alg.learners.advantage import GAE
from lio.alg.learners.scaled_critic import ScaledGAE

_INPUT_GAIN = 3.0  # for rewards that were divided by the largest, most of which are far below 1


class SharesOfSurprise(IncentiveFunction):
    """It takes steps from `with_surprise`."""

    own_features = 2

    def inputs(self, steps: Steps) -> tuple[Any, tf.Tensor]:
        observation, own = steps.observation
        return observation, tf.concat([self.seen_by_each(steps), own], axis=-1)


def with_surprise(steps: Steps, surprise: tf.Tensor, critic: GAE, value: Any) -> Steps:
    """Show each giver its reward and its `[replica, giver, episode, step]` surprise as well."""
    results = steps.results
    if isinstance(critic, ScaledGAE):  # rewards may have any offset, and many times their unit
        own = tf.asinh(tf.stack([critic.unusual_rewards(value, results), surprise], axis=-1))
    else:
        own = _INPUT_GAIN * tf.stack([results.turns.by_decision(results.reward), surprise], axis=-1)
    return steps._replace(observation=(steps.observation, own))
