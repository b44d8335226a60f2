"""The `env` section: settings of the built-in games. Imports no TensorFlow."""

from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, field_validator, model_validator

from lio.env import maps
from lio.env.base_settings import ADDED, Count, Label, Number, Probability, Rate, Settings

MAX_AGENTS = 100
MAX_GRID_AGENTS = 10
MAX_STEPS = 10_000
MAX_OUTCOMES = 4096
# Two games that differ only in these settings have the same rules.
NOT_RULES = ("success_above", "reward_drift", "drift_iterations", "log_infos", "action_names")

Steps = Annotated[Count, Field(le=MAX_STEPS)]


class GameSettings(Settings):
    """The base of every game's settings."""

    name: str = "escape_room"
    """A built-in game. With `factory`, only a label."""
    factory: str | None = None
    """`module:name` of your own game."""
    reward_drift: Annotated[Literal["linear", "decay", "steps", "damped_cosine"] | None, ADDED] = (
        None
    )
    """A factor that changes over the run, on the rewards that agents learn from."""
    drift_iterations: Annotated[Count | None, ADDED] = None
    """The iterations that the drift takes. Unset: as many as the run has when it first starts."""


class KeywordSettings(GameSettings):
    """For a factory that declares no `Settings` class."""

    kwargs: dict[str, Any] = Field(default_factory=dict)
    """Keyword arguments for the factory."""
    max_steps: Steps = 100
    """The cap on an episode's steps, or turns. Unless it is given, a JAX game keeps its own."""
    max_agents: Annotated[Count, Field(le=MAX_AGENTS)] | None = None
    """For a game in Python: this many seats, which joining agents reuse. Unset: one per agent."""
    success_above: Number | None = None
    """For an outside game: the collective return above which a seed succeeds."""
    log_infos: Annotated[tuple[str, ...], Field(max_length=64), ADDED] = ()
    """For an outside game: keys of its infos, to be summed over an episode and logged."""
    action_names: Annotated[tuple[Label, ...] | dict[Label, tuple[Label, ...]], ADDED] = ()
    """For an outside game: a list, or lists by agent. Unset: the game's own `action_names`."""
    agent_order: Annotated[tuple[Label, ...] | None, ADDED] = None
    """For an outside game: its agents' names by seat. Unset: its own order, which is saved."""


class EscapeRoomSettings(GameSettings):
    n_agents: Annotated[Count, Field(ge=2, le=MAX_AGENTS)] = 2
    """N, the number of agents."""
    min_at_lever: Count = 1
    """M, how many must pull the lever to open the door. Less than N."""
    max_steps: Steps = 5
    """The time limit."""
    random_start: bool = False
    """Begin at uniformly random positions, not at `start`."""

    @model_validator(mode="after")
    def _someone_can_leave(self) -> Self:
        if self.min_at_lever >= self.n_agents:
            raise ValueError(
                f"env.min_at_lever ({self.min_at_lever}) must be less than env.n_agents "
                f"({self.n_agents}), or nobody is left to take the door"
            )
        return self


class AsymmetricRoomSettings(GameSettings):
    max_steps: Steps = 5
    """The time limit."""


class MatrixGameSettings(GameSettings):
    payoffs: list[Any] = Field(default=[[[-1, -1], [-3, 0]], [[0, -3], [-2, -2]]])
    """`payoffs[a0][a1]...` lists each agent's reward when agent 0 plays a0, agent 1 a1, etc."""
    max_steps: Steps = 5
    """How many rounds make an episode."""
    success_above: Number | None = None
    """The collective return above which a seed succeeds. Unset: the top 5% of its range."""

    @field_validator("payoffs")
    @classmethod
    def _is_a_table(cls, payoffs: list[Any]) -> list[Any]:
        sizes: list[int] = []
        level: list[Any] = [payoffs]
        while level and all(isinstance(entry, list) for entry in level):
            lengths = sorted({len(entry) for entry in level})
            if len(lengths) > 1:
                raise ValueError(f"is ragged: lists at depth {len(sizes)} have lengths {lengths}")
            if len(level) > MAX_OUTCOMES or max(lengths[0], len(sizes)) > MAX_OUTCOMES:
                raise ValueError(f"has more than {MAX_OUTCOMES} outcomes")
            sizes += lengths
            level = [inner for entry in level for inner in entry]
        if not all(type(entry) in (int, float) and abs(entry) < 1e30 for entry in level):
            raise ValueError("must hold finite numbers, all at the same depth")
        if len(sizes) < 3 or sizes[-1] != len(sizes) - 1:
            raise ValueError(
                "needs one level of lists per agent (at least two), then one reward per agent, "
                "as in [[[-1, -1], [-3, 0]], [[0, -3], [-2, -2]]]"
            )
        return payoffs


class GridWorldSettings(GameSettings):
    symbols: ClassVar[str] = maps.WALL + maps.FLOOR + maps.SPAWN  # that a map may hold

    map: tuple[str, ...]
    """The board, as a block of text or a list of rows."""
    n_agents: Annotated[Count, Field(ge=2, le=MAX_GRID_AGENTS)] = 2
    """The number of agents."""
    max_steps: Steps = 50
    """The time limit."""
    view_radius: Annotated[Count, Field(le=32)] = 4
    """An agent sees this many cells in each direction."""
    rotation: bool = False
    """Add the two turning actions."""
    shuffle_spawn: bool = False
    """Start on random spawn points, not on the last ones in reading order."""
    random_facing: bool = False
    """Start facing a random way, not up."""
    success_above: Number | None = None
    """The collective return above which a seed succeeds."""

    @field_validator("map", mode="before")
    @classmethod
    def _parsed(cls, drawing: Any) -> tuple[str, ...]:
        return maps.parse(drawing, cls.symbols)

    @model_validator(mode="after")
    def _playable(self) -> Self:
        if (points := self.count(maps.SPAWN)) < self.n_agents:
            raise ValueError(
                f"env.map has {points} spawn points ({maps.SPAWN}) for {self.n_agents} agents"
            )
        return self

    def count(self, symbols: str) -> int:
        return sum(symbol in symbols for row in self.map for symbol in row)


class OrchardSettings(GridWorldSettings):
    symbols: ClassVar[str] = GridWorldSettings.symbols + maps.ORCHARD + maps.APPLE

    @model_validator(mode="after")
    def _has_an_orchard(self) -> Self:
        if not self.count(maps.ORCHARD + maps.APPLE):
            raise ValueError(f"env.map has no orchard ({maps.ORCHARD} or {maps.APPLE})")
        return self


class CleanupSettings(OrchardSettings):
    symbols: ClassVar[str] = OrchardSettings.symbols + maps.RIVER + maps.WASTE

    map: tuple[str, ...] = maps.CLEANUP_7X7
    """The board, as a block of text or a list of rows."""
    apple_probability: Probability = 0.5
    """The chance per step that an empty orchard cell grows an apple, when the river is clean."""
    waste_probability: Probability = 0.5
    """With n clean river cells, one gets waste with chance 1 − (1 − this)ⁿ."""
    depletion_threshold: Probability = 0.6
    """The share of the river under waste at which nothing spawns."""
    restoration_threshold: Probability = 0.0
    """The share up to which apples grow at the full rate."""
    beam_width: Literal[1, 3] = 3
    """How many rays a cleaning beam has."""
    firing_penalty: Rate = 0.0
    """What an agent loses by firing."""
    seen_action: Literal["fired", "whole"] = "fired"
    """What a giver sees of another agent's action."""

    @model_validator(mode="after")
    def _can_be_cleaned(self) -> Self:
        if not self.count(maps.RIVER + maps.WASTE):
            raise ValueError(f"env.map has no river ({maps.RIVER} or {maps.WASTE})")
        if self.depletion_threshold <= self.restoration_threshold:
            raise ValueError(
                f"env.depletion_threshold ({self.depletion_threshold}) must be above "
                f"env.restoration_threshold ({self.restoration_threshold})"
            )
        return self


class HarvestSettings(OrchardSettings):
    regrowth: Annotated[tuple[Probability, ...], Field(min_length=1, max_length=13)] = (
        *(0.0, 0.01, 0.01, 0.05, 0.05, 0.1),
    )
    """An apple's chance to regrow with 0, 1, 2, ... apples within two cells. The last repeats."""
