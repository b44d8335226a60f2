"""LOLA (Foerster et al., 2018): θᵢ ← θᵢ + α(∇ᵢJᵢ + δ Σ_{j≠i} ∇ᵢ∇ⱼJⱼ · ∇ⱼJᵢ).

J is a discounted return, and δ the step that the others are assumed to take. Both terms are
score-function estimates, so each is a weight on log πᵢ, and the shared policy step applies.
"""

from typing import Any

import tensorflow as tf

from lio.alg.baselines.discrete_gifts import DiscreteGifts, GiftSettings
from lio.alg.baselines.independent import Independent, State
from lio.alg.core.hyper import Hyper, exploration_rate
from lio.alg.core.sums import discounted_sums
from lio.alg.core.tensors import along
from lio.alg.core.trajectory import Trajectory
from lio.alg.learners.advantage import BaselinedReturns
from lio.alg.learners.settings import TargetSettings
from lio.alg.nets.models import linear_model
from lio.alg.nets.network import Network
from lio.env.base_settings import Rate
from lio.env.game import GameSpec
from lio.errors import InputError


class LolaSettings(GiftSettings, TargetSettings):
    lr_lookahead: Rate = 1.0
    """δ, the step that an agent expects the others to take."""


class LOLA(Independent):
    def __init__(self, settings: Any, spec: GameSpec) -> None:
        super().__init__(settings, spec)
        if settings.policies:
            raise InputError("LOLA shapes each other agent's own step, so it takes no alg.policies")
        if settings.learner == "policy_gradient":
            self.advantage = BaselinedReturns(Network("value", linear_model, spec))

    def advantages(self, state: State, played: Trajectory, rewards: tf.Tensor, hyper: Hyper) -> Any:
        _, n_agents, episodes, _ = rewards.shape
        # J is a mean over episodes, discounted from their first step.
        scale = played.turns.discounting(hyper.gamma, played.acted) / episodes
        advantages = scale * super().advantages(state, played, rewards, hyper)

        probe = tf.zeros_like(rewards)
        with tf.GradientTape(persistent=True) as outer:
            outer.watch(probe)
            with tf.GradientTape(persistent=True) as inner:
                inner.watch(state.policy)
                log_probs = self.policy.likelihood(
                    state.policy, played, exploration_rate(hyper)
                ).log_prob
            scores = inner.gradient(log_probs, state.policy, probe)  # Σₜ probeₜ·∇log πₜ

        def add_offset(k: tf.Tensor, shaping: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            """Each agent j's learning, as agent i = j + k sees it."""
            shapers = (tf.range(n_agents) + k) % n_agents
            wish = inner.gradient(log_probs, state.policy, tf.gather(advantages, shapers, axis=1))
            along_wish = outer.gradient(  # ∇ⱼJᵢ · ∇log πⱼ,ₜ
                tf.nest.flatten(scores), probe, tf.nest.flatten(wish)
            )
            effect = scale * rewards * tf.cumsum(along_wish, axis=-1)
            to_go = discounted_sums(effect, tf.ones_like(effect))
            shaping += tf.gather(to_go, (tf.range(n_agents) - k) % n_agents, axis=1)
            return k + 1, tf.ensure_shape(shaping, rewards.shape)

        _, shaping = tf.while_loop(lambda k, _: k < n_agents, add_offset, (1, probe))
        return advantages + along(hyper.lr_lookahead, shaping) * shaping


class DiscreteLOLA(LOLA, DiscreteGifts):
    Settings = LolaSettings
