"""Aₜ, by which an action is judged. Rewards and results are [replica, agent, episode, step]."""

import copy
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Self

import tensorflow as tf

from lio.alg.core.actor import Past
from lio.alg.core.hyper import Hyper
from lio.alg.core.loops import repeat
from lio.alg.core.optimizers import Adam, Moments, PPOAdam, clipped, follow
from lio.alg.core.recording import held_constant
from lio.alg.core.sums import discounted_sums
from lio.alg.core.tensors import Weights, along, centred, masked_mean, tree_map
from lio.alg.core.trajectory import Trajectory
from lio.alg.nets.network import Net

_INPUT_GAIN = 3.0  # for rewards that were divided by the largest, most of which are far below 1


class Advantage:
    """Policy gradient: Aₜ is the discounted return from t. Subclasses add a critic."""

    def init(self, seed: tf.Tensor) -> Any:
        """Return the critic's state."""
        return ()

    def estimate(self, state: Any, played: Trajectory, rewards: tf.Tensor, hyper: Hyper) -> Any:
        """Aₜ, differentiable in `rewards`. An agent that waits keeps that of its last action."""
        return discounted_from_each_step(rewards, hyper.gamma, played)

    def fit(self, state: Any, played: Trajectory, rewards: tf.Tensor, hyper: Hyper) -> Any:
        """Return the state after learning from `played`."""
        return state

    def value(self, state: Any, observation: Any, past: Past) -> tf.Tensor | None:
        """V of `[replica, agent, ...]` observations, if there is a critic without memory."""
        return None

    def modelling(self, agents: Sequence[int]) -> Self:
        """The same for opponent models; see `Net.modelling`."""
        return self


class Critic(NamedTuple):
    value: Any  # V's weights
    target: Weights  # V′
    moments: Moments


class TDError(Advantage):
    """Actor-critic: Aₜ = rₜ + γV(oₜ₊₁) − V(oₜ). A time limit bootstraps; a true end does not."""

    def __init__(self, network: Net) -> None:
        self.network = network

    def init(self, seed: tf.Tensor) -> Critic:
        value = self.network.init(seed)
        return Critic(value, value, Adam().init(value))

    def estimate(self, state: Critic, played: Trajectory, rewards: tf.Tensor, hyper: Hyper) -> Any:
        return self.one_step(state, played, rewards, hyper)

    def one_step(self, state: Critic, played: Trajectory, rewards: tf.Tensor, hyper: Hyper) -> Any:
        """Return the TD error, whatever a subclass makes of the advantage."""
        return played.turns.by_decision(self.errors(state.value, played, rewards, hyper))

    def errors(self, weights: Any, played: Trajectory, rewards: tf.Tensor, hyper: Hyper) -> Any:
        """Return δ of the value function with these weights, at the steps where the agent acted."""
        values = tf.stop_gradient(self.values(weights, played))
        return td_error(values, values, played, rewards, hyper)

    def for_giver(self, state: Critic, played: Trajectory, hyper: Hyper) -> tf.Tensor:
        """Return the advantage in the game's rewards, by which a giver judges its recipients."""
        return self.estimate(state, played, played.reward, hyper)

    def as_features(self, weights: Any, played: Trajectory, errors: tf.Tensor) -> tf.Tensor:
        """Return each decision's reward and TD error on a last axis, in sizes for a network."""
        return _INPUT_GAIN * tf.stack([played.turns.by_decision(played.reward), errors], axis=-1)

    def observed(self, state: Critic, played: Trajectory, rewards: tf.Tensor, hyper: Hyper) -> Any:
        """Return the state with any statistics of the rewards brought up to date."""
        return state

    def fit(self, state: Critic, played: Trajectory, rewards: tf.Tensor, hyper: Hyper) -> Critic:
        """One Adam step on meanₜ (rₜ + γV′(oₜ₊₁) − V(oₜ))², then V′ ← κV + (1 − κ)V′."""
        rewards = held_constant(rewards)
        gradient = self.gradient(
            state.value,
            lambda v: self.error(state._replace(value=v), played, rewards, hyper),
            played,
        )
        value, moments = Adam().step(state.moments, state.value, gradient, hyper.lr_critic)
        value = self.network.constrained(value)
        return Critic(value, follow(state.target, value, hyper.target_rate), moments)

    def gradient(
        self, weights: Weights, error: Callable[[Weights], Any], played: Trajectory
    ) -> Any:
        """Return the gradient of the mean squared `error(weights)`, and of any regularisers."""
        with tf.GradientTape() as tape:
            tape.watch(weights)
            loss = masked_mean(error(weights) ** 2, played.acted)
            loss += self.network.penalty(weights, played)
        return tape.gradient(loss, weights)

    def error(self, state: Critic, played: Trajectory, rewards: tf.Tensor, hyper: Hyper) -> Any:
        """What `fit` squares."""
        targets = self.values(tree_map(tf.stop_gradient, state.target), played)
        return td_error(self.values(state.value, played), targets, played, rewards, hyper)

    def value(self, state: Critic, observation: Any, past: Past) -> tf.Tensor | None:
        if self.network.memory_size:  # `past` has only the policy's
            return None
        return self.network.step(state.value, observation, past)[0][..., 0]

    def modelling(self, agents: Sequence[int]) -> Self:
        other = copy.copy(self)
        other.network = self.network.modelling(agents)
        return other

    def values(self, weights: Weights, played: Trajectory) -> tf.Tensor:
        """[replica, agent, episode, step + 1]"""
        return self.network.over(weights, played, with_last=True)[..., 0]


class ReturnsBesideCritic(TDError):
    """Aₜ is the discounted return. The critic is only for a method that needs TD errors."""

    def estimate(self, state: Critic, played: Trajectory, rewards: tf.Tensor, hyper: Hyper) -> Any:
        return Advantage().estimate((), played, rewards, hyper)


class BaselinedReturns(TDError):
    """Aₜ is the discounted return less V(oₜ), which is fitted to those returns."""

    def estimate(self, state: Critic, played: Trajectory, rewards: tf.Tensor, hyper: Hyper) -> Any:
        error = self.error(tree_map(tf.stop_gradient, state), played, rewards, hyper)
        return played.turns.by_decision(error)

    def error(self, state: Critic, played: Trajectory, rewards: tf.Tensor, hyper: Hyper) -> Any:
        returns = Advantage().estimate((), played, rewards, hyper)
        return (returns - self.values(state.value, played)[..., :-1]) * played.acted


class GAE(TDError):
    """Aₜ = Σₖ (γλ)ᵏ δₜ₊ₖ, where δ is the TD error (Schulman et al., 2016). It has no target net."""

    optimizer: Adam = PPOAdam()

    def __init__(self, network: Net, epochs: int) -> None:
        super().__init__(network)
        self.epochs = epochs

    def init(self, seed: tf.Tensor) -> Critic:
        return super().init(seed)._replace(target=[])

    def estimate(self, state: Critic, played: Trajectory, rewards: tf.Tensor, hyper: Hyper) -> Any:
        return self.traced(self.errors(state.value, played, rewards, hyper), played, hyper)

    def traced(self, errors: tf.Tensor, played: Trajectory, hyper: Hyper) -> tf.Tensor:
        decay = along(hyper.gamma, errors) * along(hyper.gae_lambda, errors)
        return discounted_from_each_step(errors, decay, played)

    def fit(self, state: Critic, played: Trajectory, rewards: tf.Tensor, hyper: Hyper) -> Critic:
        """Take an Adam step per epoch towards the λ-returns V + A, which are worked out once."""
        advantages = self.estimate(state, played, held_constant(rewards), hyper)
        returns = self.values(state.value, played)[..., :-1] + advantages

        def epoch(before: Critic) -> Critic:
            gradient = self.gradient(
                before.value, lambda v: returns - self.values(v, played)[..., :-1], played
            )
            gradient = clipped(gradient, hyper.max_grad_norm)
            value, moments = self.optimizer.step(
                before.moments, before.value, gradient, hyper.lr_critic
            )
            return before._replace(value=self.network.constrained(value), moments=moments)

        return repeat(epoch, state, self.epochs)


class Centred(Advantage):
    """Another advantage, less its mean at the same step of the rollout's episodes.

    The mean keeps its gradient, so pay that is the same in every episode cancels, and adds no
    noise to the meta-gradient.
    """

    def __init__(self, inner: Advantage) -> None:
        self.inner = inner
        vars(self).update(init=inner.init, fit=inner.fit, value=inner.value)

    def estimate(self, state: Any, played: Trajectory, rewards: tf.Tensor, hyper: Hyper) -> Any:
        advantages = self.inner.estimate(state, played, rewards, hyper) * played.acted
        count = tf.reduce_sum(played.acted, axis=2, keepdims=True)
        mean = tf.reduce_sum(advantages, axis=2, keepdims=True) / tf.maximum(count, 1)
        return played.turns.by_decision(advantages - mean * played.acted)

    def modelling(self, agents: Sequence[int]) -> Self:
        return type(self)(self.inner.modelling(agents))


def discounted_from_each_step(x: tf.Tensor, decay: tf.Tensor, played: Trajectory) -> tf.Tensor:
    """Σₖ decayᵏ·xₜ₊ₖ, where t counts the agent's own decisions. `decay` leads with `replica`."""
    turns, acted = played.turns, played.acted
    discounts = tf.where(acted > 0, along(decay, x), 1) * turns.stays
    return turns.by_decision(discounted_sums(turns.by_decision(x) * acted, discounts) * acted)


def standardized(advantages: tf.Tensor, acted: tf.Tensor, floor: tf.Tensor) -> tf.Tensor:
    """(A − mean) / (standard deviation + floor), over each agent's batch.

    The mean keeps its gradient and the standard deviation does not. `floor` is `[replica]`.
    """
    gaps = centred(advantages, acted)
    deviation = tf.sqrt(masked_mean(held_constant(gaps) ** 2, acted))
    return tf.math.divide_no_nan(gaps, along(deviation + along(floor, deviation), gaps))


def td_error(
    values: tf.Tensor, targets: tf.Tensor, played: Trajectory, rewards: tf.Tensor, hyper: Hyper
) -> tf.Tensor:
    """rₜ + γ·targetsₜ₊₁ − valuesₜ, where both are [replica, agent, episode, step + 1].

    t counts the agent's own decisions, and the result is zero where it did not act.
    """
    turns = played.turns
    going_on = 1 - turns.by_decision(played.terminated)
    future = along(hyper.gamma, rewards) * going_on * turns.following(targets)
    return (turns.by_decision(rewards) + future - values[..., :-1]) * played.acted
