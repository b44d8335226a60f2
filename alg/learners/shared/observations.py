"""The shared learner's two `Encoding`s of observations, which need no particular units."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf
from keras import ops

from lio.alg.core.tensors import along
from lio.alg.learners.normalizers import Statistics, by_row, weighted_sum
from lio.env.game import GameSpec, View
from lio.env.tracing import traced_once

_MOST_DEVIATIONS = 10.0
_ROUNDING = 1e-5  # of a feature's mean; a smaller deviation is only float32's
_SAME_COLOUR = 1e-3  # a quarter of the step between two 8-bit values


class Deviations(NamedTuple):
    """(o − mean) / s, where s = E[d²] / E[|d|] of the deviations d. It has no units of its own.

    For a bell curve s is near the standard deviation. For a feature that is 0 or 1 it is ½ however
    rare the feature is, where the standard deviation would make a rare one huge.
    """

    mean: tf.Tensor
    variance: tf.Tensor
    count: tf.Tensor
    distance: tf.Tensor  # E[|d|]

    @classmethod
    def start(cls, replicas: int, spec: GameSpec) -> "Deviations":
        zeros, _, count = Statistics.start(replicas, spec)
        return cls(zeros, zeros, count, zeros)

    def updated(self, observation: tf.Tensor, real: tf.Tensor) -> "Deviations":
        # Begin from a rough mean, because a large offset would swamp the variance in float32.
        seen = tf.reduce_sum(real, axis=[2, 3], keepdims=True)
        rough = weighted_sum(tf.math.divide_no_nan(real, seen), observation)
        start = tf.where(along(self.count > 0, rough), self.mean, rough)
        mean, variance, count = Statistics(start, *self[1:3]).updated(observation, real)
        weight = real / tf.maximum(count, 1)[..., None, None]
        gap = tf.abs(observation - mean[:, :, None, None]) - self.distance[:, :, None, None]
        return Deviations(mean, variance, count, self.distance + weighted_sum(weight, gap))

    def pooled(self, policies: Sequence[int]) -> "Deviations":
        """Give the agents of each policy one encoding, which keeps what tells them apart."""
        same = (
            tf.constant(np.equal.outer(policies, policies), self.count.dtype) * self.count[:, None]
        )
        weight = tf.math.divide_no_nan(same, tf.reduce_sum(same, axis=2, keepdims=True))

        def average(x: tf.Tensor) -> tf.Tensor:
            return tf.einsum("rij,rj...->ri...", weight, x)

        gap = self.mean - average(self.mean)
        variance, distance = self.variance + gap**2, tf.maximum(self.distance, tf.abs(gap))
        return Deviations(self.mean - gap, average(variance), self.count, average(distance))

    def prepared(self, updated: "Deviations") -> "Deviations":
        """Until the first batch, networks see only zeros. They learn from it by its own."""
        each = zip(self, updated, strict=True)
        return Deviations(*(tf.where(along(self.count > 0, old), old, new) for old, new in each))

    def compacted(self, view: View, spec: GameSpec) -> View:
        return view

    def applied(self, observation: Any) -> Any:
        if isinstance(observation, tuple):
            return self.applied(observation[0]), *map(_relative, observation[1:])
        scaled = (observation - by_row(self.mean, observation)) * by_row(self._scale, observation)
        return tf.minimum(tf.maximum(scaled, -_MOST_DEVIATIONS), _MOST_DEVIATIONS)

    def in_keras(self, observation: Any, agent: int) -> Any:
        mean, scale = (x[0, agent].numpy() for x in (self.mean, self._scale))
        return ops.clip((observation - mean) * scale, -_MOST_DEVIATIONS, _MOST_DEVIATIONS)

    @property
    def _scale(self) -> tf.Tensor:
        """1/s, and 0 for a feature that has never varied."""
        size = tf.math.divide_no_nan(self.variance, self.distance)
        is_real = size > _ROUNDING * tf.abs(self.mean)
        return tf.where(is_real, tf.math.divide_no_nan(tf.ones_like(size), size), 0)


class Colours(NamedTuple):
    """Each cell of a grid game's view, one-hot in its colour. The floor is all zeros.

    The result is kept as one byte a cell; see alg/nets/one_hot.py.
    """

    palette: tf.Tensor  # [replica, agent, RGB, colour]

    @classmethod
    def start(cls, replicas: int, spec: GameSpec) -> "Colours":
        palette = tf.constant(np.asarray(spec.palette).T[None, None], tf.float32)
        return cls(tf.tile(palette, [replicas, spec.n_agents, 1, 1]))

    def updated(self, observation: tf.Tensor, real: tf.Tensor) -> "Colours":
        return self

    def pooled(self, policies: Sequence[int]) -> "Colours":
        return self

    def prepared(self, updated: "Colours") -> "Colours":
        return self

    def compacted(self, view: View, spec: GameSpec) -> View:
        observation = view.observation
        if view.painting:
            cells = self.renumbered(view.painting.numbers, spec.palette)
            parts = [cells, *tf.nest.flatten(observation)[1:]]
            observation = tf.nest.pack_sequence_as(observation, parts)
        return view._replace(observation=self.applied(observation))

    def applied(self, observation: Any) -> Any:
        if isinstance(observation, tuple):
            return self.applied(observation[0]), *map(_relative, observation[1:])
        return (
            observation if observation.dtype == tf.uint8 else _numbered(observation, self.palette)
        )

    def renumbered(self, numbers: tf.Tensor, colours: Any) -> tf.Tensor:
        """`applied`, to `[replica, agent, ...]` cells that count from 1 in `[colour, RGB]`."""
        table = self.applied(tf.constant(colours[None, None], self.palette.dtype))
        table = tf.pad(table[..., 0], [[0, 0], [0, 0], [1, 0]])
        first = np.arange(0, table.shape.num_elements(), table.shape[2], dtype=np.int32)
        first = along(tf.reshape(first, table.shape[:2]), numbers)
        return tf.gather(tf.reshape(table, [-1]), first + numbers)[..., None]

    def in_keras(self, observation: Any, agent: int) -> Any:
        gaps = ops.abs(ops.expand_dims(observation, -1) - self.palette[0, agent].numpy())
        return ops.cast(ops.less(ops.max(gaps, axis=-2), _SAME_COLOUR), "float32")


@traced_once
def _numbered(picture: tf.Tensor, palette: tf.Tensor) -> tf.Tensor:
    """Return each pixel's place in the palette, counted from 1, or 0, on a last axis of 1."""
    channels, numbers = tf.unstack(picture[..., None], axis=-2), tf.constant(0)
    for number, colour in enumerate(tf.unstack(palette, axis=-1), start=1):
        red, green, blue = (
            tf.abs(seen - along(wanted, seen)) < _SAME_COLOUR
            for seen, wanted in zip(channels, tf.unstack(colour, axis=-1), strict=True)
        )
        numbers = tf.where(red & green & blue, number, numbers)
    return tf.cast(numbers, tf.uint8)


def _relative(traces: tf.Tensor) -> tf.Tensor:
    """Of a number for each agent, keep only how they compare."""
    gaps = traces - traces[..., :1]  # exactly 0 for equal numbers, which their mean may not be
    centred = gaps - tf.reduce_mean(gaps, axis=-1, keepdims=True)
    return tf.math.divide_no_nan(centred, tf.reduce_max(tf.abs(centred), axis=-1, keepdims=True))
