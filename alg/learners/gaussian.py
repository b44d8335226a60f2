"""Continuous actions: the game takes tanh z, with z ~ Normal(μ, σ). Trajectories keep z.

`outputs` are `[replica, agent, ..., 2·dimension]`, and `legal` marks an agent's own dimensions.
"""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import tensorflow as tf
import tensorflow_probability as tfp

from lio.alg.core.actor import Choice
from lio.alg.core.tensors import along
from lio.alg.learners.categorical import Categorical

# The score grows as 1/σ and never saturates in μ, so without bounds plain gradient steps diverge.
_MOST_MEAN, _LEAST_SCALE, _SCALE_RANGE = 3.0, 0.15, 1.0


class SquashedGaussian(Categorical):
    """It explores by σ, not by ε. An agent with discrete actions reads μ, unbounded, as logits."""

    def __init__(self, continuous: Sequence[bool]) -> None:
        self.continuous = np.array(continuous)  # [agent]

    def choose(self, outputs: tf.Tensor, legal: tf.Tensor, noise: Any, epsilon: Any) -> Choice:
        logits, normal = _read(outputs)
        chosen = super().choose(logits, legal, noise, epsilon).action
        z = tf.where(legal, normal.quantile(noise), 0)
        return Choice(self._by_kind(z, tf.one_hot(chosen, z.shape[-1])), outputs)

    def likelihood(
        self, outputs: tf.Tensor, legal: tf.Tensor, action: tf.Tensor, epsilon: tf.Tensor
    ) -> tuple[tf.Tensor, tf.Tensor]:
        """The log-density of tanh z, and the entropy of z."""
        logits, normal = _read(outputs)
        choices = legal | along(tf.constant(self.continuous[None]), legal)  # never none
        log_prob, entropy = super().likelihood(logits, choices, tf.argmax(action, -1), epsilon)
        return (
            self._by_kind(_log_density(normal, legal, action), log_prob),
            self._by_kind(_summed(normal.entropy(), legal), entropy),
        )

    def log_prob(self, outputs: tf.Tensor, legal: tf.Tensor, action: tf.Tensor) -> tf.Tensor:
        logits, normal = _read(outputs)
        discrete = super().log_prob(logits, legal, tf.argmax(action, -1))
        return self._by_kind(_log_density(normal, legal, action), discrete)

    def log_policy(self, outputs: tf.Tensor, legal: tf.Tensor) -> tf.Tensor:
        discrete = super().log_policy(_read(outputs)[0], legal)
        return self._by_kind(tf.zeros_like(discrete), discrete)

    def modelling(self, agents: Sequence[int]) -> Self:
        return type(self)(self.continuous[list(agents)].tolist())

    def _by_kind(self, continuous: tf.Tensor, discrete: tf.Tensor) -> tf.Tensor:
        return tf.where(along(tf.constant(self.continuous[None]), discrete), continuous, discrete)


def _read(outputs: tf.Tensor) -> tuple[tf.Tensor, Any]:
    logits, width = tf.split(outputs, 2, axis=-1)
    mean, scale = _MOST_MEAN * tf.tanh(logits / _MOST_MEAN), _SCALE_RANGE * tf.sigmoid(width)
    return logits, tfp.distributions.Normal(mean, _LEAST_SCALE + scale)


def _log_density(normal: Any, legal: tf.Tensor, z: tf.Tensor) -> tf.Tensor:
    # A copy of z: bijectors cache their results by tensor, even from one traced graph to the next.
    stretch = tfp.bijectors.Tanh().forward_log_det_jacobian(tf.identity(z))
    return _summed(normal.log_prob(z) - stretch, legal)


def _summed(each: tf.Tensor, legal: tf.Tensor) -> tf.Tensor:
    return tf.reduce_sum(each * tf.cast(legal, each.dtype), axis=-1)
