"""How a giver pictures its recipients' learning: from their true weights, or from models."""

from typing import Any, NamedTuple, Protocol

import numpy as np
import tensorflow as tf

from lio.alg.core.hyper import Hyper
from lio.alg.core.optimizers import Adam, Moments
from lio.alg.core.tensors import Weights, masked_mean, tree_map
from lio.alg.core.trajectory import Trajectory
from lio.alg.learners.advantage import Advantage
from lio.alg.learners.categorical import masked
from lio.alg.learners.policy import Policy, prime_policy


class RecipientModel(Protocol):
    """`incentives` are those of τ (`first`), `[replica, giver, recipient, episode, step]`."""

    def init(self, seed: tf.Tensor) -> Any: ...

    def fit_policies(self, state: Any, played: Trajectory, hyper: Hyper) -> Any: ...

    def fit_critics(self, state: Any, first: Trajectory, incentives: Any, hyper: Hyper) -> Any: ...

    def diagnose(self, state: Any, played: Trajectory) -> dict[str, tf.Tensor]: ...

    def log_probs(
        self,
        state: Any,
        prime: Weights,
        first: Trajectory,
        incentives: tf.Tensor,
        second: Trajectory,
        hyper: Hyper,
    ) -> tf.Tensor:
        """log π(θ̂ⱼ; âₜ) on τ̂ as giver i sees it; broadcasts to the shape of `incentives`."""


class TrueWeights:
    """Every giver reads the real θ̂ⱼ."""

    def __init__(self, policy: Policy) -> None:
        self.policy = policy

    def init(self, seed: tf.Tensor) -> Any:
        return ()

    def fit_policies(self, state: Any, played: Trajectory, hyper: Hyper) -> Any:
        return state

    def fit_critics(self, state: Any, first: Trajectory, incentives: Any, hyper: Hyper) -> Any:
        return state

    def diagnose(self, state: Any, played: Trajectory) -> dict[str, tf.Tensor]:
        return {}

    def log_probs(
        self,
        state: Any,
        prime: Weights,
        first: Trajectory,
        incentives: tf.Tensor,
        second: Trajectory,
        hyper: Hyper,
    ) -> tf.Tensor:
        return self.policy.log_prob(prime, second)[:, None]


class Models(NamedTuple):
    """In place of the agent axis, one entry per (giver, recipient), in row-major order."""

    policy: Weights
    moments: Moments
    critic: Any


class OpponentModels:
    """Each giver fits a policy, and a critic if any, to each other agent's behaviour."""

    def __init__(self, policy: Policy, advantage: Advantage, pairs: np.ndarray) -> None:
        """`pairs` is `[giver, recipient]`, bool: whose learning each giver scores."""
        self.own_policy, self.pairs = policy, pairs
        modelled = pairs & ~np.eye(len(pairs), dtype=bool)
        self.cells = np.flatnonzero(modelled)
        self.recipients = np.nonzero(modelled)[1].tolist()
        self.policy = policy.modelling(self.recipients)
        self.advantage = advantage.modelling(self.recipients)

    def init(self, seed: tf.Tensor) -> Models:
        policy = self.policy.init(seed)
        return Models(policy, Adam().init(policy), self.advantage.init(seed))

    def fit_policies(self, state: Models, played: Trajectory, hyper: Hyper) -> Models:
        """One Adam step on the mean cross-entropy of the recipient's actions."""
        watched = self._watched(played)
        with tf.GradientTape() as tape:
            tape.watch(state.policy)
            loss = -masked_mean(self.policy.log_prob(state.policy, watched), watched.acted)
        gradient = tape.gradient(loss, state.policy)
        policy, moments = Adam().step(state.moments, state.policy, gradient, hyper.lr_opponent)
        return Models(policy, moments, state.critic)

    def fit_critics(self, state: Models, first: Trajectory, incentives: Any, hyper: Hyper) -> Any:
        watched = self._watched(first)
        rewards = self._rewards(watched, incentives)
        return state._replace(critic=self.advantage.fit(state.critic, watched, rewards, hyper))

    def log_probs(
        self,
        state: Models,
        prime: Weights,
        first: Trajectory,
        incentives: tf.Tensor,
        second: Trajectory,
        hyper: Hyper,
    ) -> tf.Tensor:
        watched = self._watched(first)
        rewards = self._rewards(watched, incentives)
        advantages = self.advantage.estimate(state.critic, watched, rewards, hyper)
        imagined = prime_policy(self.policy, state.policy, watched, advantages, hyper)
        by_pair = self.policy.log_prob(imagined, self._watched(second))

        n = len(self.pairs)
        source = np.full(n * n, len(self.cells))  # cells without a model read a row of zeros
        source[self.cells] = np.arange(len(self.cells))
        padded = tf.pad(by_pair, [[0, 0], [0, 1], [0, 0], [0, 0]])
        log_probs = tf.gather(padded, source.reshape(n, n), axis=1)
        if self.pairs.diagonal().any():  # a giver needs no model of itself
            own = self.own_policy.log_prob(prime, second)[:, None]
            log_probs += tf.eye(n, dtype=own.dtype)[:, :, None, None] * own
        return log_probs

    def diagnose(self, state: Models, played: Trajectory) -> dict[str, tf.Tensor]:
        """How often a model's likeliest action is the one taken, `[replica]`."""
        if played.action.dtype.is_floating:
            return {}
        watched = self._watched(played)
        logits = masked(self.policy.network.over(state.policy, watched), watched.legal)
        right = tf.argmax(logits, axis=-1, output_type=tf.int32) == watched.action
        each = masked_mean(tf.cast(right, tf.float32), watched.acted)
        return {"opponent_accuracy": tf.reduce_mean(each, axis=1)}

    def _watched(self, played: Trajectory) -> Trajectory:
        return tree_map(lambda x: tf.gather(x, self.recipients, axis=1), played)

    def _rewards(self, watched: Trajectory, incentives: tf.Tensor) -> tf.Tensor:
        """rⱼ + g[i→j]: a giver knows only its own gifts."""
        replicas, _, _, episodes, steps = incentives.shape
        by_cell = tf.reshape(incentives, [replicas, -1, episodes, steps])
        return watched.reward + tf.gather(by_cell, self.cells, axis=1)
