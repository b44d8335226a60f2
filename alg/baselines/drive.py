"""DRIVE (arXiv 2601.06382): MATE's messages carry differences of rewards in place of tokens."""

import tensorflow as tf

from lio.alg.baselines.messages import MessageSettings, Messaging, only_least, returned
from lio.alg.baselines.paying import PayWeights
from lio.alg.core.trajectory import Steps


class DriveSettings(MessageSettings):
    by_learner = {"monte_carlo": {"standardize_advantages": True, "deviation_floor": 1.2e-7}}


class DRIVE(Messaging):
    Settings = DriveSettings

    def pay(self, weights: PayWeights, steps: Steps) -> tf.Tensor:
        """Each agent gets the least of the answers to its request."""
        return only_least(*self.answers(weights, steps), axis=1)

    def charge(self, weights: PayWeights, steps: Steps, incentives: tf.Tensor) -> tf.Tensor:
        """Each agent is charged the least answer that it gave."""
        return tf.reduce_sum(only_least(*self.answers(weights, steps), axis=2), axis=2)

    def answers(self, weights: PayWeights, steps: Steps) -> tuple[tf.Tensor, tf.Tensor]:
        """Agent i asks with rᵢ, and j answers r̄ⱼ − rᵢ. Return the answers, and which are sent."""
        reward = steps.results.turns.by_decision(steps.results.reward)
        asks = self.requests(self.surplus(weights, steps), steps)
        return mean_so_far(reward, steps.acted)[:, :, None] - reward[:, None], returned(asks)


def mean_so_far(x: tf.Tensor, acted: tf.Tensor) -> tf.Tensor:
    """Return the running mean of `[..., episode, step]`, as if the episodes came one by one."""

    def so_far(steps: tf.Tensor) -> tf.Tensor:
        earlier = tf.cumsum(tf.reduce_sum(steps, axis=-1), axis=-1, exclusive=True)
        return earlier[..., None] + tf.cumsum(steps, axis=-1)

    return so_far(x * acted) / tf.maximum(so_far(acted), 1)
