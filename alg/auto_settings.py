"""The one setting of `lio_auto` for all games, and of its controls. Imports no TensorFlow.

`LearnerSettings` explains the keys that only get other defaults here.
"""

from typing import Annotated

from pydantic import Field

from lio.alg.settings import (
    MAX_EPISODES,
    Layers,
    LearnerName,
    LearnerSettings,
    PaySettings,
    WeightInit,
)
from lio.env.base_settings import Count, Index, Probability, Rate


class AutoLearnerSettings(LearnerSettings):
    batch_steps: Annotated[Count, Field(le=MAX_EPISODES)] | None = 300
    normalize_rewards: bool = True
    epsilon_start: Probability = 0.0
    epsilon_end: Probability = 0.0
    policy_layers: Layers = (32, 32)
    conv_filters: Annotated[Index, Field(le=64)] = 0
    weight_init: WeightInit = "small_output"
    learner: LearnerName = "ppo"
    ppo_epochs: Annotated[Count, Field(le=100)] = 1
    gamma: Probability = 0.95
    gae_lambda: Probability = 0.5
    standardize_advantages: bool = True
    deviation_floor: Rate = 0.05
    entropy_coeff: Rate = 0.03
    lr_actor: Rate = 1e-3
    lr_critic: Rate = 3e-3


class AutoSettings(AutoLearnerSettings, PaySettings):
    rollouts = 2

    lr_incentive: Rate = 2e-3
    """Adam's rate for the incentive function. With 0, the shares stay where they start."""
    incentive_layers: Layers = (32, 32)
    """Hidden widths of the incentive function."""
    cost_weight: Rate = 1.5e-3
    """The least cost of a unit of pay, as a share of the usual size of ∂M/∂g."""
    cost_growth: Rate = 6e-3
    """The rate at which a giver's cost rises while it overspends and its return holds."""
    pay_budget: Rate = 0.4
    """A giver overspends when its pay is more than this share of the size of its return."""
    return_slack: Probability = 0.03
    """A return holds while it has lost less than this share of what it had gained."""
    real_pay: bool = False
    """Take what a giver pays, and the size of its fines, from the reward that it learns from."""
