"""Proximal policy optimisation (Schulman et al., 2017), for each agent on its own."""

from typing import Any

import tensorflow as tf

from lio.alg.core.hyper import Hyper, exploration_rate
from lio.alg.core.loops import repeat
from lio.alg.core.optimizers import Adam, PPOAdam
from lio.alg.core.recording import held_constant
from lio.alg.core.tensors import Weights, along, masked_mean
from lio.alg.core.trajectory import Trajectory
from lio.alg.learners.adam import AdamLearner
from lio.alg.learners.advantage import GAE, Advantage, TDError
from lio.alg.learners.learner import Learner
from lio.alg.learners.plain import ActorCriticParts
from lio.alg.learners.policy import Likelihood, Policy
from lio.alg.learners.settings import AdamSettings, EpochSettings, Passes
from lio.alg.nets.network import Net
from lio.alg.settings import Episodes
from lio.env.base_settings import Probability, Rate


class RatioSettings(AdamSettings, EpochSettings):
    ppo_clip: Rate = 0.2
    """How far the probability ratio may move from 1 before it is clipped."""


class PPOSettings(RatioSettings):
    """Its rates are the winners of experiments/ppo_cartpoles.yaml."""

    epsilon_start: Probability = 0.0
    epsilon_end: Probability = 0.0
    episodes_per_update: Episodes = 10
    standardize_advantages: bool = True
    ppo_epochs: Passes = 10
    lr_actor: Rate = 1.5e-3
    lr_critic: Rate = 1e-2
    entropy_coeff: Rate = 0.01


class PPO(AdamLearner):
    """Each epoch is one Adam step on the whole batch."""

    optimizer: Adam = PPOAdam()

    def __init__(
        self, policy: Policy, advantage: Advantage, epochs: int, standardizes: bool
    ) -> None:
        super().__init__(policy, advantage, standardizes)
        self.epochs = epochs

    def improve(self, state: Any, played: Trajectory, advantages: tf.Tensor, hyper: Hyper) -> Any:
        if self.epochs == 1:  # nothing is clipped yet, and the lookahead can share this gradient
            return super().improve(state, played, advantages, hyper)
        start, advantages = held_constant(((state.policy, state.optimizer), advantages))
        # Stored once: every epoch compares with the policy that played.
        behaviour = self.policy.likelihood(start[0], played, exploration_rate(hyper)).log_prob

        def epoch(before: tuple[Weights, Any]) -> tuple[Weights, Any]:
            gradient = self.gradient(before[0], played, advantages, hyper, behaviour)
            return self.descended(*before, gradient, hyper)

        policy, optimizer = repeat(epoch, start, self.epochs)
        return state._replace(policy=policy, optimizer=optimizer)

    def gradient(
        self,
        weights: Weights,
        played: Trajectory,
        advantages: tf.Tensor,
        hyper: Hyper,
        behaviour: tf.Tensor | None = None,
    ) -> Weights:
        """∇L. Without `behaviour` log-probabilities, `weights` played, and nothing is clipped."""
        with tf.GradientTape() as tape:
            tape.watch(weights)
            likelihood = self.policy.likelihood(weights, played, exploration_rate(hyper))
            each = ppo_loss(likelihood, behaviour, advantages, hyper)
            loss = masked_mean(each, played.acted) + self.policy.penalty(weights, played)
        gradient: Weights = tape.gradient(loss, weights)
        return gradient


def ppo_loss(
    likelihood: Likelihood, behaviour: tf.Tensor | None, advantages: tf.Tensor, hyper: Hyper
) -> tf.Tensor:
    """−min(ρA, clip(ρ, 1 ± c)·A) − c_H·H, where ρ = π(a) / π_behaviour(a).

    All are `[replica, agent, episode, step]`. Without `behaviour` it is −log π(a)·A − c_H·H, which
    has the same gradient at ρ = 1.
    """
    gain = likelihood.log_prob * advantages
    if behaviour is not None:
        ratio, clip = tf.exp(likelihood.log_prob - behaviour), along(hyper.ppo_clip, advantages)
        clipped = tf.minimum(tf.maximum(ratio, 1 - clip), 1 + clip)
        gain = tf.minimum(ratio * advantages, clipped * advantages)
    return -gain - along(hyper.entropy_coeff, advantages) * likelihood.entropy


class PPOParts(ActorCriticParts):
    Settings = PPOSettings

    def learner(self, policy: Policy, advantage: Advantage) -> Learner:
        settings = self.settings
        return PPO(policy, advantage, settings.ppo_epochs, settings.standardize_advantages)

    def critic(self, network: Net) -> TDError:
        return GAE(network, self.settings.ppo_epochs)
