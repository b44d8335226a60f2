"""The shared learner's unit of reward."""

import tensorflow as tf

from lio.alg.core.hyper import Hyper
from lio.alg.core.tensors import along
from lio.alg.core.trajectory import Trajectory
from lio.alg.learners.normalizers import LargestReward, largest_reward


class TypicalReward(LargestReward):
    """A running geometric mean of how rewards differ.

    Neither an offset nor a rare outlier moves it. It compares each reward with that of the next
    step and that of another episode, and leaves out those that are equal.
    """

    def measured(self, size: tf.Tensor, first: Trajectory, hyper: Hyper) -> tf.Tensor:
        acted, reward = first.acted, first.turns.by_decision(first.reward)
        following = first.turns.following
        padded = (tf.pad(x * acted, [[0, 0]] * 3 + [[0, 1]]) for x in (reward, acted))
        others = [map(following, padded), (tf.roll(x, 1, axis=2) for x in (reward, acted))]
        gaps = tf.stack([tf.abs(reward - other) * acted * real for other, real in others], axis=-1)
        # Until rewards differ, all that can matter is how long they last.
        widest = tf.reduce_max(gaps, axis=[1, 2, 3, 4])
        before = tf.where(size > 0, size, tf.where(widest > 0, widest, largest_reward(first)))
        # Only ratios meet the logarithm, so that a factor of two changes no bit.
        logs = tf.math.log(tf.where(gaps > 0, tf.math.divide_no_nan(gaps, along(before, gaps)), 1))
        mean = tf.math.divide_no_nan(
            *(tf.reduce_sum(x, [1, 2, 3, 4]) for x in (logs, tf.sign(gaps)))
        )
        return before * tf.exp(tf.where(size > 0, 1 - hyper.reward_memory, 1) * mean)

    def remeasured(self, size: tf.Tensor, played: Trajectory) -> tf.Tensor:
        return size
