"""The shared learner's own keys, and its one setting for all games."""

from typing import Annotated, Any

from pydantic import Field

from lio.env.base_settings import ADDED, Count, Probability, Rate, Settings


class SharedSettings(Settings):
    minibatches: Annotated[Count, Field(le=100), ADDED] = 2
    """The parts of a batch, each of which gets an Adam step in an epoch."""
    warmup_iterations: Annotated[Rate, Field(ge=1), ADDED] = 60.0
    """The iterations over which the policy's rate rises, as their square, to `lr_actor`."""
    rare_below: Annotated[Probability, Field(gt=0), ADDED] = 0.002
    """The probability below which a barrier pushes an action back up."""
    barrier_weight: Annotated[Rate, ADDED] = 0.03
    """The weight of that barrier."""
    outlier_limit: Annotated[Rate, Field(gt=0), ADDED] = 10.0
    """The size to which a TD error is clipped, in units of the critic's scale."""
    least_agreement: Annotated[Probability, Field(gt=0), ADDED] = 0.17
    """The agreement from which the remainder of an advantage counts. From twice that, it counts
    in full. With 1, it never does."""


# Its values for the keys that other learners read too. They name all that a game's preset may set.
SHARED_DEFAULTS: dict[str, Any] = {
    "epsilon_start": 0.0,
    "epsilon_end": 0.0,
    "episodes_per_update": 1,
    "batch_steps": 600,
    "normalize_observations": True,
    "normalize_rewards": True,
    "policy_layers": (32, 32),
    "conv_filters": 0,
    "weight_init": "small_output",
    "ppo_epochs": 2,
    "gamma": None,
    "gae_lambda": 0.85,
    "max_grad_norm": 1e30,  # a clip would take most from the batches that hold a rare reward
    "standardize_advantages": True,
    "deviation_floor": 0.05,
    "entropy_coeff": 0.012,
    "lr_actor": 2e-3,
    "lr_critic": 2e-3,
    "epsilon_iterations": 1000.0,
    "target_rate": 0.02,
}
