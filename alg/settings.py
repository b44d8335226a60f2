"""The keys of the `alg` section that many methods share. A method's own stand beside it."""

import math
import os
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self

from pydantic import Field, field_validator, model_validator

from lio.env.base_settings import Count, Index, Label, Probability, Rate, Settings

SHORT_EPISODE = 100  # steps; up to here, agents look to the episode's end

Layers = Annotated[tuple[Annotated[Count, Field(le=4096)], ...], Field(min_length=1, max_length=16)]
Episodes = Annotated[Count, Field(le=100_000)]
Iterations = Annotated[Rate, Field(ge=1)]
Filters = Annotated[Index, Field(le=64)]
Activation = Literal["relu", "elu"]
WeightInit = Literal["glorot", "small_output", "fan_in"]


class Seat(Settings):
    """Who sits in a seat in place of a fresh learner."""

    runs: tuple[str, ...] = ()
    seeds: tuple[Index, ...] | None = None
    iteration: Index | None = None
    scripts: tuple[str, ...] = ()
    draw: Literal["episode", "seed"] = "episode"
    learning: bool = False
    pays: bool = True
    acts: bool = True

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
        if self.learning and not (self.pays and self.acts):
            raise ValueError("`pays` and `acts` are for frozen agents; a learner heeds alg.givers")
        return self


def unless(holds: Any, condition: str, *keys: str) -> dict[str, str]:
    """For `unused`: these keys have an effect only where the condition `holds`."""
    return {} if holds else dict.fromkeys(keys, f"unless {condition}")


def discount_for(max_steps: int) -> float:
    """Return a γ under which a short episode's last reward counts for about 0.9.

    Some impatience helps agents to drop a needless cost, by putting it off. For longer episodes γ
    falls towards 0.97, because a batch holds few of them, and their sums are too noisy.
    """
    if max_steps <= SHORT_EPISODE:
        return 1 - 0.1 / max_steps
    return 0.97 + 0.029 * SHORT_EPISODE / max_steps


class LearningSize(NamedTuple):
    episodes: int  # that an update reads at once, counting each copy
    units: int  # the hidden activations of one agent at one step
    tables: int = 0  # the arrays with a number for each giver, recipient, step and action


class MethodSettings(Settings):
    """The base of every method's settings. Each float reaches `update` as `hyper.NAME`."""

    constants: ClassVar[tuple[str, ...]] = ()  # floats that are read from the settings themselves
    rollouts: ClassVar[int] = 1  # in an iteration
    filled_in: ClassVar[tuple[str, ...]] = ()  # what `completed` sets, and a resumed run keeps
    brought: ClassVar[set[str] | None] = None  # the keys whose values its learner brings

    name: str = "lio"
    """A built-in method. With `factory`, only a label."""
    factory: str | None = None
    """`module:name` of your own method."""
    episodes_per_update: Episodes = 1
    """Episodes in each rollout. Policy losses sum over them."""
    batch_steps: Episodes | None = None
    """If set, a rollout has more episodes where it needs them to be this many steps long."""
    epsilon_start: Probability = 0.5
    """ε, the share of uniformly random actions, at the first iteration."""
    epsilon_end: Probability = 0.1
    """ε after `epsilon_iterations`."""
    epsilon_iterations: Iterations = 1000.0
    """The iterations over which ε moves linearly from start to end."""
    reward_scale: Rate = 1.0
    """A factor on the game's rewards, as they are learned from. Evaluations leave it out."""
    normalize_observations: bool = False
    """Standardise each agent's observations by a running mean and deviation."""
    normalize_rewards: bool = False
    """Divide the rewards that agents learn from by a running measure of their size."""
    reward_memory: Probability = 0.98
    """The share of that measure that is remembered from one iteration to the next."""
    normalized_size: Annotated[Rate, Field(gt=0)] = 1.0
    """The size that a reward of that measure then has."""
    seats: dict[Index, Seat] = Field(default_factory=dict)
    """Trained or scripted agents, by the seat that they take; see [agents.md](agents.md)."""

    @classmethod
    def with_learner(cls, learner: Any = None) -> Any:
        """Return the class that also has this learner's keys, if the method has a learner."""
        return cls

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

    def for_game(self, max_steps: int) -> Self:
        """Fill in whatever follows from the game's time limit."""
        return self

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
    gamma: Probability | None = 0.99
    """γ, the discount. Unset, it follows the game's time limit; see `discount_for`."""
    policy_layers: Layers = (64, 32)
    """Hidden widths of the policy and the critic."""
    hidden_activation: Activation = "relu"
    """The activation of every hidden layer."""
    weight_init: WeightInit = "glorot"
    """Dense layers start from Glorot's kernels and zero biases. `small_output` divides the last
    kernel by 10 and draws the hidden biases from ±1/√inputs. `fan_in` draws everything so."""
    conv_filters: Filters = 6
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
        size = super().learning_size(n_agents, max_steps)
        return size._replace(units=size.units + 16 * self.memory_units * bool(self.memory))

    def unused(self) -> dict[str, str]:
        return super().unused() | unless(self.memory, "alg.memory is set", "memory_units")

    def for_game(self, max_steps: int) -> Self:
        if vars(self)["gamma"] is not None:  # a sweep that varies γ refuses `self.gamma`
            return self
        return self.model_copy(update={"gamma": discount_for(max_steps)})

    @model_validator(mode="after")
    def _only_a_cell_is_fed(self) -> Self:
        if (self.sees_previous_action or self.sees_previous_reward) and not self.memory:
            raise ValueError("the previous action and reward go to a cell; set alg.memory=gru")
        return self
