"""The shared learner's keys, and its one setting for all games."""

from typing import Annotated

from pydantic import Field

from lio.alg.learners.ppo import RatioSettings
from lio.alg.learners.settings import EpochSettings, Passes, Positive
from lio.alg.settings import Episodes, Filters, Iterations, Layers, WeightInit
from lio.env.base_settings import Probability, Rate


class TimedCriticSettings(EpochSettings):
    minibatches: Passes = 2
    """The parts of a batch, each of which gets an Adam step in an epoch."""
    outlier_limit: Positive = 10.0
    """The size to which a TD error is clipped, in units of the critic's scale."""


class SharedSettings(TimedCriticSettings, RatioSettings):
    warmup_iterations: Iterations = 60.0
    """The iterations over which the policy's rate rises, as their square, to `lr_actor`."""
    rare_below: Annotated[Probability, Field(gt=0)] = 0.002
    """The probability below which a barrier pushes an action back up."""
    barrier_weight: Rate = 0.03
    """The weight of that barrier."""
    least_agreement: Annotated[Probability, Field(gt=0)] = 0.17
    """The agreement from which the remainder of an advantage counts. From twice that, it counts
    in full. With 1, it never does."""

    # It declares every key that a game's preset may set, so that none of those applies.
    epsilon_start: Probability = 0.0
    epsilon_end: Probability = 0.0
    epsilon_iterations: Iterations = 1000.0
    episodes_per_update: Episodes = 1
    batch_steps: Episodes | None = 600
    normalize_observations: bool = True
    normalize_rewards: bool = True
    policy_layers: Layers = (32, 32)
    conv_filters: Filters = 0
    weight_init: WeightInit = "small_output"
    ppo_epochs: Passes = 2
    gamma: Probability | None = None
    gae_lambda: Probability = 0.85
    max_grad_norm: Positive = 1e30  # a clip would take most from the batches with a rare reward
    standardize_advantages: bool = True
    deviation_floor: Rate = 0.05
    entropy_coeff: Rate = 0.012
    lr_actor: Rate = 2e-3
    lr_critic: Rate = 2e-3
