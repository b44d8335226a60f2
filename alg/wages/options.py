"""The options among which an agent chooses. They are the last axis of every table.

Chances are `[replica, actor, episode, step, option]`. The action taken is a set of chances too.
"""

import numpy as np
import tensorflow as tf
from scipy.stats import qmc

from lio.alg.core.trajectory import Trajectory
from lio.alg.learners.categorical import masked
from lio.alg.learners.policy import Policy
from lio.env.game import GameSpec

_LEAST_CHANCE = 0.01  # a rarer action is kept in use by the learner's barrier, and not by its worth
_SAMPLES = 15  # of a continuous action, spread evenly over its range


class Options:
    """Discrete actions: each is an option, with an entry of its own in a table."""

    def __init__(self, spec: GameSpec) -> None:
        self.features, self.own_features = max(spec.n_actions), np.array(spec.n_actions)
        self.continuous = np.zeros((spec.n_agents, 1, 1, 1), bool)

    def table(self, coefficients: tf.Tensor, played: Trajectory) -> tf.Tensor:
        """`[replica, row, actor, episode, step, feature]` → `[..., option]`"""
        return coefficients

    def features_of(self, chances: tf.Tensor, played: Trajectory) -> tf.Tensor:
        """Return the options' mean features, as `[replica, actor, episode, step, feature]`."""
        return chances

    def taken(self, played: Trajectory) -> tf.Tensor:
        return tf.one_hot(played.action, self.features, dtype=played.reward.dtype)

    def legal(self, played: Trajectory) -> tf.Tensor:
        return played.legal

    def softmax(self, logits: tf.Tensor, played: Trajectory) -> tf.Tensor:
        return tf.nn.softmax(masked(logits, self.legal(played)))

    def chances(self, policy: Policy, outputs: tf.Tensor, played: Trajectory) -> tf.Tensor:
        """Return π, from the outputs of the policy's network."""
        return self.softmax(outputs, played)

    def answer(self, chances: tf.Tensor, played: Trajectory) -> tf.Tensor:
        """Return how π moves if the option taken gains in worth. A rare option does not move."""
        moves = tf.cast((chances > _LEAST_CHANCE) | self.continuous, chances.dtype)
        taken, others = self.taken(played) * moves, chances * moves
        share = tf.math.divide_no_nan(*(tf.reduce_sum(x, axis=-1) for x in (taken, others)))
        return taken - share[..., None] * others


class SampledOptions(Options):
    """A few actions stand for a continuous range, and a last option for the action taken.

    A table is quadratic in each dimension. A discrete action in such a game is a one-hot vector.
    """

    def __init__(self, spec: GameSpec) -> None:
        size = max(spec.n_actions)
        self.count, self.features = max(_SAMPLES, size), 2 * size
        self.own_features = np.array(spec.n_actions) * (1 + np.array(spec.continuous))
        samples = np.arctanh(2 * qmc.Halton(size, scramble=False).random(self.count + 1)[1:] - 1)
        each = [samples if is_so else np.eye(self.count, size) for is_so in spec.continuous]
        self.samples = np.stack(each) * (np.arange(size) < np.c_[spec.n_actions])[:, None]
        self.continuous = np.reshape(spec.continuous, [-1, 1, 1, 1])

    def table(self, coefficients: tf.Tensor, played: Trajectory) -> tf.Tensor:
        return tf.einsum("rijetf,rjetof->rijeto", coefficients, self._features(played))

    def features_of(self, chances: tf.Tensor, played: Trajectory) -> tf.Tensor:
        return tf.reduce_sum(chances[..., None] * self._features(played), axis=-2)

    def taken(self, played: Trajectory) -> tf.Tensor:
        last = tf.one_hot(self.count, self.count + 1, dtype=played.action.dtype)
        return tf.where(self.continuous, last, self._padded(played.action))

    def legal(self, played: Trajectory) -> tf.Tensor:
        is_sample = np.arange(self.count + 1) < self.count
        return tf.where(self.continuous, is_sample, self._padded(played.legal))

    def chances(self, policy: Policy, outputs: tf.Tensor, played: Trajectory) -> tf.Tensor:
        outputs, legal = outputs[..., None, :], played.legal[..., None, :]
        densities = policy.distribution.log_prob(outputs, legal, self._actions(played))
        return self.softmax(densities, played)

    def _features(self, played: Trajectory) -> tf.Tensor:
        squashed = tf.tanh(self._actions(played))
        return tf.concat([squashed, squashed**2], axis=-1)

    def _actions(self, played: Trajectory) -> tf.Tensor:
        taken = played.action[..., None, :]
        samples = tf.constant(self.samples[:, None, None], taken.dtype) + tf.zeros_like(taken)
        return tf.concat([samples, taken], axis=-2)

    def _padded(self, x: tf.Tensor) -> tf.Tensor:
        return tf.pad(x, [[0, 0]] * 4 + [[0, self.count + 1 - x.shape[-1]]])


def options_of(spec: GameSpec) -> Options:
    return SampledOptions(spec) if any(spec.continuous) else Options(spec)


def expected(table: tf.Tensor, chances: tf.Tensor) -> tf.Tensor:
    """Average `[replica, row, actor, episode, step, option]` over each actor's chances."""
    return tf.reduce_sum(table * chances[:, None], axis=-1)


def relative(table: tf.Tensor, chances: tf.Tensor) -> tf.Tensor:
    """Return a table, less what is `expected` of it."""
    return table - expected(table, chances)[..., None]


def on_actor(table: tf.Tensor) -> tf.Tensor:
    """Return each actor's own row of a table that has one for every agent, without that axis."""
    own = tf.eye(table.shape[1], dtype=table.dtype)[:, :, None, None, None]
    return tf.reduce_sum(table * own, axis=1)
