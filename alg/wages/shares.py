"""A share u[i→j] is a part of what giver i earns. η are the weights that the givers learn."""

import math
from typing import NamedTuple

import numpy as np
import tensorflow as tf

from lio.alg.core.optimizers import follow
from lio.alg.core.tensors import along
from lio.alg.core.trajectory import Trajectory

_SMALL = 0.007  # below this a share grows by steps, and above it by factors
_AVERAGING = 0.03  # the weight of the latest batch in the gradients' running means
_UNSEEN = 1e30


class Shares(NamedTuple):
    weights: tf.Tensor  # η ≥ 0, as [replica, giver, recipient]
    benefit: tf.Tensor  # the same shape: a running mean of what a larger η brings its giver
    cost: tf.Tensor  # and of what it costs
    least_reward: tf.Tensor  # [replica, agent]: so far, in the game's own units

    @classmethod
    def start(cls, replicas: int, agents: int) -> "Shares":
        zeros = tf.zeros([replicas, agents, agents])
        return cls(zeros, zeros, zeros, tf.fill([replicas, agents], _UNSEEN))

    def parts(self, graph: np.ndarray) -> tf.Tensor:
        """Return u = ω / (1 + Σⱼ ω), where ω = 0.007·(10^η − 1) if `graph` lets i pay j."""
        odds = tf.where(graph, _SMALL * tf.math.expm1(math.log(10) * self.weights), 0)
        return odds / (1 + tf.reduce_sum(odds, axis=2, keepdims=True))

    def earnings(self, played: Trajectory) -> tf.Tensor:
        return earnings_above(self.least_reward, played)

    def observed(self, played: Trajectory) -> "Shares":
        rewards = tf.where(played.acted > 0, played.units * played.reward, _UNSEEN)
        least = tf.minimum(self.least_reward, tf.reduce_min(rewards, axis=[2, 3]))
        return self._replace(least_reward=least)

    def stepped(self, benefit: tf.Tensor, cost: tf.Tensor, rate: tf.Tensor) -> "Shares":
        """η ← max(0, η + rate·(benefit − cost) / (|benefit| + |cost|)), of their running means.

        A batch in which a larger η would have paid no more says nothing of it, and leaves it be.
        """
        averaging, is_telling = tf.fill(rate.shape, tf.cast(_AVERAGING, rate.dtype)), cost != 0
        benefit, cost = follow((self.benefit, self.cost), (benefit, cost), averaging)
        direction = tf.math.divide_no_nan(benefit - cost, tf.abs(benefit) + tf.abs(cost))
        direction = tf.where(is_telling, direction, 0)
        weights = tf.nn.relu(self.weights + along(rate, direction) * direction)
        return self._replace(weights=weights, benefit=benefit, cost=cost)


def earnings_above(least_reward: tf.Tensor, played: Trajectory) -> tf.Tensor:
    """Return the part of each reward that lies above 0 and above the `[replica, agent]` least."""
    floor = along(tf.nn.relu(least_reward), played.reward)
    return tf.nn.relu(played.reward - tf.math.divide_no_nan(floor, played.units))
