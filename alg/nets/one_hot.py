"""One-hot images that are kept as one byte a cell, and a dense layer's product with them.

Such an image is `[..., row, column, 1]` uint8. A cell holds the number of its channel, counted from
1, or 0 if all its channels are zero. The product is then a sum of the kernel's rows, one for each
cell, and its gradient adds into those rows.
"""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import tensorflow as tf

from lio.alg.nets.products import product

MAX_CHANNELS = 255


def expanded(image: tf.Tensor, channels: int, dtype: tf.DType) -> tf.Tensor:
    """Return `[..., channel]` features. Any other tensor already is its features."""
    if image.dtype != tf.uint8:
        return image
    return tf.cast(image == np.arange(1, channels + 1, dtype=np.uint8), dtype)


@dataclass(frozen=True)
class OneHot:
    """Stands for `[stack, example, ...]` features on their way to a dense layer."""

    image: tf.Tensor  # [stack, example, row, column, 1]
    channels: int
    dtype: tf.DType
    beside: tuple[tf.Tensor, ...] | None = None  # once it is flat: the features joined after it

    def flattened(self) -> "OneHot":
        return replace(self, beside=self.beside or ())

    def features(self) -> tf.Tensor:
        x = expanded(self.image, self.channels, self.dtype)
        if self.beside is None:
            return x
        return tf.concat([tf.reshape(x, [*x.shape[:2], -1]), *self.beside], axis=-1)

    def times(self, kernel: tf.Tensor) -> tf.Tensor:
        """Return features·kernel, from a `[stack, feature, unit]` kernel."""
        if not rows_are_faster():
            return product(self.features(), kernel)
        cells = tf.transpose(self.image[..., 0], [2, 3, 0, 1])
        if not self.beside:
            return _sum_of_rows(cells, kernel)
        own, rest = tf.split(kernel, [math.prod(cells.shape[:2]) * self.channels, -1], axis=1)
        return _sum_of_rows(cells, own) + product(tf.concat(self.beside, axis=-1), rest)


def rows_are_faster() -> bool:
    """Eager loops are slow, and deterministic GPU kernels add into the rows one at a time."""
    return not (tf.executing_eagerly() or tf.config.get_visible_devices("GPU"))


def _sum_of_rows(cells: tf.Tensor, kernel: tf.Tensor) -> tf.Tensor:
    """x·w, from `[row, column, stack, example]` cells. It is differentiable to any order."""
    rows, columns, stack, examples = cells.shape
    features, units = kernel.shape[1:]

    @tf.custom_gradient  # type: ignore[untyped-decorator]
    def summed(kernel: tf.Tensor) -> Any:
        table = tf.reshape(tf.stop_gradient(kernel), [-1, units])

        # XLA vectorises a sum of a few gathers, but not a reduction over one.
        def add_row(row: tf.Tensor, total: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            line = tf.gather(cells, row)
            places = _places(line, row * columns + tf.range(columns), rows * columns, features)
            is_set = tf.cast(tf.reshape(line > 0, [columns, -1, 1]), table.dtype)
            each = zip(tf.unstack(places), tf.unstack(is_set), strict=True)
            return row + 1, tf.add_n([total, *(tf.gather(table, at) * on for at, on in each)])

        zeros = tf.zeros([stack * examples, units], table.dtype)
        _, total = tf.while_loop(lambda row, _: row < rows, add_row, (0, zeros))
        return tf.reshape(total, [stack, examples, units]), lambda dy: _scattered(
            cells, dy, features
        )

    return summed(kernel)


def _scattered(cells: tf.Tensor, outputs: tf.Tensor, features: int) -> tf.Tensor:
    """xᵀ·y, from the same cells and `[stack, example, unit]` outputs."""
    stack, _, units = outputs.shape
    flat = tf.reshape(cells, [-1, 1, *cells.shape[2:]])
    count = flat.shape[0]

    @tf.custom_gradient  # type: ignore[untyped-decorator]
    def scattered(outputs: tf.Tensor) -> Any:
        updates = tf.reshape(tf.stop_gradient(outputs), [-1, units])

        def add_cell(cell: tf.Tensor, table: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            line = tf.gather(flat, cell)
            places = _places(line, cell[None], count, features)
            places = tf.where(tf.reshape(line > 0, places.shape), places, stack * features)
            return cell + 1, tf.tensor_scatter_nd_add(table, tf.reshape(places, [-1, 1]), updates)

        zeros = tf.zeros([stack * features + 1, units], updates.dtype)  # the last for empty cells
        _, table = tf.while_loop(lambda cell, _: cell < count, add_cell, (0, zeros))
        return tf.reshape(table[:-1], [stack, features, units]), lambda dw: _sum_of_rows(cells, dw)

    return scattered(outputs)


def _places(line: tf.Tensor, numbers: tf.Tensor, count: int, features: int) -> tf.Tensor:
    """Return `[cell, stack·example]` rows of the stacked kernels.

    `line` is `[cell, stack, example]`, and `numbers` says which of the `count` cells those are.
    """
    first = numbers[:, None] * (features // count) + tf.range(line.shape[1]) * features
    places = first[..., None] + tf.maximum(tf.cast(line, tf.int32) - 1, 0)
    return tf.reshape(places, [line.shape[0], -1])
