"""What clipping and λ leave out of an advantage, and how much of that is put back.

Such a *remainder* is mostly noise. Where an action has a rare or a late result, it also holds the
truth. Noise pushes the policy in another direction in each batch, and a real result in the same.
"""

from typing import Any, NamedTuple

import tensorflow as tf

from lio.alg.core.hyper import Hyper, with_numbers
from lio.alg.core.tensors import Weights, along, tree_map
from lio.alg.core.trajectory import Trajectory
from lio.alg.learners.advantage import Advantage

KINDS = ("rare", "late")
NO_LIMIT = 1e30


def split(
    advantage: Advantage, critic: Any, played: Trajectory, rewards: tf.Tensor, hyper: Hyper
) -> tuple[tf.Tensor, dict[str, tf.Tensor]]:
    """Return A and its remainders, which add up to the return less V. All are shaped as `rewards`.

    The rare one is what the clip takes off a decision's own TD error, and the late one is the rest.
    """

    def estimate(**numbers: float) -> tf.Tensor:
        changed = {name: x + tf.zeros_like(hyper.gamma) for name, x in numbers.items()}
        return advantage.estimate(critic, played, rewards, with_numbers(hyper, **changed))

    steady, whole = estimate(), estimate(gae_lambda=1, outlier_limit=NO_LIMIT)
    rare = estimate(gae_lambda=0, outlier_limit=NO_LIMIT) - estimate(gae_lambda=0)
    return steady, {"rare": rare, "late": whole - steady - rare}


def last_layer(policy: Weights) -> Weights:
    """The kernel and bias whose gradients are the evidence. Theirs are the cheapest to work out."""
    return policy[-2:]


class Evidence(NamedTuple):
    """Of a remainder's policy gradients g, in all the batches so far."""

    summed: Weights  # Σg
    lengths: tf.Tensor  # Σ|g|, as [replica, policy]

    @classmethod
    def start(cls, policy: Weights) -> "Evidence":
        zeros = tree_map(tf.zeros_like, policy)
        return cls(zeros, _length(zeros))

    def added(self, gradient: Weights) -> "Evidence":
        return Evidence(tree_map(tf.add, self.summed, gradient), self.lengths + _length(gradient))

    def weight(self, hyper: Hyper) -> tf.Tensor:
        """Return agreement / least − 1, within [0, 1], where the agreement is |Σg| / Σ|g|.

        The agreement starts at 1. After n batches of noise, it is about 1/√n.
        """
        agreement = tf.where(self.lengths > 0, _length(self.summed) / self.lengths, 1)
        return tf.clip_by_value(agreement / along(hyper.least_agreement, agreement) - 1, 0, 1)


def _length(gradient: Weights) -> tf.Tensor:
    rows = [tf.reshape(g * g, [*g.shape[:2], -1]) for g in tf.nest.flatten(gradient)]
    return tf.sqrt(tf.add_n([tf.reduce_sum(x, axis=-1) for x in rows]))
