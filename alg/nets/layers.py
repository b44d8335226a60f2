"""Layers that run fast on stacked weights."""

from typing import Any

import keras
import tensorflow as tf


class PatchConv2D(keras.layers.Layer):
    """`Conv2D(filters, kernel_size, padding="same")`, as one matrix product over image patches.

    Over stacked weights a stock Conv2D becomes a loop whose second derivative does not compile.
    """

    def __init__(
        self, filters: int, kernel_size: int = 3, activation: Any = None, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.filters, self.kernel_size = filters, kernel_size
        self.activation = keras.activations.get(activation)

    def build(self, input_shape: tuple[int, ...]) -> None:
        shape = (self.kernel_size, self.kernel_size, input_shape[-1], self.filters)
        self.kernel = self.add_weight(shape, "glorot_uniform", name="kernel")
        self.bias = self.add_weight((self.filters,), "zeros", name="bias")

    def call(self, images: tf.Tensor) -> tf.Tensor:
        """[batch, row, column, channel] → [batch, row, column, filter]"""
        _, rows, columns, _ = images.shape
        size = self.kernel_size
        margin = [(size - 1) // 2, size // 2]
        padded = tf.pad(images, [[0, 0], margin, margin, [0, 0]])
        shifts = [
            padded[:, r : r + rows, c : c + columns] for r in range(size) for c in range(size)
        ]
        kernel = tf.reshape(self.kernel, [-1, self.filters])
        patches = tf.reshape(tf.concat(shifts, axis=-1), [-1, kernel.shape[0]])
        outputs = tf.reshape(patches @ kernel + self.bias, [-1, rows, columns, self.filters])
        return self.activation(outputs)

    def compute_output_shape(self, input_shape: tuple[int, ...]) -> tuple[int, ...]:
        return (*input_shape[:-1], self.filters)

    def get_config(self) -> dict[str, Any]:
        activation = keras.activations.serialize(self.activation)
        own = {"filters": self.filters, "kernel_size": self.kernel_size, "activation": activation}
        return {**super().get_config(), **own}
