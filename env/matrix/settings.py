"""The matrix games' settings. Imports no TensorFlow."""

from typing import Any, Self

from pydantic import Field, field_validator, model_validator

from lio.env.base_settings import Number
from lio.env.settings import GameSettings, Steps

MAX_OUTCOMES = 4096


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


class DilemmaSettings(MatrixGameSettings):
    max_steps: Steps = 150

    @model_validator(mode="after")
    def _has_two_players(self) -> Self:
        if isinstance(self.payoffs[0][0][0], list):
            raise ValueError("env.payoffs must be for two players; env.name=matrix takes more")
        return self
