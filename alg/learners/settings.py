"""The keys of the `alg` section that learners read, and the values that each learner brings.

Those values override a game's, and yield to the user's. The two plain learners of the paper bring
none, because its authors set theirs game by game.
"""

import inspect
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from lio.alg.learners.shared.settings import SHARED_DEFAULTS, SharedSettings
from lio.alg.settings import NetworkSettings, unless
from lio.env.base_settings import ADDED, Count, Probability, Rate

LearnerName = Literal["shared", "policy_gradient", "actor_critic", "ppo", "monte_carlo"]

_NO_RANDOM_ACTIONS = {"epsilon_start": 0.0, "epsilon_end": 0.0}

LEARNERS: dict[str, dict[str, Any]] = {
    "shared": SHARED_DEFAULTS,
    # Its rates are the winners of sweeps/ppo_cartpoles.yaml.
    "ppo": {
        **_NO_RANDOM_ACTIONS,
        "episodes_per_update": 10,
        "standardize_advantages": True,
        "ppo_epochs": 10,
        "lr_actor": 1.5e-3,
        "lr_critic": 1e-2,
        "entropy_coeff": 0.01,
    },
    # As in MATE's and DRIVE's experiments.
    "monte_carlo": {
        **_NO_RANDOM_ACTIONS,
        "episodes_per_update": 10,
        "policy_layers": (64, 64),
        "hidden_activation": "elu",
        "weight_init": "fan_in",
        "lr_actor": 1e-3,
        "lr_critic": 1e-3,
        "max_grad_norm": 1.0,
        "entropy_coeff": 0.0,
    },
}

# The keys that only some learners read.
KEYS_OF_LEARNERS = {
    ("shared",): [*SharedSettings.model_fields],
    ("shared", "ppo"): ["ppo_epochs", "ppo_clip", "gae_lambda"],
    ("shared", "ppo", "monte_carlo"): [
        "max_grad_norm",
        "standardize_advantages",
        "deviation_floor",
    ],
    ("shared", "ppo", "monte_carlo", "actor_critic"): ["lr_critic"],
    ("actor_critic",): ["target_rate"],
}


class LearnerSettings(SharedSettings, NetworkSettings):
    by_learner: ClassVar[dict[str, dict[str, Any]]] = {}  # the method's values on each learner
    always_used: ClassVar[tuple[str, ...]] = ()  # a learner's keys that the method reads itself

    learner: LearnerName = "shared"
    """How each agent improves its policy. It brings its own defaults for the other keys."""
    lr_actor: Rate = 1e-4
    """α, the size of the plain policy step, or Adam's rate under `ppo` and `monte_carlo`."""
    entropy_coeff: Rate = 0.01
    """c_H, the weight of the entropy bonus."""
    lr_critic: Rate = 1e-2
    """Adam's rate for the critic."""
    target_rate: Probability = 0.02
    """κ, how far the target net moves towards the critic each iteration."""
    ppo_epochs: Annotated[Count, Field(le=100), ADDED] = 4
    """With `shared` or `ppo`: the passes that the policy and the critic make over each batch."""
    ppo_clip: Annotated[Rate, ADDED] = 0.2
    """With those two: how far the probability ratio may move from 1 before it is clipped."""
    gae_lambda: Annotated[Probability, ADDED] = 0.95
    """With those two: λ of the generalised advantage estimate."""
    max_grad_norm: Annotated[Rate, Field(gt=0), ADDED] = 0.5
    """The norm to which each network's gradient is clipped."""
    standardize_advantages: Annotated[bool, ADDED] = False
    """Subtract the batch's mean advantage, and divide by the standard deviation."""
    deviation_floor: Annotated[Rate, ADDED] = 1e-8
    """What is added to that standard deviation."""

    @classmethod
    def learner_defaults(cls, values: Mapping[str, Any]) -> dict[str, Any]:
        learner = str(values.get("learner", cls.model_fields["learner"].default))
        # A key that a subclass declares again keeps the default that it has there.
        declared = {
            key
            for kind in cls.__mro__
            if kind not in LearnerSettings.__mro__
            for key in inspect.get_annotations(kind)
        }
        usual = {key: x for key, x in LEARNERS.get(learner, {}).items() if key not in declared}
        return usual | cls.by_learner.get(learner, {})

    def unused(self) -> dict[str, str]:
        reasons = super().unused()
        standardizes = self.standardize_advantages
        reasons |= unless(standardizes, "advantages are standardised", "deviation_floor")
        for learners, keys in KEYS_OF_LEARNERS.items():
            condition = f"alg.learner is {' or '.join(learners)}"
            reasons |= unless(self.learner in learners, condition, *keys)
        return {key: why for key, why in reasons.items() if key not in self.always_used}
