"""The metrics that the field reports, from an evaluation's means. Each result is `[replica]`."""

from collections.abc import Mapping

import tensorflow as tf

Means = Mapping[str, tf.Tensor]


def per_step(means: Means, count: str) -> tf.Tensor:
    """Return all the agents' total of a count, divided by the steps played."""
    return tf.reduce_sum(means[count], axis=1) / means["episode_length"]
