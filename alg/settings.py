"""The `alg` section: settings of the built-in methods. Imports no TensorFlow.

The defaults are the released configuration for Escape Room.
"""

import math
import os
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self

import numpy as np
from pydantic import Field, TypeAdapter, field_validator, model_serializer, model_validator

from lio.env.base_settings import ADDED, Count, Index, Label, Number, Probability, Rate, Settings
from lio.env.pay_graph import pay_graph
from lio.errors import InputError

MAX_EPISODES = 100_000

Layers = Annotated[tuple[Annotated[Count, Field(le=4096)], ...], Field(min_length=1, max_length=16)]
LearnerName = Literal["policy_gradient", "actor_critic", "ppo", "monte_carlo"]
WeightInit = Literal["glorot", "small_output", "fan_in"]
Graph = dict[Index, tuple[Index, ...]]


class Seat(Settings):
    """Who sits in a seat in place of a fresh learner."""

    runs: tuple[str, ...] = ()
    seeds: tuple[Index, ...] | None = None
    iteration: Index | None = None
    scripts: tuple[str, ...] = ()
    draw: Literal["episode", "seed"] = "episode"
    learning: bool = False
    pays: Annotated[bool, ADDED] = True

    @field_validator("runs", "seeds", "scripts", mode="before")
    @classmethod
    def _one_or_many(cls, value: Any) -> Any:
        values = value if isinstance(value, list | tuple | None) else [value]
        return values and [os.fspath(v) if isinstance(v, os.PathLike) else v for v in values]

    @model_serializer(mode="wrap")
    def _as_in_format_1(self, dump: Any) -> Any:
        """Leave out newer keys that have their defaults, so that older runs and sweeps resume."""
        return {key: x for key, x in dump(self).items() if key not in self.added_defaults()}

    @model_validator(mode="after")
    def _is_taken(self) -> Self:
        if not (self.runs or self.scripts):
            raise ValueError("needs `runs` or `scripts`")
        if self.learning and (len(self.runs) != 1 or self.scripts):
            raise ValueError("an agent that goes on learning comes from one run, with no scripts")
        if self.learning and not self.pays:
            raise ValueError("`pays` is for frozen agents; leave a learner out of alg.givers")
        return self


class LearningSize(NamedTuple):
    episodes: int  # that an update reads at once, counting each copy
    units: int  # the hidden activations of one agent at one step


class MethodSettings(Settings):
    """The base of every method's settings. Each float reaches `update` as `hyper.NAME`."""

    constants: ClassVar[tuple[str, ...]] = ()  # floats that are read from the settings themselves
    rollouts: ClassVar[int] = 1  # in an iteration
    filled_in: ClassVar[tuple[str, ...]] = ()  # what `completed` sets, and a resumed run keeps

    name: str = "lio"
    """A built-in method. With `factory`, only a label."""
    factory: str | None = None
    """`module:name` of your own method."""
    episodes_per_update: Annotated[Count, Field(le=MAX_EPISODES)] = 1
    """Episodes in each rollout. Policy losses sum over them."""
    batch_steps: Annotated[Annotated[Count, Field(le=MAX_EPISODES)] | None, ADDED] = None
    """If set, a rollout has more episodes where it needs them to be this many steps long."""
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
    normalize_rewards: Annotated[bool, ADDED] = False
    """Divide the rewards that agents learn from by the largest of the recent ones."""
    reward_memory: Annotated[Probability, ADDED] = 0.98
    """The share of that largest reward that is remembered from one iteration to the next."""
    seats: dict[Index, Seat] = Field(default_factory=dict)
    """Trained or scripted agents, by the seat that they take; see [agents.md](agents.md)."""

    def episodes(self, max_steps: int) -> int:
        """Return how many episodes a rollout has, in a game with this time limit."""
        return max(self.episodes_per_update, math.ceil((self.batch_steps or 0) / max_steps))

    def floats(self) -> dict[str, float]:
        fields = type(self).model_fields
        return {k: x for k, x in self if isinstance(x, float) or fields[k].annotation is float}

    def per_replica(self) -> set[str]:
        """The floats in which the replicas of one compiled program can differ."""
        return self.floats().keys() - self.constants

    def unused(self) -> dict[str, str]:
        """Return the keys that have no effect under these settings, each with the reason."""
        return {}

    def completed(self, iterations: int, eval_every: int) -> Self:
        """Fill in whatever follows from the length of the run, when it first starts."""
        return self

    def learning_size(self, n_agents: int, max_steps: int) -> LearningSize:
        """Return what an update holds in memory, for the estimate of whether a run fits."""
        units = sum(sum(widths) for name, widths in self if name.endswith("_layers"))
        return LearningSize(self.episodes(max_steps), units)

    @model_validator(mode="after")
    def _floats_reach_hyper(self) -> Self:
        for name in self.floats().keys() & {"iteration", "numbers"}:
            raise ValueError(f"a float setting cannot be named {name}, as hyper.{name} is taken")
        return self


class NetworkSettings(MethodSettings):
    gamma: Probability = 0.99
    """γ, the discount."""
    policy_layers: Layers = (64, 32)
    """Hidden widths of the policy and the critic."""
    hidden_activation: Annotated[Literal["relu", "elu"], ADDED] = "relu"
    """The activation of every hidden layer."""
    weight_init: Annotated[WeightInit, ADDED] = "glorot"
    """Dense layers start from Glorot's kernels and zero biases. `small_output` divides the last
    kernel by 10, and `fan_in` draws kernels and biases from ±1/√inputs."""
    conv_filters: Annotated[Index, Field(le=64)] = 6
    """Filters of the 3×3 convolution with which every network begins on images. 0 leaves it out."""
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

    def learning_size(self, n_agents: int, max_steps: int) -> LearningSize:
        episodes, units = super().learning_size(n_agents, max_steps)
        return LearningSize(episodes, units + 16 * self.memory_units * bool(self.memory))

    @model_validator(mode="after")
    def _only_a_cell_is_fed(self) -> Self:
        if (self.sees_previous_action or self.sees_previous_reward) and not self.memory:
            raise ValueError("the previous action and reward go to a cell; set alg.memory=gru")
        return self


class LearnerSettings(NetworkSettings):
    learner: LearnerName = "policy_gradient"
    """A plain step on discounted returns or on a critic's TD errors, PPO, or MATE's learner."""
    lr_actor: Rate = 1e-4
    """α, the size of the plain policy step, or Adam's rate under `ppo` and `monte_carlo`."""
    entropy_coeff: Rate = 0.01
    """c_H, the weight of the entropy bonus."""
    lr_critic: Rate = 1e-2
    """Adam's rate for the critic."""
    target_rate: Probability = 0.02
    """κ, how far the target net moves towards the critic each iteration."""
    ppo_epochs: Annotated[Count, Field(le=100), ADDED] = 4
    """With `ppo`: the Adam steps that the policy and the critic take on each batch."""
    ppo_clip: Annotated[Rate, ADDED] = 0.2
    """With `ppo`: how far the probability ratio may move from 1 before it is clipped."""
    gae_lambda: Annotated[Probability, ADDED] = 0.95
    """With `ppo`: λ of the generalised advantage estimate."""
    max_grad_norm: Annotated[Rate, Field(gt=0), ADDED] = 0.5
    """With `ppo` or `monte_carlo`: the norm to which each network's gradient is clipped."""
    standardize_advantages: Annotated[bool, ADDED] = False
    """With those two: subtract the batch's mean advantage, and divide by the standard deviation."""
    deviation_floor: Annotated[Rate, ADDED] = 1e-8
    """What is added to that standard deviation."""

    def unused(self) -> dict[str, str]:
        reasons: dict[str, str] = {}
        if self.learner != "ppo":
            keys = ["ppo_epochs", "ppo_clip", "gae_lambda"]
            reasons |= dict.fromkeys(keys, "unless alg.learner is ppo")
        if self.learner in ("ppo", "monte_carlo"):
            return reasons | {"target_rate": f"under {self.learner}, which has no target net"}
        keys = ["max_grad_norm", "standardize_advantages", "deviation_floor"]
        return reasons | dict.fromkeys(keys, "unless alg.learner is ppo or monte_carlo")


class GraphSettings(LearnerSettings):
    may_pay: Annotated[Graph | Literal["neighbours"] | None, ADDED] = None
    """Each giver's recipients, as in `{0: [1, 2], 1: [0]}`, or `neighbours`. Unset: all others."""

    @property
    def neighbours_only(self) -> bool:
        return self.may_pay == "neighbours"

    def graph(self, n_agents: int) -> np.ndarray:
        """Return who may ever pay whom, as `[giver, recipient]`, bool."""
        if n_agents < 2:
            raise InputError("giving needs a game with at least two agents")
        agents = range(n_agents)
        paid = self.may_pay if isinstance(self.may_pay, dict) else dict.fromkeys(agents, (*agents,))
        _refuse_strangers("may_pay", [k for i, each in paid.items() for k in (i, *each)], n_agents)
        return pay_graph(np.array([np.isin(agents, paid.get(i, ())) for i in agents]))

    @field_validator("may_pay", mode="before")
    @classmethod
    def _is_by_giver(cls, graph: Any) -> Any:
        if graph in (None, "neighbours", "neighbors"):
            return graph and "neighbours"
        if not isinstance(graph, Mapping):
            raise ValueError(
                "should list each giver's recipients, as in {0: [1, 2], 1: [0]}, or be neighbours"
            )
        graph = TypeAdapter(Graph).validate_python(graph)  # alone, so that a mistake gets one line
        for giver, recipients in graph.items():
            if giver in recipients:
                raise ValueError(f"lets agent {giver} pay itself")
        return graph


class PaySettings(GraphSettings):
    givers: tuple[Index, ...] | None = None
    """The agents that may give; the rest are plain learners. Unset: all. `[]`: nobody."""

    def graph(self, n_agents: int) -> np.ndarray:
        givers = range(n_agents) if self.givers is None else self.givers
        _refuse_strangers("givers", givers, n_agents)
        graph: np.ndarray = super().graph(n_agents) & np.isin(range(n_agents), givers)[:, None]
        return graph


def _refuse_strangers(key: str, named: Sequence[int], n_agents: int) -> None:
    if max(named, default=0) >= n_agents:
        raise InputError(
            f"alg.{key} names agent {max(named)}, but the game's agents are 0 to {n_agents - 1}"
        )


class GiverSettings(PaySettings):
    max_incentive: Rate = 2.0
    """R, the most that a giver can pay one recipient in one step."""


Fine = Annotated[Number, Field(le=0), ADDED]


class LIOSettings(GiverSettings):
    rollouts = 2
    filled_in = ("cost_schedule_moves",)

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
        needs = {
            "lr_cost": ("cost", "separate"),
            "cost_weight": ("cost", "penalty"),
            "lr_opponent": ("recipient_model", "opponent_model"),
            "target_rate": ("learner", "actor_critic"),
        }
        if self.learner == "policy_gradient":
            needs["lr_critic"] = ("learner", "actor_critic")
        if self.cost == "penalty":
            needs["cost_weight"] = ("cost_schedule", "constant")
        return super().unused() | {
            key: f"unless alg.{switch} is {value}"
            for key, (switch, value) in needs.items()
            if getattr(self, switch) != value
        }

    def completed(self, iterations: int, eval_every: int) -> Self:
        if self.cost_schedule == "constant" or self.cost_schedule_moves:
            return self
        moves = iterations // (eval_every if self.cost_schedule == "adaptive" else 1)
        return self.model_copy(update={"cost_schedule_moves": max(moves, 1)})

    def learning_size(self, n_agents: int, max_steps: int) -> LearningSize:
        episodes, units = super().learning_size(n_agents, max_steps)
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
            or self.may_pay is not None
            or self.cost == "chain_rule"
            or self.recipient_model != "true_weights"
            or self.funds != "unlimited"
        ):
            raise ValueError(
                "the designer is no agent: it takes no alg.givers, alg.may_pay, alg.funds, chain "
                "rule or opponent models"
            )
        return self


class MessageSettings(GraphSettings):
    """MATE's and DRIVE's agents ask their critics whether they are content."""

    learner: LearnerName = "actor_critic"
    may_pay: Annotated[Graph | Literal["neighbours"] | None, ADDED] = "neighbours"


class MateSettings(MessageSettings):
    token: Rate = 1.0
    """x, what a request or an answer is worth."""


class GiftSettings(GiverSettings):
    constants: ClassVar[tuple[str, ...]] = ("max_incentive",)  # a wrapper of the game pays it

    gift_cost: Rate = 1e-4
    """The share of a gift that its giver pays."""


class ContinuousGiftSettings(GiftSettings):
    constants = ()

    min_incentive: Fine = 0.0
    """The least that a gift can be. Below 0 it is a fine, which costs as much as a gift."""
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

    def learning_size(self, n_agents: int, max_steps: int) -> LearningSize:
        episodes, units = super().learning_size(n_agents, max_steps)
        return LearningSize(max(episodes, self.batch_episodes), units)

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
        if (
            self.seats
            or self.normalize_observations
            or self.normalize_rewards
            or self.reward_scale != 1
        ):
            raise ValueError("exact_lio takes no alg.seats, alg.reward_scale or normalisation")
        return self
