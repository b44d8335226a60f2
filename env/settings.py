"""The keys of the `env` section that all games have, and those of a user's factory."""

from typing import Annotated, Any, Literal

from pydantic import Field

from lio.env.base_settings import Count, Label, Number, Settings

MAX_AGENTS = 100
MAX_STEPS = 10_000
# Two games that differ only in these settings have the same rules.
NOT_RULES = ("success_above", "reward_drift", "drift_iterations", "log_infos", "action_names")

Steps = Annotated[Count, Field(le=MAX_STEPS)]


class GameSettings(Settings):
    """The base of every game's settings."""

    name: str = "escape_room"
    """A built-in game. With `factory`, only a label."""
    factory: str | None = None
    """`module:name` of your own game."""
    reward_drift: Literal["linear", "decay", "steps", "damped_cosine"] | None = None
    """A factor that changes over the run, on the rewards that agents learn from."""
    drift_iterations: Count | None = None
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
    log_infos: Annotated[tuple[str, ...], Field(max_length=64)] = ()
    """For an outside game: keys of its infos, to be summed over an episode and logged."""
    action_names: tuple[Label, ...] | dict[Label, tuple[Label, ...]] = ()
    """For an outside game: a list, or lists by agent. Unset: the game's own `action_names`."""
    agent_order: tuple[Label, ...] | None = None
    """For an outside game: its agents' names by seat. Unset: its own order, which is saved."""
