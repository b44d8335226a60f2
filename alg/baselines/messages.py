"""What MATE and DRIVE share: agents that are content send requests, and their partners answer.

Messages are [replica, sender, receiver, episode, step], like incentives.
"""

import warnings
from typing import Any, Literal, cast

import numpy as np
import tensorflow as tf

from lio.alg.baselines.paying import Paying, PayWeights
from lio.alg.core.hyper import Hyper
from lio.alg.core.tensors import total
from lio.alg.core.trajectory import Steps, Trajectory
from lio.alg.learners.advantage import Critic, TDError
from lio.alg.learners.settings import TargetSettings
from lio.alg.method import Metrics
from lio.alg.pay import Graph, PaySettings, Reach
from lio.env.game import GameSpec


class MessageSettings(PaySettings, TargetSettings):
    """Under a learner without a critic, the messages bring one of their own."""

    may_pay: Graph | Literal["neighbours"] | None = "neighbours"


class Messaging(Paying):
    Settings = MessageSettings
    pays_by_memory = True

    def __init__(self, settings: MessageSettings, spec: GameSpec) -> None:
        super().__init__(settings, spec)
        # An agent that is alone sends no messages, and is a plain learner.
        alone = Reach(np.zeros((1, 1), bool))
        self.reach = settings.reach(spec) if spec.n_agents > 1 else alone
        if not (self.reach.graph & self.reach.graph.T).any():
            message = "no two agents may pay each other (see alg.may_pay), so no message is sent"
            warnings.warn(message, stacklevel=2)

    def rule(self, state: Any) -> Any:
        return {"value": state.critic.value}

    def surplus(self, weights: PayWeights, steps: Steps) -> tf.Tensor:
        """Return r + γV(o′) − V(o), by agent. An agent is content while it is not negative."""
        critic, played = Critic(weights.rule["value"], [], cast(Any, ())), steps.results
        return cast(TDError, self.advantage).one_step(critic, played, played.reward, weights.hyper)

    def requests(self, surplus: tf.Tensor, steps: Steps) -> tf.Tensor:
        """Return who asks whom, as bool: whoever is content asks all its partners."""
        return (surplus >= 0)[:, :, None] & (self.reach.partners(steps) > 0)

    def diagnose(self, state: Any, played: Trajectory, hyper: Hyper) -> Metrics:
        added = total(played.payoffs - played.reward) / played.reward.shape[2]
        return super().diagnose(state, played, hyper) | {"tokens": added}

    def make_advantage(self) -> TDError:
        return self.parts.critic(self.value_network())


def returned(messages: tf.Tensor) -> tf.Tensor:
    """Return the messages with their senders and receivers exchanged."""
    return tf.transpose(messages, [0, 2, 1, 3, 4])


def only_least(messages: tf.Tensor, sent: tf.Tensor, axis: int) -> tf.Tensor:
    """Keep the least of the messages that were `sent` along `axis`. Ties split it evenly."""
    least = tf.reduce_min(tf.where(sent, messages, messages.dtype.max), axis, keepdims=True)
    ties = tf.cast(sent & (messages == least), messages.dtype)
    return messages * tf.math.divide_no_nan(ties, tf.reduce_sum(ties, axis, keepdims=True))
