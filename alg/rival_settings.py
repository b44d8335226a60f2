"""Settings of the later rivals, with their authors' defaults. Imports no TensorFlow."""

import math
from typing import Annotated, Literal

from pydantic import Field

from lio.alg.settings import GraphSettings, LearningSize
from lio.env.base_settings import Count, Number, Probability, Rate


class ExchangeSettings(GraphSettings):
    self_interest: Probability | None = None
    """s, the share of its reward that an agent keeps. Unset: 2/(N + 1)."""


class SVOSettings(GraphSettings):
    svo_weight: Rate = 0.5
    """w, the cost of each radian between the rewards' angle and the wanted one."""
    svo_angle: Annotated[Number, Field(ge=-math.pi, le=math.pi)] = math.pi / 2
    """θ, the wanted angle in radians: 0 is selfish, π/4 even-handed and π/2 altruistic."""


class AlignmentSettings(GraphSettings):
    alignment_weight: Rate = 1.0
    """β, the weight of the others' advantages."""
    alignment_past: Literal["mean", "discounted"] = "mean"
    """How earlier advantages add up: as in the authors' program, or as in their paper."""


class LaseSettings(GraphSettings):
    empathy_units: Annotated[Count, Field(le=1024)] = 32
    """The width of the networks with which an agent judges the others."""
    q_gamma: Probability = 0.99
    """The discount of Q, the value of a joint action."""
    lr_q: Rate = 5e-5
    """Adam's rate for Q and for the selfish policy."""
    lr_imagination: Rate = 3e-5
    """Adam's rate for the imagined views."""

    def learning_size(self, n_agents: int, max_steps: int) -> LearningSize:
        """Q is evaluated for about ten actions at once, and a view is as large as a few layers."""
        episodes, units = super().learning_size(n_agents, max_steps)
        return LearningSize(2 * episodes, units + 10 * (self.empathy_units + 5 * n_agents))
