"""Optimisers as pure functions. Rates are `[replica]` or `[replica, agent]`."""

from collections import defaultdict
from typing import Any, NamedTuple

import tensorflow as tf

from lio.alg.core.tensors import T, along, tree_map


def descend(weights: T, direction: T, rate: tf.Tensor) -> T:
    """w − rate · direction"""
    return tree_map(lambda w, d: w - along(rate, d) * d, weights, direction)


def follow(target: T, weights: T, rate: tf.Tensor) -> T:
    """A target net's step: w′ ← κw + (1 − κ)w′"""
    return descend(target, tree_map(tf.subtract, target, weights), rate)


class SGD:
    def init(self, weights: Any) -> Any:
        return ()

    def step(self, state: Any, weights: T, gradient: T, rate: tf.Tensor) -> tuple[T, Any]:
        return descend(weights, gradient, rate), state


class Moments(NamedTuple):
    mean: Any  # laid out as the weights
    square: Any
    steps: tf.Tensor  # [replica]


class Adam(SGD):
    """Adam in TensorFlow 1's form: 1e-8 is added to √v, and the bias correction scales the rate."""

    beta1, beta2, epsilon = 0.9, 0.999, 1e-8

    def init(self, weights: Any) -> Moments:
        zeros, first = tree_map(tf.zeros_like, weights), tf.nest.flatten(weights)[0]
        return Moments(zeros, zeros, tf.zeros(first.shape[:1], first.dtype))

    def step(self, state: Moments, weights: T, gradient: T, rate: tf.Tensor) -> tuple[T, Moments]:
        state = self._updated(state, gradient)
        correction = tf.sqrt(1 - self.beta2**state.steps) / (1 - self.beta1**state.steps)
        direction = tree_map(lambda m, v: m / (tf.sqrt(v) + self.epsilon), *state[:2])
        return descend(weights, direction, rate * along(correction, rate)), state

    def scaling(self, state: Moments, gradient: T) -> T:
        """Return 1/√v̂, the factor that a step on `gradient` would put on each entry."""
        _, square, steps = self._updated(state, gradient)
        correction = tf.sqrt(1 - self.beta2**steps)
        scaling: T = tree_map(lambda v: along(correction, v) / (tf.sqrt(v) + self.epsilon), square)
        return scaling

    def _updated(self, state: Moments, gradient: Any) -> Moments:
        mean = tree_map(lambda m, g: self.beta1 * m + (1 - self.beta1) * g, state.mean, gradient)
        square = tree_map(
            lambda v, g: self.beta2 * v + (1 - self.beta2) * g * g, state.square, gradient
        )
        return Moments(mean, square, state.steps + 1)


class PPOAdam(Adam):
    """Its memory of squares is shorter, because a run may have only a thousand updates."""

    beta2, epsilon = 0.99, 1e-6


def clipping_factors(gradient: T, max_norm: tf.Tensor) -> T:
    """Return, for each tensor, the factors that keep every agent's norm within `max_norm`."""
    # A tied policy has fewer entries on its second axis than an agent's other networks.
    squares: dict[int, Any] = defaultdict(float)
    for g in tf.nest.flatten(gradient):
        squares[g.shape[1]] += tf.reduce_sum(tf.reshape(g * g, [*g.shape[:2], -1]), axis=-1)
    factors = {
        size: tf.minimum(along(max_norm, x) / (tf.sqrt(x) + 1e-12), 1)
        for size, x in squares.items()
    }
    return tree_map(lambda g: along(factors[g.shape[1]], g), gradient)


def clipped(gradient: T, max_norm: tf.Tensor) -> T:
    """Return the gradient, with every agent's norm at most `[replica]` `max_norm`."""
    return tree_map(tf.multiply, gradient, clipping_factors(gradient, max_norm))
