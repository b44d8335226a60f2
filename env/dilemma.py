"""The prisoner's dilemma as MATE and DRIVE play it: an agent sees only the other's last action."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import tensorflow as tf

from lio.env.field_metrics import Means, per_step
from lio.env.field_settings import DilemmaSettings
from lio.env.game import View
from lio.env.matrix_game import MatrixGame, Round


class Dilemma(MatrixGame):
    Settings = DilemmaSettings

    def __init__(self, settings: DilemmaSettings) -> None:
        super().__init__(settings)
        sizes = self.spec.n_actions
        others = np.argwhere(np.ones(sizes))[:, ::-1]  # [joint action, agent]
        self.seen = tf.one_hot(np.vstack([others, [-1, -1]]), max(sizes))  # zeros at the start
        self.spec = replace(self.spec, observation_shapes=[(size,) for size in sizes[::-1]])

    def observe(self, state: Round) -> View:
        return super().observe(state)._replace(observation=tf.gather(self.seen, state.last))

    def summarize(self, counts: Mapping[str, tf.Tensor]) -> dict[str, tf.Tensor]:
        return {"cooperation": tf.reduce_mean(tf.reduce_min(counts["cooperate"], axis=1), axis=-1)}

    def summarize_means(self, means: Means) -> dict[str, tf.Tensor]:
        return {"efficiency": per_step(means, "return")}
