"""Stacked matrix products, differentiable to any order.

A kernel's gradient is xᵀ·dy, for which XLA's CPU routine costs over a microsecond per matrix: a
third of an Escape Room iteration. Over a few rows, a sum of outer products is far cheaper.
"""

from typing import Any

import tensorflow as tf

_FEW_ROWS = 8


@tf.custom_gradient  # type: ignore[untyped-decorator]
def product(x: tf.Tensor, w: tf.Tensor) -> Any:
    """x·w: [stack, row, in], [stack, in, out] → [stack, row, out]"""
    return x @ w, lambda dy: (_back(dy, w), _outer(x, dy))


@tf.custom_gradient  # type: ignore[untyped-decorator]
def _back(y: tf.Tensor, w: tf.Tensor) -> Any:
    """y·wᵀ"""
    return tf.matmul(y, w, transpose_b=True), lambda dx: (product(dx, w), _outer(dx, y))


@tf.custom_gradient  # type: ignore[untyped-decorator]
def _outer(x: tf.Tensor, y: tf.Tensor) -> Any:
    """xᵀ·y"""
    if x.shape[1] <= _FEW_ROWS:
        rows = zip(tf.unstack(x[..., None], axis=1), tf.unstack(y[:, :, None], axis=1), strict=True)
        result = tf.add_n([a * b for a, b in rows])
    else:
        result = tf.matmul(x, y, transpose_a=True)
    return result, lambda dw: (_back(y, dw), product(x, dw))
