"""The steps that follow one at which most episodes end.

Where work ends an episode, a single refusal seems only to put the work off, because the worker
goes on as usual afterwards. It could also quit for good. So what would happen in overtime counts
for little, and is paid little.
"""

import tensorflow as tf

from lio.alg.core.tensors import along
from lio.alg.core.trajectory import Trajectory
from lio.alg.learners.shared.critic import by_step

_AVERAGING = 0.05  # the weight of the latest batch


def going_on(so_far: tf.Tensor, played: Trajectory) -> tf.Tensor:
    """Move the running `[replica, step]` chance that an episode goes on into each step."""
    still_to_act = tf.cumsum(tf.reduce_max(played.acted, axis=1), axis=-1, reverse=True)
    there = tf.reduce_sum(tf.sign(still_to_act), axis=1)
    before = tf.concat([there[:, :1], there[:, :-1]], axis=1)
    return so_far + _AVERAGING * tf.math.divide_no_nan(there - so_far * before, before)


def step_weights(chances: tf.Tensor, below: tf.Tensor, played: Trajectory) -> tf.Tensor:
    """Return Π min(1, chance / below) over the steps so far, in the shape of the rewards.

    `chances` are those of `going_on`, and `below` is `[replica]`.
    """
    weights = tf.math.cumprod(tf.minimum(chances / along(below, chances), 1), axis=1)
    each = by_step(tf.repeat(weights[:, None], played.acted.shape[1], axis=1), played)
    return tf.broadcast_to(each[..., :-1], played.acted.shape)
