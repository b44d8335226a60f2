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
from lio.env.tracing import traced_once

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
        cells = self.image[..., 0]
        if not self.beside:
            return _summed_rows(cells, kernel)
        own, rest = tf.split(kernel, [math.prod(cells.shape[2:]) * self.channels, -1], axis=1)
        return _summed_rows(cells, own) + product(tf.concat(self.beside, axis=-1), rest)


def rows_are_faster() -> bool:
    """Eager loops are slow, and deterministic GPU kernels add into the rows one at a time."""
    return not (tf.executing_eagerly() or tf.config.get_visible_devices("GPU"))


def _summed_rows(cells: tf.Tensor, kernel: tf.Tensor) -> tf.Tensor:
    """x·w, from `[stack, example, row, column]` cells. It is differentiable to any order."""

    @tf.custom_gradient  # type: ignore[untyped-decorator]
    def run(w: tf.Tensor) -> Any:
        return _gathered(cells, tf.stop_gradient(w)), lambda dy: _outer(cells, dy, w.shape[1])

    return run(kernel)


def _outer(cells: tf.Tensor, outputs: tf.Tensor, features: int) -> tf.Tensor:
    """xᵀ·y, from the same cells and `[stack, example, unit]` outputs."""

    @tf.custom_gradient  # type: ignore[untyped-decorator]
    def run(y: tf.Tensor) -> Any:
        return _scattered(cells, tf.stop_gradient(y), features), lambda dw: _summed_rows(cells, dw)

    return run(outputs)


@traced_once
def _gathered(cells: tf.Tensor, kernel: tf.Tensor) -> tf.Tensor:
    stack, features, units = kernel.shape
    table = tf.concat([tf.reshape(kernel, [-1, units]), tf.zeros([1, units], kernel.dtype)], axis=0)
    _, examples, rows, columns = cells.shape
    firsts = np.arange(0, features, features // (rows * columns), dtype=np.int32)
    places = _places(tf.reshape(cells, [stack, examples, -1]), firsts, features)
    places = tf.reshape(places, [-1, rows, columns])

    # XLA vectorises a sum of a few gathers, but not a reduction over one. It merges repeats of
    # this loop, so that a batch passes through each kernel once, if its body has no constant array.
    def add_row(row: tf.Tensor, total: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        line = tf.unstack(tf.gather(places, row, axis=1), axis=1)
        return row + 1, tf.add_n([total, *(tf.gather(table, at) for at in line)])

    zeros = tf.zeros([places.shape[0], units], table.dtype)
    _, total = tf.while_loop(lambda row, _: row < rows, add_row, (0, zeros))
    return tf.reshape(total, [stack, -1, units])


@traced_once
def _scattered(cells: tf.Tensor, outputs: tf.Tensor, features: int) -> tf.Tensor:
    stack, examples, units = outputs.shape
    updates = tf.reshape(outputs, [-1, units])
    by_cell = tf.transpose(tf.reshape(cells, [stack, examples, -1]), [2, 0, 1])  # for the cache
    count = by_cell.shape[0]

    def add_cell(cell: tf.Tensor, table: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        at = _places(tf.gather(by_cell, cell)[..., None], cell * (features // count), features)
        return cell + 1, tf.tensor_scatter_nd_add(table, at, updates, bad_indices_policy="IGNORE")

    zeros = tf.zeros([stack * features, units], updates.dtype)
    _, table = tf.while_loop(lambda cell, _: cell < count, add_cell, (0, zeros))
    return tf.reshape(table, [stack, features, units])


def _places(cells: tf.Tensor, firsts: Any, features: int) -> tf.Tensor:
    """`[stack, example, cell]` → `[stack·example, cell]`: each one's row of the stacked kernels.

    `firsts` has each cell's first feature. The row of an empty cell is one past the last.
    """
    stack, numbers = cells.shape[0], tf.cast(cells, tf.int32)
    before = features * tf.range(stack)[:, None, None] + firsts - 1
    places = tf.where(numbers > 0, numbers + before, stack * features)
    return tf.reshape(places, [-1, cells.shape[-1]])
