"""The grid games' settings, with their authors' defaults. Imports no TensorFlow."""

from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, field_validator, model_validator

from lio.env.base_settings import Count, Number, Probability, Rate, Settings
from lio.env.grid import maps
from lio.env.settings import MAX_AGENTS, GameSettings, Steps

MAX_GRID_AGENTS = 10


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


class CoinSettings(GameSettings):
    n_agents: Annotated[Count, Field(ge=2, le=MAX_GRID_AGENTS)] = 2
    """The number of agents."""
    size: Annotated[Count, Field(le=maps.MAX_SIDE)] = 3
    """The side of the square grid."""
    max_steps: Steps = 150
    """The time limit."""

    @model_validator(mode="after")
    def _everything_has_a_cell(self) -> Self:
        if self.size**2 <= self.n_agents:
            raise ValueError(
                f"env.size={self.size} has no room for {self.n_agents} agents and a coin"
            )
        return self


class PolaCoinSettings(CoinSettings):
    n_agents: Literal[2] = 2
    max_steps: Steps = 50


class TagHarvestSettings(GameSettings):
    map: tuple[str, ...] = maps.TAG_HARVEST
    """The floor and the first apples, as a list of rows."""
    n_agents: Annotated[Count, Field(ge=2, le=MAX_AGENTS)] = 6
    """The number of agents."""
    max_steps: Steps = 250
    """The time limit."""

    @field_validator("map", mode="before")
    @classmethod
    def _parsed(cls, drawing: Any) -> tuple[str, ...]:
        return maps.parse(drawing, maps.FLOOR + maps.APPLE)

    @model_validator(mode="after")
    def _everyone_has_a_cell(self) -> Self:
        if (free := "".join(self.map).count(maps.FLOOR)) < self.n_agents:
            raise ValueError(f"env.map has {free} cells without apples for {self.n_agents} agents")
        return self


class _SSDDefaults(Settings):
    n_agents: Annotated[Count, Field(ge=2, le=MAX_GRID_AGENTS)] = 5
    max_steps: Steps = 1000
    view_radius: Annotated[Count, Field(le=32)] = 7
    rotation: bool = True
    shuffle_spawn: bool = True
    random_facing: bool = True


class SSDCleanupSettings(_SSDDefaults, CleanupSettings):
    symbols: ClassVar[str] = CleanupSettings.symbols + maps.STREAM

    map: tuple[str, ...] = maps.SSD_CLEANUP
    apple_probability: Probability = 0.05
    depletion_threshold: Probability = 0.4
    seen_action: Literal["fired", "whole"] = "whole"


class SSDHarvestSettings(_SSDDefaults, HarvestSettings):
    map: tuple[str, ...] = maps.SSD_HARVEST
    regrowth: Annotated[tuple[Probability, ...], Field(min_length=1, max_length=9)] = (
        *(0.0, 0.005, 0.02, 0.05),
    )
