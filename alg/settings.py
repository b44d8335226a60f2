"""The `alg` section: settings of the built-in methods. Imports no TensorFlow.

The defaults are the released configuration for Escape Room.
"""

import os
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, field_validator, model_validator

from lio.env.base_settings import Count, Index, Probability, Rate, Settings

MAX_EPISODES = 100_000

Layers = Annotated[tuple[Annotated[Count, Field(le=4096)], ...], Field(min_length=1, max_length=16)]
Label = Annotated[str, Field(coerce_numbers_to_str=True)]


class Seat(Settings):
    """Who sits in a seat in place of a fresh learner."""

    runs: tuple[str, ...] = ()
    seeds: tuple[Index, ...] | None = None
    iteration: Index | None = None
    scripts: tuple[str, ...] = ()
    draw: Literal["episode", "seed"] = "episode"
    learning: bool = False

    @field_validator("runs", "seeds", "scripts", mode="before")
    @classmethod
    def _one_or_many(cls, value: Any) -> Any:
        values = value if isinstance(value, list | tuple | None) else [value]
        return values and [os.fspath(v) if isinstance(v, os.PathLike) else v for v in values]

    @model_validator(mode="after")
    def _is_taken(self) -> Self:
        if not (self.runs or self.scripts):
            raise ValueError("needs `runs` or `scripts`")
        if self.learning and (len(self.runs) != 1 or self.scripts):
            raise ValueError("an agent that goes on learning comes from one run, with no scripts")
        return self


class MethodSettings(Settings):
    """The base of every method's settings. Each float reaches `update` as `hyper.NAME`."""

    constants: ClassVar[tuple[str, ...]] = ()  # floats that are read from the settings themselves

    name: str = "lio"
    """A built-in method. With `factory`, only a label."""
    factory: str | None = None
    """`module:name` of your own method."""
    episodes_per_update: Annotated[Count, Field(le=MAX_EPISODES)] = 1
    """Episodes in each rollout. Policy losses sum over them."""
    epsilon_start: Probability = 0.5
    """ε, the share of uniformly random actions, at the first iteration."""
    epsilon_end: Probability = 0.1
    """ε after `epsilon_iterations`."""
    epsilon_iterations: Annotated[Rate, Field(ge=1)] = 1000.0
    """The iterations over which ε moves linearly from start to end."""
    reward_scale: Rate = 1.0
    """A factor on the game's rewards, as they are learned from. Evaluations leave it out."""
    normalize_observations: bool = False
    """Standardise each agent's observations by a running mean and deviation."""
    seats: dict[Index, Seat] = Field(default_factory=dict)
    """Trained or scripted agents, by the seat that they take; see [agents.md](agents.md)."""

    def floats(self) -> dict[str, float]:
        fields = type(self).model_fields
        return {k: x for k, x in self if isinstance(x, float) or fields[k].annotation is float}

    def per_replica(self) -> set[str]:
        """The floats in which the replicas of one compiled program can differ."""
        return self.floats().keys() - self.constants

    def unused(self) -> dict[str, str]:
        """The keys that these settings make idle, each with the reason."""
        return {}


class NetworkSettings(MethodSettings):
    gamma: Probability = 0.99
    """γ, the discount."""
    policy_layers: Layers = (64, 32)
    """Hidden widths of the policy and the critic."""
    conv_filters: Annotated[Count, Field(le=64)] = 6
    """Filters of the 3×3 convolution with which every network begins on images."""
    memory: Literal["gru", "lstm"] | None = None
    """A recurrent cell before those layers, in the policy and in the critic."""
    memory_units: Annotated[Count, Field(le=1024)] = 32
    """The cell's width."""
    sees_previous_action: bool = False
    """Feed the cell the agent's own previous action."""
    sees_previous_reward: bool = False
    """Feed the cell the game's reward since that action."""
    policies: dict[Label, Label] = Field(default_factory=dict)
    """A policy's name by agent, as in `{"agent_*": walker}`. Agents with one name share its policy
    and critic, and those left out have their own."""

    @model_validator(mode="after")
    def _only_a_cell_is_fed(self) -> Self:
        if (self.sees_previous_action or self.sees_previous_reward) and not self.memory:
            raise ValueError("the previous action and reward go to a cell; set alg.memory=gru")
        return self


class LearnerSettings(NetworkSettings):
    learner: Literal["policy_gradient", "actor_critic"] = "policy_gradient"
    """Whether advantages are discounted returns or a critic's TD errors."""
    lr_actor: Rate = 1e-4
    """α, the size of the plain policy step."""
    entropy_coeff: Rate = 0.01
    """c_H, the weight of the entropy bonus."""
    lr_critic: Rate = 1e-2
    """Adam's rate for the critic."""
    target_rate: Probability = 0.02
    """κ, how far the target net moves towards the critic each iteration."""


class GiverSettings(LearnerSettings):
    givers: tuple[Index, ...] | None = None
    """The agents that may give; the rest are plain learners. Unset: all. `[]`: nobody."""
    max_incentive: Rate = 2.0
    """R, the most that a giver can pay one recipient in one step."""


class LIOSettings(GiverSettings):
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
        needs = {
            "lr_cost": ("cost", "separate"),
            "cost_weight": ("cost", "penalty"),
            "lr_opponent": ("recipient_model", "opponent_model"),
            "lr_critic": ("learner", "actor_critic"),
            "target_rate": ("learner", "actor_critic"),
        }
        if self.cost == "penalty":
            needs["cost_weight"] = ("cost_schedule", "constant")
        return {
            key: f"unless alg.{switch} is {value}"
            for key, (switch, value) in needs.items()
            if getattr(self, switch) != value
        }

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
        if self.centre_advantages and self.episodes_per_update < 2:
            raise ValueError(
                "alg.centre_advantages leaves nothing of a single episode's advantages; "
                "set alg.episodes_per_update to 2 or more"
            )
        return self


class DesignerSettings(LIOSettings):
    @model_validator(mode="after")
    def _stands_outside(self) -> Self:
        if (
            self.givers is not None
            or self.cost == "chain_rule"
            or self.recipient_model != "true_weights"
            or self.funds != "unlimited"
        ):
            raise ValueError(
                "the designer is no agent: it takes no alg.givers, alg.funds, chain rule or "
                "opponent models"
            )
        return self


class MateSettings(LearnerSettings):
    learner: Literal["actor_critic"] = "actor_critic"
    """An agent's critic says whether it is content."""
    token: Rate = 1.0
    """x, what a request or an answer is worth."""


class GiftSettings(GiverSettings):
    constants: ClassVar[tuple[str, ...]] = ("max_incentive",)  # a wrapper of the game pays it

    gift_cost: Rate = 1e-4
    """The share of a gift that its giver pays."""


class ContinuousGiftSettings(GiftSettings):
    constants = ()

    incentive_layers: Layers = (64, 16)
    """Hidden widths of the network that gives the gifts' means."""


class LolaSettings(GiftSettings):
    lr_lookahead: Rate = 1.0
    """δ, the step that an agent expects the others to take."""


class ContinuousLolaSettings(LolaSettings, ContinuousGiftSettings):
    pass


class InequitySettings(LearnerSettings):
    constants = ("envy", "guilt", "trace_decay", "gamma")  # a wrapper of the game applies them

    envy: Rate = 0.0
    """The weight of being behind the others."""
    guilt: Rate = 0.05
    """The weight of being ahead of them."""
    trace_decay: Probability = 0.95
    """Each step multiplies the reward traces by this and by γ."""


class TeamSettings(NetworkSettings):
    memory: Literal["gru", "lstm"] | None = "gru"
    """A recurrent cell before the Q-network's layers."""
    policy_layers: Layers = (32,)
    """Hidden widths of the Q-network."""
    lr_q: Rate = 1e-3
    """Adam's rate for the Q-networks and the mixer."""
    target_rate: Probability = 0.02
    """κ, how far the target nets move towards those each iteration."""
    replay_episodes: Annotated[Count, Field(le=10**6)] = 2000
    """How many of the latest episodes each seed keeps."""
    batch_episodes: Annotated[Count, Field(le=4096)] = 32
    """How many of them an update draws."""

    @model_validator(mode="after")
    def _rollout_fits(self) -> Self:
        if self.episodes_per_update > self.replay_episodes:
            raise ValueError("alg.replay_episodes must be at least alg.episodes_per_update")
        return self


class QMIXSettings(TeamSettings):
    mixer_units: Annotated[Count, Field(le=1024)] = 32
    """The width of the mixer's hidden layer, and of its hypernetworks'."""


class ExactSettings(MethodSettings):
    gamma: Annotated[Probability, Field(lt=1)] = 0.99
    """γ, the discount."""
    lr_actor: Rate = 1e-4
    """α, the step on the probability of cooperating."""
    lr_incentive: Rate = 1e-2
    """β, the step on the incentives."""
    max_incentive: Rate = 3.0
    """R, the largest incentive."""

    @model_validator(mode="after")
    def _learns_from_no_episodes(self) -> Self:
        if self.seats or self.normalize_observations or self.reward_scale != 1:
            raise ValueError(
                "exact_lio takes no alg.seats, alg.normalize_observations or alg.reward_scale"
            )
        return self
