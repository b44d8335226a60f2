"""Figures that say why learning went as it did. They are taken at evaluations."""

from typing import Any, NamedTuple

import tensorflow as tf

from lio.alg.core.tensors import Weights, tree_map

SATURATED = 0.01  # a share this near to 0 or 1 has next to no gradient

Figures = dict[str, tf.Tensor]


def saturation(incentives: tf.Tensor, payable: tf.Tensor, most: Any, least: Any = 0) -> Figures:
    """Return the `[replica]` shares of the incentives that are stuck at either end of their range.

    The arguments broadcast to `[replica, giver, recipient, episode, step]`.
    """
    incentives, most = incentives - least, most - least
    payable = tf.where(most > 0, payable, 0)

    def share(where: tf.Tensor) -> tf.Tensor:
        axes = [1, 2, 3, 4]
        count = tf.reduce_sum(tf.where(where, payable, 0), axes)
        return tf.math.divide_no_nan(count, tf.reduce_sum(payable, axes))

    return {
        "saturated_low": share(incentives < SATURATED * most),
        "saturated_high": share(incentives > (1 - SATURATED) * most),
    }


class GradientSums(NamedTuple):
    """Of each giver's gradients since the last evaluation. Each came from fresh episodes."""

    total: Weights
    squares: Weights  # by entry: reducing them at every iteration would cost a tenth of its time
    count: tf.Tensor  # [replica, giver]

    @classmethod
    def zero(cls, like: Weights) -> "GradientSums":
        zeros = tree_map(tf.zeros_like, like)
        return cls(zeros, zeros, tf.zeros(like[0].shape[:2], like[0].dtype))

    def added(self, gradient: Weights) -> "GradientSums":
        total = tree_map(tf.add, self.total, gradient)
        squares = tree_map(lambda before, g: before + g * g, self.squares, gradient)
        return GradientSums(total, squares, self.count + 1)

    def figures(self) -> Figures:
        """The root mean square of the norm, and ‖E g‖ / √(Σ Var g) from unbiased estimates."""
        mean_square = _summed(self.squares) / self.count
        squared_mean = _summed(tree_map(tf.square, self.total)) / self.count**2
        noise = tf.math.divide_no_nan((mean_square - squared_mean) * self.count, self.count - 1)
        signal = tf.maximum(squared_mean - noise / self.count, 0)
        return {
            "meta_gradient_norm": tf.sqrt(mean_square),
            "meta_gradient_snr": tf.sqrt(tf.math.divide_no_nan(signal, tf.maximum(noise, 0))),
        }


def _summed(weights: Weights) -> tf.Tensor:
    """[replica, giver]"""
    return tf.add_n([tf.reduce_sum(w, range(2, w.shape.rank)) for w in weights])
