"""Settings of the field's standard games, with their authors' defaults. Imports no TensorFlow."""

from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, field_validator, model_validator

from lio.env import field_maps, maps
from lio.env.base_settings import Count, Probability, Settings
from lio.env.settings import (
    MAX_AGENTS,
    MAX_GRID_AGENTS,
    CleanupSettings,
    GameSettings,
    HarvestSettings,
    MatrixGameSettings,
    Steps,
)


class DilemmaSettings(MatrixGameSettings):
    max_steps: Steps = 150

    @model_validator(mode="after")
    def _has_two_players(self) -> Self:
        if isinstance(self.payoffs[0][0][0], list):
            raise ValueError("env.payoffs must be for two players; env.name=matrix takes more")
        return self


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
    map: tuple[str, ...] = field_maps.TAG_HARVEST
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

    map: tuple[str, ...] = field_maps.SSD_CLEANUP
    apple_probability: Probability = 0.05
    depletion_threshold: Probability = 0.4
    seen_action: Literal["fired", "whole"] = "whole"


class SSDHarvestSettings(_SSDDefaults, HarvestSettings):
    map: tuple[str, ...] = field_maps.SSD_HARVEST
    regrowth: Annotated[tuple[Probability, ...], Field(min_length=1, max_length=9)] = (
        *(0.0, 0.005, 0.02, 0.05),
    )
