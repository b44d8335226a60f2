"""Shards to and from the named arrays of a checkpoint, whose first axis is the seed."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf

from lio.alg.core.hyper import numbers_of
from lio.alg.core.tensors import map_named, named
from lio.alg.method import Method, Metrics
from lio.compat.checkpoints import starts_afresh, upgraded
from lio.compute.runtime import HOST
from lio.errors import InputError
from lio.runs.checkpoints import Arrays


class Shard(NamedTuple):
    """The whole training state of some replicas. Every tensor leads with `replica`.

    Between calls a shard has not yet been evaluated at its iteration. So a checkpoint is the same
    whether the run ends there or is extended later.
    """

    seed: tf.Tensor
    numbers: dict[str, tf.Tensor]
    method: Any
    iteration: tf.Tensor
    episodes: tf.Tensor
    env_steps: tf.Tensor
    diverged_at: tf.Tensor  # the first iteration that left a weight non-finite, or 0
    totals: Metrics  # of the method's metrics, since the last evaluation
    totalled: tf.Tensor  # how many iterations are in them


def initializer(method: Method, shard_size: int) -> Any:
    """A traced function from `[replica]` seeds to a fresh shard, without `totals`."""

    def fresh(seed: tf.Tensor) -> Shard:
        with tf.device(HOST):  # the same weights whichever device trains
            state = method.init(seed)
        count, large_count = tf.zeros_like(seed), tf.zeros_like(seed, tf.int64)
        numbers = numbers_of(method.settings, shard_size)
        return Shard(seed, numbers, state, count, large_count, large_count, count, {}, count)

    traced = tf.function(fresh, autograph=False)
    return traced.get_concrete_function(tf.TensorSpec([shard_size], tf.int32))


def shard_rows(replicas: int, shard_size: int) -> list[np.ndarray]:
    """Which replicas each shard holds. The last is filled with repeats, so all have one shape."""
    starts = range(0, replicas, shard_size)
    return [np.minimum(np.arange(start, start + shard_size), replicas - 1) for start in starts]


def joined(trees: Sequence[Any], replicas: int) -> Arrays:
    """The shards' tensors by path, joined, without the repeats."""
    per_shard = [dict(named(tree)) for tree in trees]
    return {
        name: np.concatenate([shard[name].numpy() for shard in per_shard])[:replicas]
        for name in per_shard[0]
    }


def restored(like: Shard, arrays: Arrays, rows: np.ndarray) -> Shard:
    """A shard with the layout and settings of `like`, holding these rows of a checkpoint."""
    arrays = upgraded(arrays, dict(named(like)))

    def find(name: str, template: tf.Tensor) -> tf.Tensor:
        saved = arrays.get(name)
        fits = saved is not None and saved.shape[1:] == tuple(template.shape[1:])
        if name.startswith("numbers/") or starts_afresh(arrays, name):
            return template
        if name.startswith("totals/") and not fits:
            return template
        if saved is None or not fits or len(saved) <= rows.max():
            found = "nothing" if saved is None else f"shape {saved.shape}"
            raise InputError(
                f"the checkpoint does not fit this method: for {name} it holds {found}, "
                f"where each seed needs shape {tuple(template.shape[1:])}"
            )
        return tf.constant(saved[rows], template.dtype)

    shard: Shard = map_named(find, like)
    return shard
