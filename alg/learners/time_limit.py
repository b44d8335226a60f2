"""When a critic must not say what follows a time limit.

If observations show the time, no decision is ever made on one like an episode's last. Its value is
then a guess that nothing corrects, and returns that build on it can grow without end.
"""

import tensorflow as tf

from lio.alg.core.tensors import along, later, total
from lio.alg.core.trajectory import Trajectory, present

_BEFORE, _AFTER = [[0, 0]] * 3 + [[1, 0]], [[0, 0]] * 3 + [[0, 1]]  # one more step


def at_decisions(played: Trajectory) -> tf.Tensor:
    """Return `[replica, agent, episode, step + 1]`: 1 at the observations that led to an action."""
    return tf.pad(played.acted, _AFTER)


def shows_the_time(played: Trajectory) -> tf.Tensor:
    """Return `[replica, agent]`: does a feature end every cut episode beyond its range so far?"""
    if played.acted.shape[2] == 1:  # one episode may do so by chance
        return tf.zeros(played.acted.shape[:2], tf.bool)
    here = present(played.steps)
    is_cut = here * (1 - later(here)) * (1 - played.terminated)
    seen = tf.cast(tf.nest.flatten(played.observations)[0], here.dtype)
    seen = tf.reshape(seen, [*seen.shape[:4], -1])
    seen = tf.concat([seen, -seen], axis=-1)  # time may also count down

    def highest(x: tf.Tensor, mask: tf.Tensor) -> tf.Tensor:
        return tf.reduce_max(tf.where(along(mask, x) > 0, x, x.dtype.min), axis=[2, 3])

    is_beyond = -highest(-seen, tf.pad(is_cut, _BEFORE)) > highest(seen, at_decisions(played))
    return tf.reduce_any(is_beyond, axis=-1) & (total(is_cut) > 1) & (total(played.acted) > 0)
