"""The keys of the `alg` section that many methods share. A method's own stand beside it."""

import inspect
import math
import os
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self

import numpy as np
from pydantic import Field, TypeAdapter, field_validator, model_serializer, model_validator

from lio.alg.learner_defaults import KEYS_OF_LEARNERS, LEARNERS
from lio.env.base_settings import ADDED, Count, Index, Label, Number, Probability, Rate, Settings
from lio.errors import InputError

MAX_EPISODES = 100_000

Layers = Annotated[tuple[Annotated[Count, Field(le=4096)], ...], Field(min_length=1, max_length=16)]
LearnerName = Literal["shared", "policy_gradient", "actor_critic", "ppo", "monte_carlo"]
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
    acts: Annotated[bool, ADDED] = True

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
        if self.learning and not (self.pays and self.acts):
            raise ValueError("`pays` and `acts` are for frozen agents; a learner heeds alg.givers")
        return self


def unless(holds: Any, condition: str, *keys: str) -> dict[str, str]:
    """For `unused`: these keys have an effect only where the condition `holds`."""
    return {} if holds else dict.fromkeys(keys, f"unless {condition}")


class LearningSize(NamedTuple):
    episodes: int  # that an update reads at once, counting each copy
    units: int  # the hidden activations of one agent at one step


class MethodSettings(Settings):
    """The base of every method's settings. Each float reaches `update` as `hyper.NAME`."""

    constants: ClassVar[tuple[str, ...]] = ()  # floats that are read from the settings themselves
    rollouts: ClassVar[int] = 1  # in an iteration
    filled_in: ClassVar[tuple[str, ...]] = ()  # what `completed` sets, and a resumed run keeps
    defaults: ClassVar[dict[str, Any]] = {}  # its values for inherited keys; subclasses add to them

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
    """Divide the rewards that agents learn from by a running measure of their size."""
    reward_memory: Annotated[Probability, ADDED] = 0.98
    """The share of that measure that is remembered from one iteration to the next."""
    normalized_size: Annotated[Rate, Field(gt=0), ADDED] = 1.0
    """The size that a reward of that measure then has."""
    seats: dict[Index, Seat] = Field(default_factory=dict)
    """Trained or scripted agents, by the seat that they take; see [agents.md](agents.md)."""

    @classmethod
    def method_defaults(cls) -> dict[str, Any]:
        each = [vars(kind).get("defaults", {}) for kind in reversed(cls.__mro__)]
        return {key: value for defaults in each for key, value in defaults.items()}

    @classmethod
    def learner_defaults(cls, values: Mapping[str, Any]) -> dict[str, Any]:
        """Return the values that come with the learner which `values` choose."""
        return {}

    @model_validator(mode="before")
    @classmethod
    def _with_defaults(cls, values: Any) -> Any:
        own = cls.method_defaults()
        return own | cls.learner_defaults(own | values) | values

    def episodes(self, max_steps: int) -> int:
        """Return how many episodes a rollout has, in a game with this time limit."""
        return max(self.episodes_per_update, math.ceil((self.batch_steps or 0) / max_steps))

    def floats(self) -> dict[str, float]:
        fields = type(self).model_fields
        return {k: x for k, x in self if isinstance(x, float) or fields[k].annotation is float}

    def per_replica(self) -> set[str]:
        """The floats in which the replicas of one compiled program can differ."""
        return self.floats().keys() - {*self.constants, "normalized_size"}

    def unused(self) -> dict[str, str]:
        """Return the keys that have no effect under these settings, each with the reason."""
        return unless(
            self.normalize_rewards, "rewards are normalised", "reward_memory", "normalized_size"
        ) | unless(self.epsilon_start != self.epsilon_end, "ε changes", "epsilon_iterations")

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

    def unused(self) -> dict[str, str]:
        return super().unused() | unless(self.memory, "alg.memory is set", "memory_units")

    @model_validator(mode="after")
    def _only_a_cell_is_fed(self) -> Self:
        if (self.sees_previous_action or self.sees_previous_reward) and not self.memory:
            raise ValueError("the previous action and reward go to a cell; set alg.memory=gru")
        return self


class LearnerSettings(NetworkSettings):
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
    """With `ppo`: how far the probability ratio may move from 1 before it is clipped."""
    gae_lambda: Annotated[Probability, ADDED] = 0.95
    """With `ppo`: λ of the generalised advantage estimate."""
    max_grad_norm: Annotated[Rate, Field(gt=0), ADDED] = 0.5
    """With `ppo` or `monte_carlo`: the norm to which each network's gradient is clipped."""
    standardize_advantages: Annotated[bool, ADDED] = False
    """With those two: subtract the batch's mean advantage, and divide by the standard deviation."""
    deviation_floor: Annotated[Rate, ADDED] = 1e-8
    """What is added to that standard deviation."""
    minibatches: Annotated[Count, Field(le=100), ADDED] = 2
    """With `shared`: the parts of a batch, each of which gets an Adam step in an epoch."""
    rare_below: Annotated[Probability, Field(gt=0), ADDED] = 0.002
    """With `shared`: the probability below which a barrier pushes an action back up."""
    barrier_weight: Annotated[Rate, ADDED] = 0.03
    """With `shared`: the weight of that barrier."""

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
        return np.array([[j != i and j in paid.get(i, ()) for j in agents] for i in agents])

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
