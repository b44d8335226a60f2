"""The most that a giver can pay one recipient, as `[replica, giver, 1, episode, step]`.

`most` is R, `[replica]`. A result may have size 1 on an axis along which it does not vary.
"""

from collections.abc import Callable

import tensorflow as tf

from lio.alg.core.trajectory import Steps

Funds = Callable[[tf.Tensor, Steps], tf.Tensor]


def unlimited(most: tf.Tensor, steps: Steps) -> tf.Tensor:
    return most[:, None, None, None, None]


def earned(most: tf.Tensor, steps: Steps) -> tf.Tensor:
    """An equal share of the giver's reward at the previous step, and no more than R.

    Whoever earns more can then pay more, which pushes two alike agents into different roles.
    """
    each = steps.income[:, :, None] / (steps.income.shape[1] - 1)
    return tf.minimum(tf.maximum(each, 0), unlimited(most, steps))
