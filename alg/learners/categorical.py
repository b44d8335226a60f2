"""Discrete actions: π_ε = (1 − ε)·π + ε·uniform, over the legal ones.

`outputs` are the network's logits and `legal` is bool, both `[replica, ..., action]`.
"""

from collections.abc import Sequence
from typing import Any, Self

import tensorflow as tf

from lio.alg.core.actor import Choice
from lio.alg.core.noise import sample
from lio.alg.core.tensors import along

_ILLEGAL_LOGIT = -1e30
_TINY = 1e-15  # keeps log π and its second derivative finite when π underflows


class Categorical:
    def choose(self, outputs: tf.Tensor, legal: tf.Tensor, noise: Any, epsilon: Any) -> Choice:
        logits = masked(outputs, legal)
        return Choice(sample(exploring(logits, legal, epsilon), noise), logits)

    def likelihood(
        self, outputs: tf.Tensor, legal: tf.Tensor, action: tf.Tensor, epsilon: tf.Tensor
    ) -> tuple[tf.Tensor, tf.Tensor]:
        """log π_ε(a) and H(π_ε)."""
        probabilities = exploring(masked(outputs, legal), legal, epsilon)
        logs = tf.math.log(probabilities + _TINY)
        return of_action(logs, action), -tf.reduce_sum(probabilities * logs, axis=-1)

    def log_prob(self, outputs: tf.Tensor, legal: tf.Tensor, action: tf.Tensor) -> tf.Tensor:
        """log π(a), without ε."""
        return of_action(tf.nn.log_softmax(masked(outputs, legal)), action)

    def log_policy(self, outputs: tf.Tensor, legal: tf.Tensor) -> tf.Tensor:
        """log π of every legal action, and 0 for the others."""
        return tf.where(legal, tf.nn.log_softmax(masked(outputs, legal)), 0)

    def modelling(self, agents: Sequence[int]) -> Self:
        return self


def masked(logits: tf.Tensor, legal: tf.Tensor) -> tf.Tensor:
    return tf.where(legal, logits, tf.constant(_ILLEGAL_LOGIT, logits.dtype))


def exploring(logits: tf.Tensor, legal: tf.Tensor, epsilon: tf.Tensor) -> tf.Tensor:
    """π_ε from masked logits and `[replica]` ε."""
    allowed, epsilon = tf.cast(legal, logits.dtype), along(epsilon, logits)
    choices = tf.reduce_sum(allowed, axis=-1, keepdims=True)
    return (1 - epsilon) * tf.nn.softmax(logits) + epsilon * allowed / choices


def choose_from(chances: tf.Tensor, legal: tf.Tensor, noise: tf.Tensor) -> Choice:
    """Act by `[..., action]` chances. If none of them is legal, act uniformly."""
    logits = masked(tf.math.log(chances + _TINY), legal)
    return Choice(sample(tf.nn.softmax(logits), noise), logits)


def of_action(each: tf.Tensor, action: tf.Tensor) -> tf.Tensor:
    """The entries of `[..., action]` that were chosen."""
    return tf.reduce_sum(tf.one_hot(action, each.shape[-1], dtype=each.dtype) * each, axis=-1)
