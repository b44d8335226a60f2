"""How a giver foresees its recipients' learning: from their true weights, or from models."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf

from lio.alg.core.hyper import Hyper, of_agents
from lio.alg.core.optimizers import Adam, Moments
from lio.alg.core.tensors import Weights, masked_mean, tree_map
from lio.alg.core.trajectory import Trajectory
from lio.alg.learners.advantage import Advantage
from lio.alg.learners.categorical import masked
from lio.alg.learners.learner import Learner
from lio.alg.learners.policy import Policy


class TrueWeights:
    """Every giver reads the real θ̂ⱼ. `incentives` are those of τ, which is `first`."""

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
        """Return log π(θ̂ⱼ; âₜ) on τ̂ as giver i sees it. It broadcasts against `incentives`."""
        return self.policy.log_prob(prime, second)[:, None]


def imitated(
    policy: Policy, weights: Weights, moments: Moments, played: Trajectory, rate: tf.Tensor
) -> tuple[Weights, Moments]:
    """Take one Adam step on the mean cross-entropy of the actions that were played."""
    with tf.GradientTape() as tape:
        tape.watch(weights)
        loss = -masked_mean(policy.log_prob(weights, played), played.acted)
        loss += policy.penalty(weights, played)
    weights, moments = Adam().step(moments, weights, tape.gradient(loss, weights), rate)
    return policy.constrained(weights), moments


class Models(NamedTuple):
    """In place of the agent axis, one entry per (giver, recipient), in row-major order."""

    policy: Weights
    moments: Moments
    critic: Any
    optimizer: Any = ()  # the modelled learner's; `moments` are those of the fit to its actions


class OpponentModels(TrueWeights):
    """Each giver fits a policy, and a critic if any, to each other agent's behaviour."""

    def __init__(
        self,
        policy: Policy,
        advantage: Advantage,
        pairs: np.ndarray,
        make_learner: Callable[[Policy, Advantage], Learner] = Learner,
    ) -> None:
        """`pairs` is `[giver, recipient]`, bool: whose learning each giver scores."""
        self.own_policy, self.pairs = policy, pairs
        modelled = pairs & ~np.eye(len(pairs), dtype=bool)
        self.cells = np.flatnonzero(modelled)
        self.givers, self.recipients = (agents.tolist() for agents in np.nonzero(modelled))
        self.policy = policy.modelling(self.recipients)
        self.learner = make_learner(self.policy, advantage.modelling(self.recipients))

    def init(self, seed: tf.Tensor) -> Models:
        policy, critic, optimizer = self.learner.init(seed)
        return Models(policy, Adam().init(policy), critic, optimizer)

    def fit_policies(self, state: Models, played: Trajectory, hyper: Hyper) -> Models:
        watched, rate = self._watched(played), of_agents(hyper, self.givers).lr_opponent
        policy, moments = imitated(self.policy, state.policy, state.moments, watched, rate)
        return state._replace(policy=policy, moments=moments)

    def fit_critics(self, state: Models, first: Trajectory, incentives: Any, hyper: Hyper) -> Any:
        """Move each model's critic and optimiser as the recipient's own learning would."""
        learned = self.learner.step(state, *self._experience(first, incentives, hyper))
        return learned._replace(policy=state.policy)

    def log_probs(
        self,
        state: Models,
        prime: Weights,
        first: Trajectory,
        incentives: tf.Tensor,
        second: Trajectory,
        hyper: Hyper,
    ) -> tf.Tensor:
        imagined = self.learner.lookahead(state, *self._experience(first, incentives, hyper))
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

    def _experience(
        self, played: Trajectory, incentives: tf.Tensor, hyper: Hyper
    ) -> tuple[Trajectory, tf.Tensor, Hyper]:
        """Return the modelled agents' episodes, rewards and rates.

        The rewards are rⱼ + g[i→j], because a giver knows only its own gifts.
        """
        watched, (replicas, _, _, episodes, steps) = self._watched(played), incentives.shape
        by_cell = tf.reshape(incentives, [replicas, -1, episodes, steps])
        rewards = watched.reward + tf.gather(by_cell, self.cells, axis=1)
        return watched, rewards, of_agents(hyper, self.recipients)
