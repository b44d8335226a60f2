"""MATE (Phan et al., 2022): agents that are content exchange tokens of acknowledgement."""

from typing import Any

import tensorflow as tf

from lio.alg.baselines.messages import MessageSettings, Messaging, only_least, returned
from lio.alg.baselines.paying import PayWeights
from lio.alg.core.tensors import along
from lio.alg.core.trajectory import Steps
from lio.env.base_settings import Rate


class MateSettings(MessageSettings):
    token: Rate = 1.0
    """x, what a request or an answer is worth."""


class MATE(Messaging):
    Settings = MateSettings

    def pay(self, weights: PayWeights, steps: Steps) -> tf.Tensor:
        surplus = self.surplus(weights, steps)
        token = along(weights.hyper.token, surplus)
        return acknowledged(surplus, self.requests(surplus, steps), token, -token)


def acknowledged(surplus: tf.Tensor, asks: tf.Tensor, token: Any, refusal: Any) -> tf.Tensor:
    """Return the incentives: each agent gets its largest request, and its least answer.

    `token` is each agent's request and its answer when content, and `refusal` is its answer
    otherwise. Both broadcast against `[replica, agent, episode, step]` `surplus`. A token of zero
    is not sent.
    """
    token = (token + tf.zeros_like(surplus))[:, :, None]
    asks &= token != 0
    largest_requests = -only_least(-token, asks, axis=1)
    is_content = surplus + tf.reduce_max(tf.where(asks, token, 0), axis=1) >= 0
    answer = tf.where(is_content, token[:, :, 0], refusal)[:, :, None]
    return largest_requests + only_least(answer, returned(asks) & (answer != 0), axis=1)
