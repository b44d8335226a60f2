"""Episode replay: each replica keeps its latest episodes in a ring."""

import math
from typing import Any, NamedTuple

import tensorflow as tf

from lio.alg.core.noise import REPLAY, Stream
from lio.alg.core.tensors import swapped


class Ring(NamedTuple):
    rows: tf.Tensor  # [replica, slot, number]
    written: tf.Tensor  # [replica], how many episodes so far
    seed: tf.Tensor  # [replica]


def empty(seed: tf.Tensor, slots: int, numbers: int) -> Ring:
    """Room for `slots` episodes, of up to this many numbers each."""
    return Ring(tf.zeros([seed.shape[0], slots, numbers]), tf.zeros_like(seed), seed)


def added(ring: Ring, episodes: Any) -> Ring:
    """`episodes` is a nest of `[replica, agent, episode, ...]` tensors."""
    leaves = tf.nest.flatten(episodes)
    (replicas, _, count), (_, slots, numbers) = leaves[0].shape[:3], ring.rows.shape
    flat = [tf.reshape(swapped(tf.cast(x, tf.float32)), [replicas, count, -1]) for x in leaves]
    rows = tf.concat(flat, axis=-1)
    rows = tf.pad(rows, [[0, 0], [0, 0], [0, numbers - rows.shape[-1]]])
    slot = (ring.written[:, None] + tf.range(count)) % slots
    places = tf.stack([tf.range(replicas)[:, None] + 0 * slot, slot], axis=-1)
    return Ring(
        tf.tensor_scatter_nd_update(ring.rows, places, rows), ring.written + count, ring.seed
    )


def drawn(ring: Ring, like: Any, count: int, iteration: tf.Tensor) -> Any:
    """`count` of the kept episodes, uniformly and with replacement, laid out as `like`."""
    kept = tf.minimum(ring.written, ring.rows.shape[1])[:, None]
    noise = Stream(ring.seed, iteration, REPLAY).uniform(1, 1, count)[0, :, 0]
    slot = tf.minimum(tf.cast(noise * tf.cast(kept, noise.dtype), tf.int32), kept - 1)
    rows = tf.gather(ring.rows, slot, batch_dims=1)

    leaves = tf.nest.flatten(like)
    shapes = [[x.shape[1], *x.shape[3:]] for x in leaves]
    parts = tf.split(rows, [*map(math.prod, shapes), -1], axis=-1)
    restored = [
        tf.cast(swapped(tf.reshape(part, [*slot.shape, *shape])), x.dtype)
        for part, shape, x in zip(parts, shapes, leaves, strict=False)
    ]
    return tf.nest.pack_sequence_as(like, restored)
