"""The `env` section: settings of the built-in games. Imports no TensorFlow."""

from typing import Annotated, Any, Self

from pydantic import Field, field_validator, model_validator

from lio.env.base_settings import Count, Number, Settings

MAX_AGENTS = 100
MAX_STEPS = 10_000
MAX_OUTCOMES = 4096

Steps = Annotated[Count, Field(le=MAX_STEPS)]


class GameSettings(Settings):
    """The base of every game's settings."""

    name: str = "escape_room"
    """A built-in game. With `factory`, only a label."""
    factory: str | None = None
    """`module:name` of your own game."""


class KeywordSettings(GameSettings):
    """For a factory that declares no `Settings` class."""

    kwargs: dict[str, Any] = Field(default_factory=dict)
    """Keyword arguments for the factory."""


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
    """The collective return above which a seed succeeds. Unset: within 5% of the optimum."""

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
