"""The metrics that the field reports, from an evaluation's means. Each result is `[replica]`."""

import math
from collections.abc import Mapping

import tensorflow as tf

Means = Mapping[str, tf.Tensor]


def social_metrics(means: Means) -> dict[str, tf.Tensor]:
    """Efficiency is ΣRᵢ, and equality 1 − Σᵢⱼ|Rᵢ − Rⱼ| / (2N·ΣRᵢ), where Rᵢ is a mean return."""
    returns, summed = means["return"], means["collective_return"]
    gaps = tf.reduce_sum(tf.abs(returns[:, :, None] - returns[:, None]), axis=[1, 2])
    gini = tf.where(gaps > 0, gaps / (2 * returns.shape[1] * summed), 0.0)
    gini = tf.where(tf.math.is_inf(gini), math.nan, gini)  # unequal returns that add up to 0
    return {"efficiency": summed, "equality": 1 - gini}


def per_step(means: Means, count: str) -> tf.Tensor:
    """Return all the agents' total of a count, divided by the steps played."""
    return tf.reduce_sum(means[count], axis=1) / means["episode_length"]
