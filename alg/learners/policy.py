"""A policy, and its plain policy gradient."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import tensorflow as tf

from lio.alg.core.actor import Choice, Past
from lio.alg.core.hyper import Hyper, exploration_rate
from lio.alg.core.recording import report_gradient
from lio.alg.core.tensors import Weights, along, total
from lio.alg.core.trajectory import Trajectory
from lio.alg.learners.categorical import Categorical
from lio.alg.nets.network import Net
from lio.env.game import View


class Likelihood(NamedTuple):
    """[replica, agent, episode, step] each; zero where the agent did not act."""

    log_prob: tf.Tensor
    entropy: tf.Tensor
    log_policy: Any = ()  # [..., action]: log π without ε, and 0 for continuous actions


class Policy:
    """A network, whose outputs are those of a distribution over actions."""

    includes_gifts = False  # whether its gradient is a giver's, which `lio.alg.check` then checks

    def __init__(self, network: Net, distribution: Categorical) -> None:
        self.network, self.distribution = network, distribution

    def init(self, seed: tf.Tensor) -> Any:
        return self.network.init(seed)

    def act(self, weights: Weights, view: View, past: Past, noise: Any, epsilon: Any) -> Choice:
        outputs, memory = self.network.step(weights, view.observation, past)
        return self.distribution.choose(outputs, view.legal, noise, epsilon)._replace(memory=memory)

    def likelihood(self, weights: Weights, played: Trajectory, epsilon: tf.Tensor) -> Likelihood:
        """log π_ε(aₜ) and H(π_ε)."""
        outputs = self.network.over(weights, played)
        both = self.distribution.likelihood(outputs, played.legal, played.action, epsilon)
        log_policy = self.distribution.log_policy(outputs, played.legal)
        return Likelihood(both[0] * played.acted, both[1] * played.acted, log_policy)

    def log_prob(self, weights: Weights, played: Trajectory) -> tf.Tensor:
        """log π(aₜ), without ε, in the form of a `Likelihood`'s."""
        outputs = self.network.over(weights, played)
        return self.distribution.log_prob(outputs, played.legal, played.action) * played.acted

    def penalty(self, weights: Weights, played: Trajectory) -> tf.Tensor | float:
        return self.network.penalty(weights, played)

    def constrained(self, weights: Weights) -> Weights:
        return self.network.constrained(weights)

    def modelling(self, agents: Sequence[int]) -> "Policy":
        """The same for opponent models; see `Net.modelling`."""
        return Policy(self.network.modelling(agents), self.distribution.modelling(agents))


def policy_loss(likelihood: Likelihood, advantages: tf.Tensor, hyper: Hyper) -> tf.Tensor:
    """L = −Σₜ log π_ε(aₜ)·Aₜ − c_H·Σₜ H, as `[replica, agent]`. Aₜ keeps its gradient."""
    bonus = along(hyper.entropy_coeff, advantages) * likelihood.entropy
    return -total(likelihood.log_prob * advantages + bonus)


def policy_gradient(
    policy: Policy, weights: Weights, played: Trajectory, advantages: tf.Tensor, hyper: Hyper
) -> Weights:
    """Return ∇L, from `[replica, agent, episode, step]` advantages.

    An enclosing tape can differentiate the result through the advantages, which is how a giver
    sees its effect on a recipient.
    """
    with tf.GradientTape() as inner_tape:
        inner_tape.watch(weights)
        likelihood = policy.likelihood(weights, played, exploration_rate(hyper))
        loss = policy_loss(likelihood, advantages, hyper) + policy.penalty(weights, played)
    gradient: Weights = inner_tape.gradient(loss, weights)
    if policy.includes_gifts:
        report_gradient(loss, weights, gradient)
    return gradient
