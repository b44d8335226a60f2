"""Aₜ, by which an action is judged. Rewards and results are [replica, agent, episode, step]."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import tensorflow as tf

from lio.alg.core.hyper import Hyper
from lio.alg.core.optimizers import Adam, Moments, descend
from lio.alg.core.tensors import Weights, along, masked_mean, tree_map
from lio.alg.core.trajectory import Trajectory
from lio.alg.nets.network import Network


class Advantage(Protocol):
    def init(self, seed: tf.Tensor, agents: Sequence[int] | None = None, role: str = "") -> Any:
        """The critic's state, if there is a critic. The arguments are `Network.init`'s."""

    def estimate(self, state: Any, played: Trajectory, rewards: tf.Tensor, hyper: Hyper) -> Any:
        """Aₜ, differentiable in `rewards`; zero in the padding."""

    def fit(self, state: Any, played: Trajectory, rewards: tf.Tensor, hyper: Hyper) -> Any:
        """The state after learning from `played`."""

    def value(self, state: Any, observation: Any) -> tf.Tensor | None:
        """V of `[replica, agent, ...]` observations, if there is a critic."""


def discounted_sums(rewards: tf.Tensor, discounts: tf.Tensor) -> tf.Tensor:
    """Gₜ = rₜ + dₜ·Gₜ₊₁ along the last axis.

    Each pass doubles the horizon, so there is no loop for a tape to differentiate through.
    """

    def later(x: tf.Tensor, by: int) -> tf.Tensor:
        return tf.pad(x[..., by:], [[0, 0]] * (x.shape.rank - 1) + [[0, by]])

    horizon = 1
    while horizon < rewards.shape[-1]:
        rewards += discounts * later(rewards, horizon)
        discounts *= later(discounts, horizon)
        horizon *= 2
    return rewards


class Returns:
    """Policy gradient: Aₜ is the discounted return from t."""

    def init(self, seed: tf.Tensor, agents: Sequence[int] | None = None, role: str = "") -> Any:
        return ()

    def estimate(self, state: Any, played: Trajectory, rewards: tf.Tensor, hyper: Hyper) -> Any:
        return discounted_sums(rewards * played.acted, along(hyper.gamma, rewards) * played.acted)

    def fit(self, state: Any, played: Trajectory, rewards: tf.Tensor, hyper: Hyper) -> Any:
        return state

    def value(self, state: Any, observation: Any) -> tf.Tensor | None:
        return None


class Critic(NamedTuple):
    value: Weights  # V
    target: Weights  # V′
    moments: Moments


class TDError:
    """Actor-critic: Aₜ = rₜ + γV(oₜ₊₁) − V(oₜ). A time limit bootstraps; a true end does not."""

    def __init__(self, network: Network) -> None:
        self.network = network

    def init(self, seed: tf.Tensor, agents: Sequence[int] | None = None, role: str = "") -> Critic:
        value = self.network.init(seed, agents, role)
        return Critic(value, value, Adam().init(value))

    def estimate(self, state: Critic, played: Trajectory, rewards: tf.Tensor, hyper: Hyper) -> Any:
        values = tf.stop_gradient(self.values(state.value, played))
        return td_error(values, values, played, rewards, hyper)

    def fit(self, state: Critic, played: Trajectory, rewards: tf.Tensor, hyper: Hyper) -> Critic:
        """One Adam step on meanₜ (rₜ + γV′(oₜ₊₁) − V(oₜ))², then V′ ← κV + (1 − κ)V′."""
        with tf.GradientTape() as tape:
            tape.watch(state.value)
            error = self.error(state, played, tf.stop_gradient(rewards), hyper)
            loss = masked_mean(error**2, played.acted)
        gradient = tape.gradient(loss, state.value)
        value, moments = Adam().step(state.moments, state.value, gradient, hyper.lr_critic)
        gap = tree_map(tf.subtract, state.target, value)
        return Critic(value, descend(state.target, gap, hyper.target_rate), moments)

    def error(self, state: Critic, played: Trajectory, rewards: tf.Tensor, hyper: Hyper) -> Any:
        """What `fit` squares."""
        targets = self.values(tree_map(tf.stop_gradient, state.target), played)
        return td_error(self.values(state.value, played), targets, played, rewards, hyper)

    def value(self, state: Critic, observation: Any) -> tf.Tensor | None:
        return self.network(state.value, observation)[..., 0]

    def values(self, weights: Weights, played: Trajectory) -> tf.Tensor:
        """[replica, agent, episode, step + 1]"""
        return self.network(weights, played.observations)[..., 0]


class BaselinedReturns(TDError):
    """Aₜ is the discounted return less V(oₜ), which is fitted to those returns."""

    def estimate(self, state: Critic, played: Trajectory, rewards: tf.Tensor, hyper: Hyper) -> Any:
        return self.error(tree_map(tf.stop_gradient, state), played, rewards, hyper)

    def error(self, state: Critic, played: Trajectory, rewards: tf.Tensor, hyper: Hyper) -> Any:
        returns = Returns().estimate((), played, rewards, hyper)
        return returns - self.values(state.value, played)[..., :-1] * played.acted


def td_error(
    values: tf.Tensor, targets: tf.Tensor, played: Trajectory, rewards: tf.Tensor, hyper: Hyper
) -> tf.Tensor:
    """rₜ + γ·targetsₜ₊₁ − valuesₜ, where both are [replica, agent, episode, step + 1]."""
    future = along(hyper.gamma, rewards) * (1 - played.terminated) * targets[..., 1:]
    return (rewards + future - values[..., :-1]) * played.acted
