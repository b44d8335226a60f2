"""The keys of the `alg` section that say who may pay whom, and how much."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, TypeAdapter, field_validator

from lio.alg.learners.settings import LearnerSettings
from lio.env.base_settings import ADDED, Index, Number, Rate
from lio.errors import InputError

Graph = dict[Index, tuple[Index, ...]]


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
