"""The rooms' settings. Imports no TensorFlow."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from lio.env.base_settings import Count
from lio.env.settings import MAX_AGENTS, GameSettings, Steps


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
