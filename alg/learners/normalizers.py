"""How observations and rewards are put into sizes that suit a network.

These are the plain ways. A learner may bring others; see `Parts`.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol, Self

import keras
import tensorflow as tf

from lio.alg.core.hyper import Hyper
from lio.alg.core.tensors import along
from lio.alg.core.trajectory import Trajectory
from lio.env.game import GameSpec, View

VARIANCE_FLOOR = 0.01  # a feature that has never varied is magnified tenfold at most


class Encoding(Protocol):
    """A NamedTuple of `[replica, agent, ...]` tensors, which is saved with the agents."""

    @classmethod
    def start(cls, replicas: int, spec: GameSpec) -> Self: ...

    def updated(self, observation: tf.Tensor, real: tf.Tensor) -> Self:
        """Add `[replica, agent, episode, step, ...]` observations where `real` is 1."""

    def pooled(self, policies: Sequence[int]) -> Self:
        """Return the encoding for agents that share policies, given each agent's policy."""

    def prepared(self, updated: Self) -> Self:
        """Return the encoding with which to learn from the batch that led to `updated`."""

    def compacted(self, view: View, spec: GameSpec) -> View:
        """Return the view as a rollout keeps it. `applied` makes the same of either form."""

    def applied(self, observation: Any) -> Any:
        """Encode `[replica, agent, ...]`; of a pair of tensors, the first."""

    def in_keras(self, observation: Any, agent: int) -> Any:
        """`applied`, to a Keras input, with the first replica's numbers for `agent`."""


class Statistics(NamedTuple):
    """(o − mean) / √(variance + floor), for each agent and feature."""

    mean: tf.Tensor
    variance: tf.Tensor
    count: tf.Tensor  # [replica, agent]

    @classmethod
    def start(cls, replicas: int, spec: GameSpec) -> "Statistics":
        zeros = tf.zeros([replicas, spec.n_agents, *spec.observation_shape])
        return cls(zeros, zeros + 1 - VARIANCE_FLOOR, tf.zeros(zeros.shape[:2]))

    def updated(self, observation: tf.Tensor, real: tf.Tensor) -> "Statistics":
        added = tf.reduce_sum(real, axis=[2, 3])
        count = self.count + added
        weight = real / tf.maximum(count, 1)[..., None, None]
        gap = observation - self.mean[:, :, None, None]
        shift = weighted_sum(weight, gap)
        kept = along(1 - added / tf.maximum(count, 1), shift)
        variance = kept * self.variance + weighted_sum(weight, gap**2) - shift**2
        return Statistics(self.mean + shift, tf.maximum(variance, 0), count)

    def pooled(self, policies: Sequence[int]) -> "Statistics":
        return self

    def prepared(self, updated: "Statistics") -> "Statistics":
        return self

    def compacted(self, view: View, spec: GameSpec) -> View:
        return view

    def applied(self, observation: Any) -> Any:
        if isinstance(observation, tuple):
            return self.applied(observation[0]), *observation[1:]
        scale = tf.math.rsqrt(self.variance + VARIANCE_FLOOR)
        return (observation - by_row(self.mean, observation)) * by_row(scale, observation)

    def in_keras(self, observation: Any, agent: int) -> Any:
        mean, variance = (x[0, agent].numpy() for x in self[:2])
        axes = tuple(range(1, mean.ndim + 1))
        return keras.layers.Normalization(axes, mean, variance + VARIANCE_FLOOR)(observation)


class LargestReward:
    """The `[replica]` size by which rewards are divided: the largest of the recent ones."""

    def measured(self, size: tf.Tensor, first: Trajectory, hyper: Hyper) -> tf.Tensor:
        """Return the size at the start of an iteration."""
        return tf.where(largest_reward(first) > 0, hyper.reward_memory, 1) * size

    def remeasured(self, size: tf.Tensor, played: Trajectory) -> tf.Tensor:
        """Return the size after each of the iteration's batches."""
        return tf.maximum(size, largest_reward(played))


def largest_reward(played: Trajectory) -> tf.Tensor:
    return tf.reduce_max(tf.abs(played.reward), axis=[1, 2, 3])


def weighted_sum(weight: tf.Tensor, x: tf.Tensor) -> tf.Tensor:
    """Sum `[replica, agent, episode, step, ...]` over episodes and steps. A product is fastest."""
    rows = tf.reshape(weight, [*weight.shape[:2], 1, -1])
    sums = rows @ tf.reshape(x, [*x.shape[:2], rows.shape[-1], -1])
    return tf.reshape(sums, [*x.shape[:2], *x.shape[4:]])


def by_row(numbers: tf.Tensor, observation: tf.Tensor) -> tf.Tensor:
    """Give `[replica, agent, *features]` the axes of episodes and steps that `observation` has."""
    rows = [1] * (observation.shape.rank - numbers.shape.rank)
    return tf.reshape(numbers, [*numbers.shape[:2], *rows, *numbers.shape[2:]])
