"""What a giver has to pay with."""

import tensorflow as tf

from lio.alg.core.trajectory import Steps


class Funds:
    """As published: there is always enough."""

    needs_income = False

    def limit(self, most: tf.Tensor, steps: Steps) -> tf.Tensor:
        """For each recipient, from `[replica]` R. It broadcasts against the incentives."""
        return most[:, None, None, None, None]


class Earned(Funds):
    """Each recipient can get an equal share of the giver's reward at the previous step.

    Whoever earns more can then pay more, which pushes two alike agents into different roles.
    """

    needs_income = True

    def limit(self, most: tf.Tensor, steps: Steps) -> tf.Tensor:
        each = steps.income[:, :, None] / (steps.income.shape[1] - 1)
        return tf.minimum(tf.maximum(each, 0), super().limit(most, steps))
