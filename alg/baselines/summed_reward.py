"""The summed reward: every agent wants what the whole group gets."""

import tensorflow as tf

from lio.alg.baselines.independent import Independent
from lio.alg.core.hyper import Hyper
from lio.alg.core.trajectory import Trajectory


class SummedReward(Independent):
    label = "summed reward"

    def rewards(self, played: Trajectory, hyper: Hyper) -> tf.Tensor:
        summed = tf.reduce_sum(played.payoffs, axis=1, keepdims=True)
        return tf.broadcast_to(summed, played.reward.shape)
