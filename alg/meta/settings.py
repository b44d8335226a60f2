"""The settings of the published LIO. The defaults are the released ones for Escape Room."""

from typing import Literal, Self

from pydantic import model_validator

from lio.alg.learners.settings import LearnerName
from lio.alg.pay import Fine, GiverSettings
from lio.alg.settings import Layers, LearningSize, unless
from lio.env.base_settings import Count, Rate


class LIOSettings(GiverSettings):
    rollouts = 2
    filled_in = ("cost_schedule_moves",)

    learner: LearnerName = "policy_gradient"
    min_incentive: Fine = 0.0
    """The least that a giver can pay. Below 0 it can fine, which costs it as much as paying."""
    centre_advantages: bool = False
    """From both losses' advantages, subtract each step's mean over the rollout's episodes."""
    funds: Literal["unlimited", "earned"] = "unlimited"
    """With `earned`, a giver pays only out of its reward at the previous step."""
    lr_incentive: Rate = 1e-3
    """The rate of the incentive function's optimiser."""
    incentive_optimizer: Literal["adam", "sgd"] = "adam"
    """The optimiser of the incentive function."""
    incentive_layers: Layers = (64, 16)
    """Hidden widths of the incentive function."""
    recipient_model: Literal["true_weights", "opponent_model"] = "true_weights"
    """Whether a giver reads its recipients' weights or fits models of them."""
    lr_opponent: Rate = 1e-3
    """Adam's rate for opponent models."""
    cost: Literal["separate", "penalty", "chain_rule"] = "separate"
    """How giving costs the giver."""
    cost_norm: Literal["l1", "l2"] = "l1"
    """The cost of an episode: discounted shares, or undiscounted squared shares."""
    lr_cost: Rate = 1e-4
    """With `separate`: the rate of the cost's own optimiser."""
    cost_weight: Rate = 0.0
    """With `penalty` and a `constant` schedule: λ."""
    cost_schedule: Literal["constant", "linear", "adaptive"] = "constant"
    """With `penalty`: whether λ stays at `cost_weight`, or moves in [0, 1], starting from 0."""
    cost_schedule_moves: Count | None = None
    """Moves from λ = 0 to 1: iterations if `linear`, evaluations if `adaptive`. Unset: as many as
    the run has when it first starts."""

    def unused(self) -> dict[str, str]:
        is_penalty, is_constant = self.cost == "penalty", self.cost_schedule == "constant"
        return (
            super().unused()
            | unless(self.cost == "separate", "alg.cost is separate", "lr_cost")
            | unless(self.cost != "chain_rule", "alg.cost is separate or penalty", "cost_norm")
            | unless(is_constant, "alg.cost_schedule is constant", "cost_weight")
            | unless(not is_constant, "alg.cost_schedule moves", "cost_schedule_moves")
            | unless(is_penalty, "alg.cost is penalty", "cost_weight", "cost_schedule")
            | unless(self.recipient_model != "true_weights", "givers fit models", "lr_opponent")
        )

    def completed(self, iterations: int, eval_every: int) -> Self:
        if self.cost_schedule == "constant" or self.cost_schedule_moves:
            return self
        moves = iterations // (eval_every if self.cost_schedule == "adaptive" else 1)
        return self.model_copy(update={"cost_schedule_moves": max(moves, 1)})

    def learning_size(self, n_agents: int, max_steps: int) -> LearningSize:
        episodes, units, _ = super().learning_size(n_agents, max_steps)
        copies = n_agents if self.recipient_model == "opponent_model" else 1
        return LearningSize(episodes * copies, units)

    @model_validator(mode="after")
    def _schedule_needs_penalty(self) -> Self:
        if self.cost_schedule != "constant" and self.cost != "penalty":
            raise ValueError(
                f"alg.cost_schedule={self.cost_schedule} moves the weight of a penalty, but "
                f"alg.cost is {self.cost}; set alg.cost=penalty"
            )
        return self

    @model_validator(mode="after")
    def _mean_needs_episodes(self) -> Self:
        if self.centre_advantages and self.episodes_per_update < 2 and not self.batch_steps:
            raise ValueError(
                "alg.centre_advantages leaves nothing of a single episode's advantages; "
                "set alg.episodes_per_update to 2 or more"
            )
        return self
