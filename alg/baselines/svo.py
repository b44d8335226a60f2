"""Social value orientation: an agent wants its own reward and the others' to be at an angle θ."""

import math
from typing import Annotated

import tensorflow as tf
from pydantic import Field

from lio.alg.baselines.independent import Independent
from lio.alg.core.hyper import Hyper
from lio.alg.core.tensors import along
from lio.alg.core.trajectory import Trajectory, present
from lio.alg.pay import GraphSettings
from lio.env.base_settings import Number, Rate


class SVOSettings(GraphSettings):
    by_learner = {"shared": {"svo_weight": 3.0, "svo_angle": math.pi / 4}}

    svo_weight: Rate = 0.5
    """w, the cost of each radian between the rewards' angle and the wanted one."""
    svo_angle: Annotated[Number, Field(ge=-math.pi, le=math.pi)] = math.pi / 2
    """θ, the wanted angle in radians: 0 is selfish, π/4 even-handed and π/2 altruistic."""


class SVO(Independent):
    Settings = SVOSettings
    settings: SVOSettings

    def rewards(self, played: Trajectory, hyper: Hyper) -> tf.Tensor:
        """rᵢ − w·|atan2(mᵢ, rᵢ) − θ|, where mᵢ is the mean reward of those within its reach.

        The difference of the angles is taken the shorter way round the circle.
        """
        own, linked = played.payoffs, self.settings.reach(self.spec).linked(played.steps)
        others = tf.reduce_sum(linked * own[:, None], 2) / tf.maximum(tf.reduce_sum(linked, 2), 1)
        # atan2 tells −0 from 0, and would turn by up to π on a sign that means nothing.
        angle = tf.atan2(*(tf.where(x == 0, tf.zeros_like(x), x) for x in (others, own)))
        turn = tf.abs(angle - along(hyper.svo_angle, own))
        regret = along(hyper.svo_weight, own) * tf.minimum(turn, 2 * math.pi - turn)
        return own - regret * present(played.steps)
