"""When a critic must not say what follows a time limit.

If observations show the time, no decision is ever made on one like an episode's last. Its value is
then a guess that nothing corrects, and returns that build on it can grow without end.
"""

import tensorflow as tf

from lio.alg.core.tensors import along, later, total
from lio.alg.core.trajectory import Trajectory, present

_BEFORE, _AFTER = [[0, 0]] * 3 + [[1, 0]], [[0, 0]] * 3 + [[0, 1]]  # one more step


def at_decisions(played: Trajectory, max_steps: int) -> tf.Tensor:
    """Return `[replica, agent, episode, step + 1]`: true where an action follows."""
    if tf.is_tensor(played.first_step):  # a piece of an episode, which may go on
        return played.first_step[..., None] + tf.range(played.acted.shape[-1] + 1) < max_steps
    return tf.pad(played.acted, _AFTER) > 0


def shows_the_time(played: Trajectory) -> tf.Tensor:
    """Return `[replica, agent]`: whether the observations of these whole episodes have a clock.

    That is a feature whose last value in every truncated episode lies above all those that it had
    at decisions, or below them all. One episode may do that by chance.
    """
    here = present(played.steps)
    is_truncated = here * (1 - later(here)) * (1 - played.terminated)
    seen = tf.nest.flatten(played.observations)[0]  # the game's own part; a method adds the rest
    seen = tf.reshape(tf.cast(seen, here.dtype), [*seen.shape[:4], -1])

    def extremes(mask: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        counts = along(mask, seen) > 0
        lowest = tf.reduce_min(tf.where(counts, seen, seen.dtype.max), axis=[2, 3])
        return lowest, tf.reduce_max(tf.where(counts, seen, seen.dtype.min), axis=[2, 3])

    low, high = extremes(tf.pad(played.acted, _AFTER))
    last_low, last_high = extremes(tf.pad(is_truncated, _BEFORE))
    is_clock = (last_low > high) | (last_high < low)
    return tf.reduce_any(is_clock, axis=-1) & (total(is_truncated) > 1) & (total(played.acted) > 0)
