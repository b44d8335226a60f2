"""MATE (Phan et al., 2022): agents that are content exchange tokens of acknowledgement."""

from typing import Any

import tensorflow as tf

from lio.alg.baselines.messages import Messaging, least, requests
from lio.alg.core.hyper import Hyper
from lio.alg.core.tensors import along
from lio.alg.core.trajectory import Trajectory
from lio.alg.settings import MateSettings


class MATE(Messaging):
    Settings = MateSettings

    def exchanged(
        self, state: Any, played: Trajectory, surplus: tf.Tensor, partners: tf.Tensor, hyper: Hyper
    ) -> tf.Tensor:
        token = along(hyper.token, surplus)
        return acknowledged(surplus, partners, token, -token)


def acknowledged(surplus: tf.Tensor, partners: tf.Tensor, token: Any, refusal: Any) -> tf.Tensor:
    """Return what each agent adds to its reward. The shapes are those of `Messaging.exchanged`.

    `token` is each agent's request and its answer when content, and `refusal` is its answer
    otherwise. Both broadcast against `surplus`. A token of zero is not sent.
    """
    token += tf.zeros_like(surplus)
    asks = requests(surplus, partners) & (token != 0)[:, :, None]
    largest_request = tf.reduce_max(tf.where(asks, token[:, :, None], 0), axis=1)
    answer = tf.where(surplus + largest_request >= 0, token, refusal)[:, None]
    return largest_request + least(answer, asks & (answer != 0), axis=2)


def tokens(surplus: tf.Tensor, acted: tf.Tensor, token: tf.Tensor) -> tf.Tensor:
    """`acknowledged`, where all that act in a step are partners. Kept for users of lio 0.1.0."""
    others = 1 - tf.eye(acted.shape[1], dtype=acted.dtype)[:, :, None, None]
    return acknowledged(surplus, others * acted[:, :, None] * acted[:, None], token, -token)
