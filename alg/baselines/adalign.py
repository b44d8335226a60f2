"""Advantage Alignment (arXiv 2406.14662), by its program's rule for any number of agents."""

from typing import Any

import tensorflow as tf

from lio.alg import choose
from lio.alg.baselines.independent import Independent, State
from lio.alg.core.hyper import Hyper
from lio.alg.core.tensors import along
from lio.alg.core.trajectory import Trajectory
from lio.alg.learners.advantage import standardized
from lio.alg.rival_settings import AlignmentSettings


class AdvantageAlignment(Independent):
    Settings = AlignmentSettings
    settings: AlignmentSettings

    def advantages(self, state: State, played: Trajectory, rewards: tf.Tensor, hyper: Hyper) -> Any:
        plain = super().advantages(state, played, rewards, hyper)
        # They are standardised together, as if one agent had played everyone's episodes.
        pooled, acted = (tf.reshape(x, [x.shape[0], 1, 1, -1]) for x in (plain, played.acted))
        plain = tf.reshape(standardized(pooled, acted, hyper.deviation_floor), plain.shape)
        linked = choose.reach(self.settings, self.spec).linked(played.steps)
        return aligned(plain, played.acted, linked, along(hyper.alignment_weight, plain))


def aligned(advantages: tf.Tensor, acted: tf.Tensor, linked: tf.Tensor, weight: Any) -> tf.Tensor:
    """A*ᵢ,ₜ = Aᵢ,ₜ + β·(the mean of Aᵢ,ₖ over k < t)·Σⱼ Aⱼ,ₜ

    The first two are `[replica, agent, episode, step]`, and `linked` is from `Reach`.
    """
    earlier, count = (tf.cumsum(x, axis=-1, exclusive=True) for x in (advantages * acted, acted))
    others = tf.reduce_sum(linked * advantages[:, None], axis=2)
    return advantages + weight * earlier / tf.maximum(count, 1) * others
