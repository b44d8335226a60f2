"""An agent's own time, which passes only when it acts. Axes are [replica, agent, episode, step].

Every step belongs to a decision: the agent's last, or its first if it has not yet acted.
"""

from typing import NamedTuple

import tensorflow as tf

from lio.alg.core.sums import discounted_sums, later, sums_so_far
from lio.alg.core.tensors import along


class Turns(NamedTuple):
    """For games whose agents wait, join or leave. All are 1 or 0, except `decision`."""

    present: tf.Tensor
    stays: tf.Tensor  # no newcomer takes the seat at the next step
    waits: tf.Tensor  # the next step belongs to the same decision
    goes_on: tf.Tensor  # at the next step the agent acts, or sees its final observation
    decision: tf.Tensor  # how many the agent had made before this step's

    @classmethod
    def of(cls, present: tf.Tensor, acted: tf.Tensor) -> "Turns":
        has_been_here = tf.cast(tf.cumsum(present, axis=-1) > 0, present.dtype)
        stays = 1 - has_been_here * (1 - present) * later(present)
        made = sums_so_far(acted, stays)
        waits = stays * (1 - later(acted) * tf.sign(made))
        goes_on = later(acted) + present * (1 - later(present))
        return cls(present, stays, waits, goes_on, tf.maximum(made - 1, 0))

    def by_decision(self, x: tf.Tensor) -> tf.Tensor:
        """At each step, the sum of `x` over all the steps of its decision."""
        return sums_so_far(x, self.waits) + self.waits * later(discounted_sums(x, self.waits))

    def following(self, values: tf.Tensor) -> tf.Tensor:
        """Of `[..., step + 1]` values, that at the next decision or the final observation."""
        return discounted_sums(self.goes_on * values[..., 1:], 1 - self.goes_on)

    def discounting(self, gamma: tf.Tensor, like: tf.Tensor) -> tf.Tensor:
        """γᵗ, from `[replica]` γ, broadcasting against `like`."""
        return along(gamma, like) ** self.decision


class Lockstep(NamedTuple):
    """`Turns`, for free, where every agent acts at every step."""

    @property
    def present(self) -> tuple[()]:
        return ()

    @property
    def stays(self) -> float:
        return 1.0

    def by_decision(self, x: tf.Tensor) -> tf.Tensor:
        return x

    def following(self, values: tf.Tensor) -> tf.Tensor:
        return values[..., 1:]

    def discounting(self, gamma: tf.Tensor, like: tf.Tensor) -> tf.Tensor:
        return along(gamma, like) ** tf.range(like.shape[-1], dtype=gamma.dtype)
