"""Advantage Alignment (arXiv 2406.14662): favour what helps those who have done well by you."""

from typing import Any, Literal

import tensorflow as tf

from lio.alg.baselines.independent import Independent, State
from lio.alg.core.hyper import Hyper
from lio.alg.core.sums import discounted_sums
from lio.alg.core.tensors import along
from lio.alg.core.trajectory import Trajectory
from lio.alg.learners.advantage import standardized
from lio.alg.learners.settings import FloorSettings
from lio.alg.pay import GraphSettings
from lio.env.base_settings import Rate

_POOLED = {"standardize_advantages": False}  # it standardises all agents together


class AlignmentSettings(GraphSettings, FloorSettings):
    by_learner = {
        "shared": _POOLED | {"alignment_weight": 10.0},
        "ppo": _POOLED | {"ppo_epochs": 2, "ppo_clip": 0.1, "entropy_coeff": 0.1},  # its authors'
    }

    alignment_weight: Rate = 1.0
    """β, the weight of the others' advantages."""
    alignment_past: Literal["mean", "discounted"] = "mean"
    """How earlier advantages add up: as in the authors' program, or as in their paper."""

    def unused(self) -> dict[str, str]:
        return {key: why for key, why in super().unused().items() if key != "deviation_floor"}


class AdvantageAlignment(Independent):
    Settings = AlignmentSettings
    settings: AlignmentSettings

    def advantages(self, state: State, played: Trajectory, rewards: tf.Tensor, hyper: Hyper) -> Any:
        plain = super().advantages(state, played, rewards, hyper)
        # They are standardised together, as if one agent had played everyone's episodes.
        pooled, acted = (tf.reshape(x, [x.shape[0], 1, 1, -1]) for x in (plain, played.acted))
        plain = tf.reshape(standardized(pooled, acted, hyper.deviation_floor), plain.shape)
        linked = self.settings.reach(self.spec).linked(played.steps)
        remember = {"mean": mean_of_earlier, "discounted": discounted_earlier}
        past = remember[self.settings.alignment_past](plain * played.acted, played.acted, hyper)
        return aligned(plain, along(hyper.alignment_weight, past) * past, linked)


def aligned(advantages: tf.Tensor, weights: tf.Tensor, linked: tf.Tensor) -> tf.Tensor:
    """A*ᵢ = Aᵢ + wᵢ·Σⱼ Aⱼ. Both are `[replica, agent, episode, step]`; `linked` is from `Reach`."""
    return advantages + weights * tf.reduce_sum(linked * advantages[:, None], axis=2)


def mean_of_earlier(advantages: tf.Tensor, acted: tf.Tensor, hyper: Hyper) -> tf.Tensor:
    """The rule of its program: the mean of Aₖ over k < t. All have one shape."""
    earlier, count = (tf.cumsum(x, axis=-1, exclusive=True) for x in (advantages, acted))
    return earlier / tf.maximum(count, 1)


def discounted_earlier(advantages: tf.Tensor, acted: tf.Tensor, hyper: Hyper) -> tf.Tensor:
    """The rule of its paper: γ·Σ γᵗ⁻ᵏ·Aₖ over k < t."""
    gamma = along(hyper.gamma, acted)
    backwards, discounts = (x[..., ::-1] for x in (advantages, tf.where(acted > 0, gamma, 1)))
    return gamma * (discounted_sums(backwards, discounts)[..., ::-1] - advantages)
