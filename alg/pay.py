"""Who may pay whom: the settings that say so, and what follows from them at each step."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
import tensorflow as tf
from pydantic import Field, TypeAdapter, field_validator

from lio.alg.core.trajectory import Steps, present
from lio.alg.learners.settings import LearningSettings
from lio.env.base_settings import Agent, Number, Rate
from lio.env.game import GameSpec
from lio.errors import InputError

Graph = dict[Agent, tuple[Agent, ...]]
Fine = Annotated[Number, Field(le=0)]


class Reach(NamedTuple):
    """Results are `[replica, giver, recipient, episode, step]`, 1 or 0."""

    graph: np.ndarray  # [giver, recipient], bool
    neighbours_only: bool = False

    @property
    def givers(self) -> np.ndarray:
        """`[agent]`, bool: who may pay anyone."""
        return np.asarray(self.graph.any(axis=1))

    def payable(self, steps: Steps) -> tf.Tensor:
        """Return where a giver is present, and may pay a recipient that acted."""
        payable = self._allowed(steps) * steps.acted[:, None]
        return payable * steps.present[:, :, None] if tf.is_tensor(steps.present) else payable

    def partners(self, steps: Steps) -> tf.Tensor:
        """Return where two agents both acted, and each may pay the other."""
        payable = self.payable(steps)
        return payable * tf.transpose(payable, [0, 2, 1, 3, 4])

    def linked(self, steps: Steps) -> tf.Tensor:
        """Return where a giver may pay a recipient and both are present, acting or not."""
        return self._allowed(steps) * present(steps)[:, :, None] * present(steps)[:, None]

    def _allowed(self, steps: Steps) -> tf.Tensor:
        allowed = tf.constant(self.graph[:, :, None, None], steps.acted.dtype)
        if self.neighbours_only and tf.is_tensor(steps.neighbours):
            return allowed * tf.transpose(steps.neighbours, [0, 1, 4, 2, 3])
        return allowed


class GraphSettings(LearningSettings):
    may_pay: Graph | Literal["neighbours"] | None = None
    """Each giver's recipients, as in `{0: [1, 2], 1: [0]}`, or `neighbours`. Unset: all others."""

    def reach(self, spec: GameSpec) -> Reach:
        if spec.n_agents < 2:
            raise InputError("giving needs a game with at least two agents")
        if not isinstance(self.may_pay, dict):
            return Reach(~np.eye(spec.n_agents, dtype=bool), self.may_pay == "neighbours")
        graph = np.zeros((spec.n_agents, spec.n_agents), bool)
        for giver, recipients in self.may_pay.items():
            graph |= _among("may_pay", [giver], spec)[:, None] & _among("may_pay", recipients, spec)
        for agent in np.flatnonzero(graph.diagonal()):
            raise InputError(f"alg.may_pay lets {spec.names[agent]} pay itself")
        return Reach(graph)

    @field_validator("may_pay", mode="before")
    @classmethod
    def _is_by_giver(cls, graph: Any) -> Any:
        if graph in (None, "neighbours", "neighbors"):
            return graph and "neighbours"
        if not isinstance(graph, Mapping):
            raise ValueError(
                "should list each giver's recipients, as in {0: [1, 2], 1: [0]}, or be neighbours"
            )
        return TypeAdapter(Graph).validate_python(graph)  # alone, so that a mistake gets one line


class PaySettings(GraphSettings):
    givers: tuple[Agent, ...] | None = None
    """The agents that may give; the rest are plain learners. Unset: all. `[]`: nobody."""

    def reach(self, spec: GameSpec) -> Reach:
        graph, neighbours_only = super().reach(spec)
        gives = True if self.givers is None else _among("givers", self.givers, spec)[:, None]
        return Reach(graph & gives, neighbours_only)


class GiverSettings(PaySettings):
    max_incentive: Rate = 2.0
    """R, the most that a giver can pay one recipient in one step."""


def _among(key: str, agents: Sequence[int | str], spec: GameSpec) -> np.ndarray:
    """Return `[agent]`, bool, from the agents' numbers or names."""
    seats: dict[int | str, int] = {x: k for k, name in enumerate(spec.names) for x in (k, name)}
    for agent in set(agents) - seats.keys():
        raise InputError(
            f"alg.{key} names agent {agent!r}, but the game's agents are "
            f"0 to {spec.n_agents - 1}, or {', '.join(spec.names)}"
        )
    return np.isin(range(spec.n_agents), [seats[agent] for agent in agents])
