"""Small tools for tensors and nests of them."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar

import tensorflow as tf

T = TypeVar("T")

# A model's variables in Keras's order, each with the leading axes [replica, agent].
Weights = list[tf.Tensor]


def tree_map(function: Callable[..., Any], tree: T, *rest: Any) -> T:
    mapped: T = tf.nest.map_structure(function, tree, *rest)
    return mapped


def along(leading: tf.Tensor, like: tf.Tensor) -> tf.Tensor:
    """Give `leading`, such as a `[replica]` setting, trailing axes to broadcast against `like`."""
    return tf.reshape(leading, [*leading.shape] + [1] * (like.shape.rank - leading.shape.rank))


def swapped(x: tf.Tensor) -> tf.Tensor:
    """[replica, agent, episode, ...] ↔ [replica, episode, agent, ...]"""
    return tf.transpose(x, [0, 2, 1, *range(3, x.shape.rank)])


def total(steps: tf.Tensor) -> tf.Tensor:
    """Sum `[..., episode, step]` over episodes and steps."""
    return tf.reduce_sum(steps, axis=[-2, -1])


def masked_mean(steps: tf.Tensor, mask: tf.Tensor) -> tf.Tensor:
    """Average `[..., episode, step]` over the entries where `mask` is 1."""
    return total(steps * mask) / tf.maximum(total(mask), 1)


def centred(steps: tf.Tensor, mask: tf.Tensor) -> tf.Tensor:
    """Return `[..., episode, step]`, less its `masked_mean`."""
    return steps - along(masked_mean(steps, mask), steps)


def limited(x: tf.Tensor, size: tf.Tensor) -> tf.Tensor:
    """Clip `x` to ±`size`, which has its leading axes."""
    return tf.minimum(tf.maximum(x, -along(size, x)), along(size, x))


def map_named(function: Callable[[str, tf.Tensor], Any], tree: Any) -> Any:
    leaves = [function(name, leaf) for name, leaf in named(tree)]
    return tf.nest.pack_sequence_as(tree, leaves)


def named(tree: Any, path: str = "") -> Iterator[tuple[str, tf.Tensor]]:
    """Leaves in the order of `tf.nest.flatten`, with paths such as `method/policy/0`."""
    children: Any
    if isinstance(tree, Mapping):
        children = sorted(tree.items())
    elif hasattr(tree, "_fields"):
        children = tree._asdict().items()
    elif isinstance(tree, list | tuple):
        children = enumerate(tree)
    else:
        yield path.removesuffix("/"), tree
        return
    for key, child in children:
        yield from named(child, f"{path}{key}/")
