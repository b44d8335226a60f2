"""What MATE and DRIVE share: agents that are content send requests, and their partners answer."""

import warnings
from abc import abstractmethod
from typing import Any, cast

import numpy as np
import tensorflow as tf

from lio.alg import choose
from lio.alg.baselines.independent import Independent
from lio.alg.core.hyper import Hyper
from lio.alg.core.measures import transfers
from lio.alg.core.trajectory import Trajectory
from lio.alg.giving.reach import Reach
from lio.alg.learners.advantage import TDError
from lio.alg.method import Metrics, Play
from lio.alg.settings import MessageSettings
from lio.env.game import GameSpec


class Messaging(Independent):
    Settings = MessageSettings

    def __init__(self, settings: MessageSettings, spec: GameSpec) -> None:
        super().__init__(settings, spec)
        # An agent that is alone sends no messages, and is a plain learner.
        alone = Reach(np.zeros((1, 1), bool))
        self.reach = choose.reach(settings, spec) if spec.n_agents > 1 else alone
        if not (self.reach.graph & self.reach.graph.T).any():
            message = "no two agents may pay each other (see alg.may_pay), so no message is sent"
            warnings.warn(message, stacklevel=2)

    def update(
        self, state: Any, first: Trajectory, play: Play, hyper: Hyper
    ) -> tuple[Any, Metrics]:
        got = self.received(state, first, hyper)
        state, _ = super().update(state, first._replace(reward=first.reward + got), play, hyper)
        return state, {"tokens": tf.reduce_mean(tf.reduce_sum(got, axis=-1), axis=-1)}

    def diagnose(self, state: Any, played: Trajectory, hyper: Hyper) -> Metrics:
        got = self.received(state, played, hyper)
        return super().diagnose(state, played, hyper) | transfers(got)

    def received(self, state: Any, played: Trajectory, hyper: Hyper) -> tf.Tensor:
        """Return what the messages add to the rewards, as `[replica, agent, episode, step]`."""
        surplus = cast(TDError, self.advantage).one_step(state.critic, played, played.reward, hyper)
        return self.exchanged(state, played, surplus, self.reach.partners(played.steps), hyper)

    @abstractmethod
    def exchanged(
        self, state: Any, played: Trajectory, surplus: tf.Tensor, partners: tf.Tensor, hyper: Hyper
    ) -> tf.Tensor:
        """Return what each agent adds to its reward, as `[replica, agent, episode, step]`.

        `surplus`, in that shape, is r + γV(o′) − V(o). An agent is content while it is not
        negative. `partners` is `[replica, agent, agent, episode, step]`, 1 or 0.
        """

    def make_advantage(self) -> TDError:
        return choose.advantage_with_critic(self.settings, self.value_model, self.spec)


def requests(surplus: tf.Tensor, partners: tf.Tensor) -> tf.Tensor:
    """Return who asks whom, as `[replica, asker, answerer, episode, step]`, bool."""
    return (surplus >= 0)[:, :, None] & (partners > 0)


def least(messages: tf.Tensor, sent: tf.Tensor, axis: int) -> tf.Tensor:
    """Return the least of the messages that were sent along `axis`, or 0 if none was."""
    smallest = tf.reduce_min(tf.where(sent, messages, messages.dtype.max), axis)
    return tf.where(tf.reduce_any(sent, axis), smallest, 0)
