"""DRIVE (arXiv 2601.06382): MATE's messages carry differences of rewards in place of tokens."""

from typing import Any

import tensorflow as tf

from lio.alg.baselines.messages import Messaging, least, requests
from lio.alg.core.hyper import Hyper
from lio.alg.core.trajectory import Trajectory


class DRIVE(Messaging):
    def exchanged(
        self, state: Any, played: Trajectory, surplus: tf.Tensor, partners: tf.Tensor, hyper: Hyper
    ) -> tf.Tensor:
        """Agent i asks with rᵢ, and j answers r̄ⱼ − rᵢ. Each adds the least answer that it got, and
        takes away the least that it gave."""
        reward = played.turns.by_decision(played.reward)
        asks = requests(surplus, partners)
        answers = mean_so_far(reward, played.acted)[:, None] - reward[:, :, None]
        return least(answers, asks, axis=2) - least(answers, asks, axis=1)


def mean_so_far(x: tf.Tensor, acted: tf.Tensor) -> tf.Tensor:
    """Return the running mean of `[..., episode, step]`, as if the episodes came one by one."""

    def so_far(steps: tf.Tensor) -> tf.Tensor:
        earlier = tf.cumsum(tf.reduce_sum(steps, axis=-1), axis=-1, exclusive=True)
        return earlier[..., None] + tf.cumsum(steps, axis=-1)

    return so_far(x * acted) / tf.maximum(so_far(acted), 1)
