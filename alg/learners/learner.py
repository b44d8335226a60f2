"""The learner: how one agent improves its policy. This one takes the published plain step."""

from typing import Any, NamedTuple

import tensorflow as tf

from lio.alg.core.hyper import Hyper
from lio.alg.core.optimizers import descend
from lio.alg.core.tensors import Weights, masked_mean
from lio.alg.core.trajectory import Trajectory
from lio.alg.learners.advantage import Advantage
from lio.alg.learners.policy import Policy, policy_gradient


class LearnerState(NamedTuple):
    policy: Any  # θ
    critic: Any
    optimizer: Any = ()


class Learner:
    """θ ← θ − α∇L. A new learner overrides `improve`, and `init` if its optimiser has a state.

    `state` is any NamedTuple with the fields of `LearnerState`, such as a method's own state.
    `rewards` and `advantages` are `[replica, agent, episode, step]`.
    """

    def __init__(self, policy: Policy, advantage: Advantage) -> None:
        self.policy, self.advantage = policy, advantage

    def init(self, seed: tf.Tensor) -> LearnerState:
        return LearnerState(self.policy.init(seed), self.advantage.init(seed))

    def advantages(self, state: Any, played: Trajectory, rewards: tf.Tensor, hyper: Hyper) -> Any:
        """Return the weight of each log-probability, differentiable in `rewards`."""
        return self.advantage.estimate(state.critic, played, rewards, hyper)

    def improve(self, state: Any, played: Trajectory, advantages: tf.Tensor, hyper: Hyper) -> Any:
        """Return `state` with a better `policy`, and the next `optimizer`."""
        gradient = policy_gradient(self.policy, state.policy, played, advantages, hyper)
        return state._replace(policy=descend(state.policy, gradient, hyper.lr_actor))

    def step(
        self,
        state: Any,
        played: Trajectory,
        rewards: tf.Tensor,
        hyper: Hyper,
        advantages: tf.Tensor | None = None,
    ) -> Any:
        """Improve the policy and fit the critic. A method may supply `advantages` of its own."""
        if advantages is None:
            advantages = self.advantages(state, played, rewards, hyper)
        improved = self.improve(state, played, advantages, hyper)
        return improved._replace(
            policy=self.policy.constrained(improved.policy),
            critic=self.advantage.fit(state.critic, played, rewards, hyper),
        )

    def lookahead(
        self, state: Any, played: Trajectory, rewards: tf.Tensor, hyper: Hyper
    ) -> Weights:
        """Return θ̂ as a giver foresees it, differentiable in `rewards`. Here it is the step."""
        improved = self.improve(
            state, played, self.advantages(state, played, rewards, hyper), hyper
        )
        return self.policy.constrained(improved.policy)

    def differentiable_step(
        self, state: Any, played: Trajectory, rewards: tf.Tensor, hyper: Hyper
    ) -> Any:
        """Return the result of `step`, whose new policy has the derivative of `lookahead`."""
        return self.step(state, played, rewards, hyper)

    def diagnose(self, state: Any, played: Trajectory) -> dict[str, tf.Tensor]:
        """Return `[replica, agent]` columns. The entropy is per decision, and without ε."""
        each = self.policy.likelihood(state.policy, played, 0 * played.acted[:, 0, 0, 0]).entropy
        return {"policy_entropy": masked_mean(each, played.acted)}
