"""The shared learner: PPO with minibatches, and a barrier that keeps every action in use."""

from typing import Any, NamedTuple

import tensorflow as tf

from lio.alg.core.hyper import Hyper, exploration_rate
from lio.alg.core.optimizers import Moments
from lio.alg.core.recording import held_constant
from lio.alg.core.tensors import Weights, along, masked_mean, tree_map
from lio.alg.core.trajectory import Trajectory
from lio.alg.learners.advantage import Advantage
from lio.alg.learners.learner import LearnerState
from lio.alg.learners.minibatches import over_minibatches
from lio.alg.learners.policy import Likelihood, Policy
from lio.alg.learners.ppo import PPO, ppo_loss
from lio.alg.learners.scaled_critic import ScaledValue

_AVERAGING = 0.1  # the weight of the latest update in the diagnostics
_FIGURES = ("policy_kl", "clip_fraction", "advantage_size", "explained_variance")


class Watched(NamedTuple):
    """Adam's `Moments`, and running means of the diagnostics, each `[replica, agent]`."""

    mean: Any
    square: Any
    steps: tf.Tensor
    figures: dict[str, tf.Tensor]


class SharedLearner(PPO):
    def __init__(
        self,
        policy: Policy,
        advantage: Advantage,
        epochs: int,
        minibatches: int,
        standardizes: bool,
    ) -> None:
        super().__init__(policy, advantage, epochs, standardizes)
        self.minibatches = minibatches

    def init(self, seed: tf.Tensor) -> LearnerState:
        state = super().init(seed)
        zeros = tf.zeros([seed.shape[0], self.policy.network.n_agents])
        figures = dict.fromkeys(_FIGURES, zeros)
        return state._replace(optimizer=Watched._make([*state.optimizer, figures]))

    def improve(self, state: Any, played: Trajectory, advantages: tf.Tensor, hyper: Hyper) -> Any:
        weights, watched, advantages = held_constant((state.policy, state.optimizer, advantages))
        epsilon = exploration_rate(hyper)
        behaviour = self.policy.likelihood(weights, played, epsilon).log_prob

        def learn(before: tuple[Weights, Moments, Any], part: Trajectory, targets: Any) -> Any:
            (weights, moments, _), (advantages, behaviour) = before, targets
            with tf.GradientTape() as tape:
                tape.watch(weights)
                likelihood = self.policy.likelihood(weights, part, epsilon)
                each = ppo_loss(likelihood, behaviour, advantages, hyper)
                each += barrier(likelihood, part.legal, hyper)
                loss = masked_mean(each, part.acted) + self.policy.penalty(weights, part)
            moved = _movement(likelihood.log_prob - behaviour * part.acted, part.acted, hyper)
            return *self.descended(weights, moments, tape.gradient(loss, weights), hyper), moved

        start = weights, Moments(*watched[:3]), _movement(0 * behaviour, played.acted, hyper)
        policy, moments, latest = over_minibatches(
            learn, start, played, (advantages, behaviour), self.epochs, self.minibatches
        )
        latest["advantage_size"] = tf.sqrt(masked_mean(advantages**2, played.acted))
        value = getattr(state.critic, "value", None)
        known = value.explained if isinstance(value, ScaledValue) else 0 * latest["policy_kl"]
        latest["explained_variance"] = known
        rate = tf.where(watched.steps > 0, tf.cast(_AVERAGING, known.dtype), 1)[:, None]
        figures = tree_map(lambda mean, x: mean + rate * (x - mean), watched.figures, latest)
        return state._replace(policy=policy, optimizer=Watched(*moments, figures))

    def diagnose(self, state: Any, played: Trajectory) -> dict[str, tf.Tensor]:
        has_learned = state.optimizer.steps[:, None] > 0
        figures = tree_map(
            lambda x: tf.where(has_learned, x, float("nan")), state.optimizer.figures
        )
        return super().diagnose(state, played) | dict(figures)


def barrier(likelihood: Likelihood, legal: tf.Tensor, hyper: Hyper) -> tf.Tensor:
    """Return w·meanₐ (1 − √x)², where x = min(π(a)/π_rare, 1), in the shape of a log_prob.

    An agent goes on trying every action now and then, and notices when one has come to pay. A
    costly action is tried at a rate of 1/cost², so its trials add no more noise than a cheap one's.
    """
    logs = likelihood.log_policy
    log_x = tf.minimum(logs - along(tf.math.log(hyper.rare_below), logs), 0)
    each = tf.reduce_sum(tf.where(legal, (1 - tf.exp(log_x / 2)) ** 2, 0), axis=-1)
    choices = tf.reduce_sum(tf.cast(legal, each.dtype), axis=-1)
    return along(hyper.barrier_weight, each) * tf.math.divide_no_nan(each, choices)


def _movement(log_ratio: tf.Tensor, acted: tf.Tensor, hyper: Hyper) -> dict[str, tf.Tensor]:
    """How far the policy has moved from the one that played."""
    change = tf.exp(log_ratio) - 1
    is_clipped = tf.cast(tf.abs(change) > along(hyper.ppo_clip, change), change.dtype)
    return {
        "policy_kl": masked_mean(change - log_ratio, acted),
        "clip_fraction": masked_mean(is_clipped, acted),
    }
