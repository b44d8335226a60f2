"""Optimisers as pure functions. Rates are `[replica]`."""

from typing import Any, NamedTuple, Protocol

import tensorflow as tf

from lio.alg.core.tensors import T, Weights, along, tree_map


def descend(weights: T, direction: T, rate: tf.Tensor) -> T:
    """w − rate · direction"""
    return tree_map(lambda w, d: w - along(rate, d) * d, weights, direction)


def follow(target: T, weights: T, rate: tf.Tensor) -> T:
    """A target net's step: w′ ← κw + (1 − κ)w′"""
    return descend(target, tree_map(tf.subtract, target, weights), rate)


class Optimizer(Protocol):
    def init(self, weights: Weights) -> Any: ...

    def step(
        self, state: Any, weights: Weights, gradient: Weights, rate: tf.Tensor
    ) -> tuple[Weights, Any]: ...


class SGD:
    def init(self, weights: Weights) -> tuple[()]:
        return ()

    def step(
        self, state: tuple[()], weights: Weights, gradient: Weights, rate: tf.Tensor
    ) -> tuple[Weights, tuple[()]]:
        return descend(weights, gradient, rate), state


class Moments(NamedTuple):
    mean: Any  # laid out as the weights
    square: Any
    steps: tf.Tensor  # [replica]


class Adam:
    """Adam in TensorFlow 1's form: 1e-8 is added to √v, and the bias correction scales the rate."""

    beta1, beta2, epsilon = 0.9, 0.999, 1e-8

    def init(self, weights: Any) -> Moments:
        zeros, first = tree_map(tf.zeros_like, weights), tf.nest.flatten(weights)[0]
        return Moments(zeros, zeros, tf.zeros(first.shape[:1], first.dtype))

    def step(self, state: Moments, weights: T, gradient: T, rate: tf.Tensor) -> tuple[T, Moments]:
        mean = tree_map(lambda m, g: self.beta1 * m + (1 - self.beta1) * g, state.mean, gradient)
        square = tree_map(
            lambda v, g: self.beta2 * v + (1 - self.beta2) * g * g, state.square, gradient
        )
        steps = state.steps + 1
        rate *= tf.sqrt(1 - self.beta2**steps) / (1 - self.beta1**steps)
        direction = tree_map(lambda m, v: m / (tf.sqrt(v) + self.epsilon), mean, square)
        return descend(weights, direction, rate), Moments(mean, square, steps)
