"""Tracing a repeated piece of a program only once, because tracing is much of a run's start."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar

import tensorflow as tf

T = TypeVar("T")


def traced_once(function: Callable[..., T]) -> Callable[..., T]:
    """Trace a pure function once for each set of shapes. Eagerly, it is called as it is.

    Its arguments are nests of tensors and of hashable constants, and it reads no other tensor.
    """

    @functools.cache
    def for_shapes(*signature: Any) -> Any:
        """One for each, or TensorFlow would warn of retracing."""
        return tf.function(function, autograph=False)

    @functools.wraps(function)
    def call(*arguments: Any) -> T:
        if tf.executing_eagerly():
            return function(*arguments)
        leaves = tf.nest.flatten(arguments)
        signature = [tf.TensorSpec(x.shape, x.dtype) if tf.is_tensor(x) else x for x in leaves]
        result: T = for_shapes(*signature)(*arguments)
        return result

    return call
