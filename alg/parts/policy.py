"""A policy over discrete actions, and the step that improves it."""

from typing import Any, NamedTuple

import tensorflow as tf

from lio.alg.core.actor import Choice
from lio.alg.core.hyper import Hyper
from lio.alg.core.optimizers import descend
from lio.alg.core.tensors import Weights, along, total
from lio.alg.core.trajectory import Trajectory
from lio.alg.nets.network import Network
from lio.env.game import View

_ILLEGAL_LOGIT = -1e30
_TINY = 1e-15  # keeps log π and its second derivative finite when π underflows


class Likelihood(NamedTuple):
    """[replica, agent, episode, step] each; zero in the padding."""

    log_prob: tf.Tensor
    entropy: tf.Tensor


class Policy:
    """π_ε = (1 − ε)·π + ε·uniform, over the legal actions."""

    def __init__(self, network: Network) -> None:
        self.network = network

    def init(self, seed: tf.Tensor) -> Any:
        return self.network.init(seed)

    def logits(self, weights: Weights, observation: tf.Tensor, legal: tf.Tensor) -> tf.Tensor:
        logits = self.network(weights, observation)
        return tf.where(legal, logits, tf.constant(_ILLEGAL_LOGIT, logits.dtype))

    def act(self, weights: Weights, view: View, noise: tf.Tensor, epsilon: tf.Tensor) -> Choice:
        logits = self.logits(weights, view.observation, view.legal)
        return Choice(sample(exploring(logits, view.legal, epsilon), noise), logits)

    def likelihood(self, weights: Weights, played: Trajectory, epsilon: tf.Tensor) -> Likelihood:
        """log π_ε(aₜ) and H(π_ε)."""
        logits = self.logits(weights, played.observation, played.legal)
        probabilities = exploring(logits, played.legal, epsilon)
        logs = tf.math.log(probabilities + _TINY)
        entropy = -tf.reduce_sum(probabilities * logs, axis=-1)
        return Likelihood(_of_action(logs, played), entropy * played.acted)

    def log_prob(self, weights: Weights, played: Trajectory) -> tf.Tensor:
        """log π(aₜ), without ε: [replica, agent, episode, step]; zero in the padding."""
        logits = self.logits(weights, played.observation, played.legal)
        return _of_action(tf.nn.log_softmax(logits), played)


def exploring(logits: tf.Tensor, legal: tf.Tensor, epsilon: tf.Tensor) -> tf.Tensor:
    """π_ε from `[replica, ..., action]` logits and `[replica]` ε."""
    allowed, epsilon = tf.cast(legal, logits.dtype), along(epsilon, logits)
    return (1 - epsilon) * tf.nn.softmax(logits) + epsilon * allowed / tf.reduce_sum(
        allowed, -1, True
    )


def choose_from(chances: tf.Tensor, legal: tf.Tensor, noise: tf.Tensor) -> Choice:
    """Act by `[..., action]` chances. If none of them is legal, act uniformly."""
    logits = tf.where(legal, tf.math.log(chances + _TINY), _ILLEGAL_LOGIT)
    return Choice(sample(tf.nn.softmax(logits), noise), logits)


def sample(probabilities: tf.Tensor, noise: tf.Tensor) -> tf.Tensor:
    """Draw from `[..., action]` by an exponential race, which a zero probability can never win."""
    return tf.argmax(probabilities / -tf.math.log(noise), axis=-1, output_type=tf.int32)


def _of_action(logs: tf.Tensor, played: Trajectory) -> tf.Tensor:
    chosen = tf.one_hot(played.action, logs.shape[-1], dtype=logs.dtype)
    return tf.reduce_sum(chosen * logs, axis=-1) * played.acted


def policy_loss(likelihood: Likelihood, advantages: tf.Tensor, hyper: Hyper) -> tf.Tensor:
    """L = −Σₜ log π_ε(aₜ)·Aₜ − c_H·Σₜ H, as `[replica, agent]`. Aₜ keeps its gradient."""
    bonus = along(hyper.entropy_coeff, advantages) * likelihood.entropy
    return -total(likelihood.log_prob * advantages + bonus)


def prime_policy(
    policy: Policy, weights: Weights, played: Trajectory, advantages: tf.Tensor, hyper: Hyper
) -> Weights:
    """Take one policy-gradient step: θ̂ = θ − α∇L.

    `advantages` is [replica, agent, episode, step]. An enclosing tape can differentiate the result
    through it, which is how a giver sees its effect on a recipient.
    """
    with tf.GradientTape() as inner_tape:
        inner_tape.watch(weights)
        loss = policy_loss(policy.likelihood(weights, played, hyper.epsilon), advantages, hyper)
    return descend(weights, inner_tape.gradient(loss, weights), hyper.lr_actor)
