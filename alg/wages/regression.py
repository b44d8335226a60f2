"""Slopes that stay at zero until the evidence for them is clear."""

from typing import NamedTuple

import tensorflow as tf

from lio.alg.core.tensors import along, masked_mean


class Regression(NamedTuple):
    """Sums over past batches, as `[replica, row, actor, feature]`. Each feature stands alone."""

    xx: tf.Tensor
    xy: tf.Tensor
    noise: tf.Tensor  # the variance that xy would have if y did not depend on x

    @classmethod
    def start(cls, *shape: int) -> "Regression":
        return cls(*[tf.zeros(shape)] * 3)

    def added(self, x: tf.Tensor, y: tf.Tensor, acted: tf.Tensor, kept: float) -> "Regression":
        """Enter a batch, and keep this share of the earlier ones.

        `y` is `[replica, row, actor, episode, step]`, `x` has a last axis of features besides, and
        `acted` lacks the rows.
        """
        x *= acted[:, None, ..., None]
        xx, xy = (tf.reduce_sum(x * other, axis=[3, 4]) for other in (x, y[..., None]))
        noise = xx * masked_mean(y**2, acted[:, None])[..., None]
        return Regression(kept * self.xx + xx, kept * self.xy + xy, kept**2 * self.noise + noise)

    def slope(self, doubt: tf.Tensor) -> tf.Tensor:
        """Return xy/xx · max(0, 1 − doubt²/t²), where t is the slope in standard errors."""
        doubted = along(doubt, self.xy) ** 2 * tf.math.divide_no_nan(self.noise, self.xy**2)
        return tf.math.divide_no_nan(self.xy, self.xx) * tf.nn.relu(1 - doubted)
