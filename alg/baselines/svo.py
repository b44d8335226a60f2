"""Social value orientation: an agent wants its own reward and the others' to be at an angle θ."""

import tensorflow as tf

from lio.alg import choose
from lio.alg.baselines.independent import Independent
from lio.alg.core.hyper import Hyper
from lio.alg.core.tensors import along
from lio.alg.core.trajectory import Trajectory
from lio.alg.giving.reach import present
from lio.alg.rival_settings import SVOSettings


class SVO(Independent):
    Settings = SVOSettings
    settings: SVOSettings

    def rewards(self, played: Trajectory, hyper: Hyper) -> tf.Tensor:
        """N·(rᵢ − w·|atan2(mᵢ, rᵢ) − θ|), where mᵢ is the mean reward of those within its reach."""
        own, linked = played.reward, choose.reach(self.settings, self.spec).linked(played.steps)
        others = tf.reduce_sum(linked * own[:, None], 2) / tf.maximum(tf.reduce_sum(linked, 2), 1)
        # atan2 tells −0 from 0, and would turn by up to 2π on a sign that means nothing.
        angle = tf.atan2(*(tf.where(x == 0, tf.zeros_like(x), x) for x in (others, own)))
        regret = along(hyper.svo_weight, own) * tf.abs(angle - along(hyper.svo_angle, own))
        return self.spec.n_agents * (own - regret * present(played.steps))
