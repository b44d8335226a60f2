"""What a giver has to pay with."""

from typing import Any

import tensorflow as tf

from lio.alg.core.trajectory import Steps


class Funds:
    """As published: a giver always has enough."""

    needs_income = False

    def limit(self, most: tf.Tensor, steps: Steps) -> tf.Tensor:
        """Return the most that a giver can spend on one recipient at each step.

        `most` is `[replica]`, and the result broadcasts against the incentives.
        """
        return most[:, None, None, None, None]

    def bounds(self, least: Any, most: tf.Tensor, steps: Steps) -> tuple[tf.Tensor, tf.Tensor]:
        """Return the largest fine that it can afford, as a negative number, and the largest pay."""
        return -self.limit(tf.zeros_like(most) - least, steps), self.limit(most, steps)


class Earned(Funds):
    """Each recipient can get an equal share of the giver's reward at the previous step.

    Whoever earns more can then pay more, which pushes two alike agents into different roles.
    """

    needs_income = True

    def limit(self, most: tf.Tensor, steps: Steps) -> tf.Tensor:
        each = steps.income[:, :, None] / (steps.income.shape[1] - 1)
        return tf.minimum(tf.maximum(each, 0), super().limit(most, steps))
