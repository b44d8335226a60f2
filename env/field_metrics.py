"""The metrics that the field reports, from an evaluation's means. Each result is `[replica]`."""

from collections.abc import Mapping

import tensorflow as tf

Means = Mapping[str, tf.Tensor]


def social_metrics(means: Means) -> dict[str, tf.Tensor]:
    """Efficiency is ΣRᵢ, and equality 1 − Σᵢⱼ|Rᵢ − Rⱼ| / (2N·ΣRᵢ), where Rᵢ is a mean return."""
    returns, summed = means["return"], means["collective_return"]
    gaps = tf.reduce_sum(tf.abs(returns[:, :, None] - returns[:, None]), axis=[1, 2])
    gini = tf.math.divide_no_nan(gaps, 2 * returns.shape[1] * summed)
    return {"efficiency": summed, "equality": 1 - gini}


def per_step(means: Means, count: str) -> tf.Tensor:
    """Return all the agents' total of a count, divided by the steps played."""
    return tf.reduce_sum(means[count], axis=1) / means["episode_length"]
