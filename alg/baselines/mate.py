"""MATE (Phan et al., 2022): agents that are content exchange tokens of acknowledgement."""

import tensorflow as tf

from lio.alg.baselines.independent import Independent, State
from lio.alg.core.hyper import Hyper, with_numbers
from lio.alg.core.tensors import along
from lio.alg.core.trajectory import Trajectory
from lio.alg.method import Metrics, Play
from lio.alg.settings import MateSettings


class MATE(Independent):
    Settings = MateSettings

    def update(
        self, state: State, first: Trajectory, play: Play, hyper: Hyper
    ) -> tuple[State, Metrics]:
        one_step = with_numbers(hyper, gae_lambda=tf.zeros_like(hyper.gae_lambda))
        surplus = self.advantage.estimate(state.critic, first, first.reward, one_step)
        got = tokens(surplus, first.acted, along(hyper.token, surplus))
        state, _ = super().update(state, first._replace(reward=first.reward + got), play, hyper)
        return state, {"tokens": tf.reduce_mean(tf.reduce_sum(got, axis=-1), axis=-1)}


def tokens(surplus: tf.Tensor, acted: tf.Tensor, token: tf.Tensor) -> tf.Tensor:
    """What each agent adds to its reward; all are `[replica, agent, episode, step]`.

    `surplus` is r + γV(o′) − V(o), and an agent is content while that is not negative. Tokens
    pass between the agents that act in the same step.
    """

    def among_others(x: tf.Tensor) -> tf.Tensor:
        return tf.reduce_sum(x, axis=1, keepdims=True) > x

    requests = tf.where(surplus >= 0, acted, 0)
    asked = tf.where(among_others(requests), acted, 0)
    refuses = tf.where(surplus + token < 0, asked, 0)
    least_answer = tf.where(among_others(refuses), -1.0, tf.cast(among_others(asked), tf.float32))
    return token * (asked + requests * least_answer)
