"""Layers that run fast on stacked weights."""

from typing import Any

import keras
import tensorflow as tf

from lio.alg.nets.products import product

_WIDEST_TILE = 9


@keras.saving.register_keras_serializable("lio")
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
        kernel, bias = tf.expand_dims(self.kernel, 0), tf.expand_dims(self.bias, 0)
        return self.activation(convolve(images[None], kernel, bias, tf.matmul)[0])

    def compute_output_shape(self, input_shape: tuple[int, ...]) -> tuple[int, ...]:
        return (*input_shape[:-1], self.filters)

    def get_config(self) -> dict[str, Any]:
        activation = keras.activations.serialize(self.activation)
        own = {"filters": self.filters, "kernel_size": self.kernel_size, "activation": activation}
        return {**super().get_config(), **own}


def with_stock_layers(model: keras.Model) -> keras.Model:
    """Return a model with Keras's own Conv2D for each PatchConv2D, so that it loads without lio."""

    def stock(layer: keras.Layer) -> keras.Layer:
        if type(layer) is not PatchConv2D:
            return layer
        return keras.layers.Conv2D(padding="same", **layer.get_config())

    if isinstance(model, keras.Function | keras.Sequential) and PatchConv2D in map(
        type, model.layers
    ):
        return keras.models.clone_model(model, clone_function=stock)
    return model


def convolve(images: tf.Tensor, kernel: tf.Tensor, bias: tf.Tensor, multiply: Any = product) -> Any:
    """`[stack, batch, row, column, channel]` images, each stack with its own kernel and bias.

    A patch spans a tile of several output columns, and meets a banded copy of the kernel. With
    only a few filters, that fills the vector registers and copies a third as much.
    """
    stack, _, rows, columns, channels = images.shape
    _, size, _, _, filters = kernel.shape
    tile = max(width for width in range(1, _WIDEST_TILE + 1) if columns % width == 0)
    span, before, after = (tile + size - 1) * channels, (size - 1) // 2, size // 2

    lines = tf.reshape(images, [stack, -1, rows, columns * channels])
    lines = tf.pad(lines, [[0, 0], [0, 0], [before, after], [before * channels, after * channels]])
    starts = range(0, columns * channels, tile * channels)
    pieces = [lines[:, :, r : r + rows, c : c + span] for c in starts for r in range(size)]
    patches = tf.reshape(tf.concat(pieces, axis=-1), [stack, -1, size * span])

    shifted = [
        tf.pad(kernel, [[0, 0], [0, 0], [c, tile - 1 - c], [0, 0], [0, 0]]) for c in range(tile)
    ]
    band = tf.reshape(tf.concat(shifted, axis=-1), [stack, size * span, tile * filters])
    outputs = multiply(patches, band) + tf.tile(bias, [1, tile])[:, None]
    return tf.reshape(outputs, [stack, -1, rows, columns, filters])
