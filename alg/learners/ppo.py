"""Proximal policy optimisation (Schulman et al., 2017), for each agent on its own."""

from typing import Any

import tensorflow as tf

from lio.alg.core.hyper import Hyper, exploration_rate
from lio.alg.core.loops import repeat
from lio.alg.core.optimizers import PPOAdam, clipping_factors, descend
from lio.alg.core.recording import held_constant
from lio.alg.core.tensors import Weights, along, masked_mean, tree_map
from lio.alg.core.trajectory import Trajectory
from lio.alg.learners.advantage import Advantage, standardized
from lio.alg.learners.learner import Learner, LearnerState
from lio.alg.learners.policy import Likelihood, Policy


class PPO(Learner):
    """Each epoch is one Adam step on the whole batch."""

    def __init__(
        self, policy: Policy, advantage: Advantage, epochs: int, standardizes: bool
    ) -> None:
        super().__init__(policy, advantage)
        self.epochs, self.standardizes, self.optimizer = epochs, standardizes, PPOAdam()

    def init(self, seed: tf.Tensor) -> LearnerState:
        state = super().init(seed)
        return state._replace(optimizer=self.optimizer.init(state.policy))

    def advantages(self, state: Any, played: Trajectory, rewards: tf.Tensor, hyper: Hyper) -> Any:
        advantages = super().advantages(state, played, rewards, hyper)
        if self.standardizes:
            return standardized(advantages, played.acted, hyper.deviation_floor)
        return advantages

    def improve(self, state: Any, played: Trajectory, advantages: tf.Tensor, hyper: Hyper) -> Any:
        start, advantages = held_constant(((state.policy, state.optimizer), advantages))
        # Stored once: every epoch compares with the policy that played.
        behaviour = self.policy.likelihood(start[0], played, exploration_rate(hyper)).log_prob

        def epoch(before: tuple[Weights, Any]) -> tuple[Weights, Any]:
            weights, moments = before
            gradient = self.gradient(weights, played, advantages, hyper, behaviour)
            clipped = tree_map(
                tf.multiply, gradient, clipping_factors(gradient, hyper.max_grad_norm)
            )
            weights, moments = self.optimizer.step(moments, weights, clipped, hyper.lr_actor)
            return self.policy.constrained(weights), moments

        policy, optimizer = repeat(epoch, start, self.epochs)
        return state._replace(policy=policy, optimizer=optimizer)

    def lookahead(
        self, state: Any, played: Trajectory, rewards: tf.Tensor, hyper: Hyper
    ) -> Weights:
        """Return θ − α·P·∇L: one step without momentum, where P is Adam's scaling and the clipping.

        P is held constant, because the derivative of √v is infinite where v is 0.
        """
        advantages = self.advantages(state, played, rewards, hyper)
        gradient = self.gradient(state.policy, played, advantages, hyper)
        fixed = held_constant(gradient)
        clipping = clipping_factors(fixed, hyper.max_grad_norm)
        scaling = self.optimizer.scaling(state.optimizer, tree_map(tf.multiply, fixed, clipping))
        direction = tree_map(lambda g, c, s: g * c * s, gradient, clipping, scaling)
        return self.policy.constrained(descend(state.policy, direction, hyper.lr_actor))

    def differentiable_step(
        self, state: Any, played: Trajectory, rewards: tf.Tensor, hyper: Hyper
    ) -> Any:
        learned = self.step(state, played, rewards, hyper)
        pictured = self.lookahead(state, played, rewards, hyper)
        # The bracket is zero, and carries the derivative.
        policy = tree_map(
            lambda real, x, fixed: real + (x - fixed),
            learned.policy,
            pictured,
            held_constant(pictured),
        )
        return learned._replace(policy=policy)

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
