"""What an agent can expect from the step's number alone. Tables are [replica, agent, step].

A critic that starts from this has only to learn how situations differ. So an offset on the
rewards costs it nothing, and neither does a reward or an end that always comes at the same step.
The rewards themselves stay as they are, because subtracting their mean would change a game whose
episodes can end early.
"""

from typing import NamedTuple

import tensorflow as tf

from lio.alg.core.tensors import along, discounted_sums, limited
from lio.alg.core.trajectory import Trajectory, present

_MEMORY = 0.95  # the share of the counts that is kept from one batch to the next
_FEW = 0.01  # decisions; a step with fewer goes by the mean of all steps
_STANDARD_ERRORS = 3.0
_LONGEST_HORIZON = 1000.0  # for γ = 1 in a game without true ends


class Timeline(NamedTuple):
    reward: tf.Tensor  # the mean of a decision made at this step
    variance: tf.Tensor  # and of its reward about that mean
    decisions: tf.Tensor  # a fading count, as are the next two
    ends: tf.Tensor  # decisions that led to a true end
    visits: tf.Tensor  # times that the agent was present
    unit: tf.Tensor  # [replica, agent]: that of `reward`, which changes from batch to batch

    @classmethod
    def empty(cls, replicas: int, agents: int, max_steps: int) -> "Timeline":
        table = tf.zeros([replicas, agents, max_steps])
        return cls(table, table, table, table, table, unit=table[..., 0])

    def observed(self, played: Trajectory, rewards: tf.Tensor, limit: tf.Tensor) -> "Timeline":
        """Enter a batch. A reward counts as at most `[replica, agent]` `limit` from its mean."""
        acted, turns, steps = played.acted, played.turns, played.acted.shape[-1]

        def by_step(x: tf.Tensor) -> tf.Tensor:
            return tf.pad(
                tf.reduce_sum(x, axis=2), [[0, 0], [0, 0], [0, self.ends.shape[-1] - steps]]
            )

        unit = tf.reduce_max(played.units, axis=[2, 3])
        factor = tf.math.divide_no_nan(self.unit, unit)[..., None]
        rewards, count = turns.by_decision(rewards), by_step(acted)
        first = tf.math.divide_no_nan(by_step(rewards * acted), count)
        before = tf.where(self.decisions > _FEW, factor * self.reward, first)
        misses = limited(rewards - before[:, :, None, :steps], limit) * acted
        decisions = _MEMORY * self.decisions + count
        variance = factor**2 * self.variance
        return Timeline(
            before + tf.math.divide_no_nan(by_step(misses), decisions),
            variance + tf.math.divide_no_nan(by_step(misses**2) - count * variance, decisions),
            decisions,
            _MEMORY * self.ends + by_step(turns.by_decision(played.terminated) * acted),
            _MEMORY * self.visits + by_step(present(played.steps)),
            unit,
        )

    def usual_rewards(self) -> tf.Tensor:
        """Return the mean of all steps, with the sudden jumps that always come at the same step.

        A trend is left to the network, which could not otherwise learn the state that causes it.
        """
        own, known = self.reward, tf.cast(self.decisions > _FEW, self.reward.dtype)
        has_rise = known * _known_around(known, known)[0]
        rise = (own - _known_around(own, known)[0]) * has_rise
        earlier, coming = _known_around(rise, has_rise)
        has_earlier, has_coming = _known_around(has_rise, has_rise)
        sides = earlier + (1 - has_earlier) * coming, coming + (1 - has_coming) * earlier
        jump = _between(rise - _between(rise, *sides), 0 * rise, rise)

        doubt = tf.math.divide_no_nan(_STANDARD_ERRORS**2 * self.variance, self.decisions)
        doubt += _known_around(doubt, known)[0]
        jumps = tf.cumsum(jump * tf.nn.relu(1 - tf.math.divide_no_nan(doubt, jump**2)), axis=-1)
        level, mean = (self._mean(x * self.decisions) for x in (own - jumps, own))
        return tf.where(known > 0, _between(level + jumps, mean, own), mean)

    def values(self, usual: tf.Tensor, gamma: tf.Tensor) -> tf.Tensor:
        """Return `[replica, agent, step + 1]`: b(t) = usual(t) + γ·(1 − P(end at t))·b(t + 1)."""
        gamma, usual_end = along(gamma, self.ends), self._mean(self.ends)
        ends = tf.where(
            self.decisions > _FEW, self.ends / tf.maximum(self.decisions, _FEW), usual_end
        )
        acts = tf.where(self.visits > _FEW, self.decisions / tf.maximum(self.visits, _FEW), 1)
        # Past the time limit, play is taken to go on as it does on average.
        beyond = self._mean(self.reward * self.decisions) / forgetting(gamma * (1 - usual_end))
        rewards = tf.concat([acts * usual, beyond], axis=-1)
        discounts = tf.concat([1 - acts + acts * gamma * (1 - ends), 0 * beyond], axis=-1)
        return discounted_sums(rewards, discounts)

    def typical_error(self, usual: tf.Tensor, values: tf.Tensor) -> tf.Tensor:
        """Return the `[replica, agent]` root mean square of the TD errors of these `values`."""
        ends = tf.math.divide_no_nan(self.ends, self.decisions)
        of_ends = ends * (1 - ends) * values[..., 1:] ** 2
        squares = self.variance + (self.reward - usual) ** 2 + of_ends
        return tf.sqrt(tf.maximum(self._mean(squares * self.decisions)[..., 0], 0))

    def _mean(self, sums: tf.Tensor) -> tf.Tensor:
        """Return the mean per decision over all steps, as `[replica, agent, 1]`."""
        both = (tf.reduce_sum(x, axis=-1, keepdims=True) for x in (sums, self.decisions))
        return tf.math.divide_no_nan(*both)


def forgetting(discount: tf.Tensor) -> tf.Tensor:
    """Return 1 / Σₖ discountᵏ, the inverse of the horizon."""
    return tf.maximum(1 - discount, 1 / _LONGEST_HORIZON)


def _known_around(x: tf.Tensor, known: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """Return `x` at the last step before, and the first after, where `known` is 1. Else 0."""
    steps, counts = known.shape[-1], tf.cast(known, tf.int32)
    known_first = tf.argsort(tf.range(steps) - steps * counts)
    in_order = tf.pad(tf.gather(x * known, known_first, batch_dims=2), [[0, 0], [0, 0], [1, 1]])
    so_far = tf.cumsum(counts, axis=-1)
    before, after = (tf.gather(in_order, k, batch_dims=2) for k in (so_far - counts, so_far + 1))
    return before, after


def _between(x: tf.Tensor, one: tf.Tensor, other: tf.Tensor) -> tf.Tensor:
    return tf.minimum(tf.maximum(x, tf.minimum(one, other)), tf.maximum(one, other))
