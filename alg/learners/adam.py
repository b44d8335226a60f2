"""Learners that take Adam steps on a gradient whose norm is clipped."""

from typing import Any

import tensorflow as tf

from lio.alg.core.hyper import Hyper
from lio.alg.core.optimizers import Adam, clipped, clipping_factors, descend
from lio.alg.core.recording import held_constant
from lio.alg.core.tensors import Weights, tree_map
from lio.alg.core.trajectory import Trajectory
from lio.alg.learners.advantage import Advantage, standardized
from lio.alg.learners.learner import Learner, LearnerState
from lio.alg.learners.policy import Policy, policy_gradient


class AdamLearner(Learner):
    """One step on the plain policy gradient."""

    optimizer = Adam()

    def __init__(self, policy: Policy, advantage: Advantage, standardizes: bool) -> None:
        super().__init__(policy, advantage)
        self.standardizes = standardizes

    def init(self, seed: tf.Tensor) -> LearnerState:
        state = super().init(seed)
        return state._replace(optimizer=self.optimizer.init(state.policy))

    def advantages(self, state: Any, played: Trajectory, rewards: tf.Tensor, hyper: Hyper) -> Any:
        advantages = super().advantages(state, played, rewards, hyper)
        if self.standardizes:
            return standardized(advantages, played.acted, hyper.deviation_floor)
        return advantages

    def gradient(
        self, weights: Weights, played: Trajectory, advantages: tf.Tensor, hyper: Hyper
    ) -> Weights:
        """Return ∇L at the weights that played."""
        return policy_gradient(self.policy, weights, played, advantages, hyper)

    def improve(self, state: Any, played: Trajectory, advantages: tf.Tensor, hyper: Hyper) -> Any:
        start, advantages = held_constant(((state.policy, state.optimizer), advantages))
        gradient = self.gradient(start[0], played, advantages, hyper)
        policy, optimizer = self.descended(*start, gradient, hyper)
        return state._replace(policy=policy, optimizer=optimizer)

    def descended(
        self, weights: Weights, moments: Any, gradient: Weights, hyper: Hyper
    ) -> tuple[Weights, Any]:
        """Return the weights and the moments after one step."""
        gradient = clipped(gradient, hyper.max_grad_norm)
        weights, moments = self.optimizer.step(moments, weights, gradient, hyper.lr_actor)
        return self.policy.constrained(weights), moments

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
        expected = self.lookahead(state, played, rewards, hyper)
        # The bracket is zero, and carries the derivative.
        policy = tree_map(
            lambda real, x, fixed: real + (x - fixed),
            learned.policy,
            expected,
            held_constant(expected),
        )
        return learned._replace(policy=policy)
