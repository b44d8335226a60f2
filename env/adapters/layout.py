"""What is fixed about an outside game: its seats, and the spaces of each."""

import re
import warnings
from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from lio.env.adapters.protocols import TurnBased, agents_of, part_of, protocol_of, space_of
from lio.env.adapters.spaces import Actions, Observations, feature_names
from lio.env.game import GameSpec
from lio.env.settings import MAX_AGENTS, KeywordSettings
from lio.errors import InputError

USUAL_CAP: int = KeywordSettings.model_fields["max_steps"].default


class Layout:
    def __init__(self, env: Any, settings: KeywordSettings) -> None:
        self.max_steps, self.reuses_seats = settings.max_steps, settings.max_agents is not None
        agents = agents_of(env)
        if not agents:
            raise InputError("it names no agents; give it `possible_agents`, a list")
        if not self.reuses_seats and len(agents) > MAX_AGENTS:
            raise InputError(
                f"it has {len(agents):,} possible agents, and the limit is {MAX_AGENTS}; "
                "set env.max_agents to the most that are present at once"
            )
        names = _names(agents)
        self.agents: list[Hashable] = _ordered(names, settings.agent_order or ())
        agents, self.log_infos = self.agents, settings.log_infos
        self.columns = [re.sub(r"\W|^(?=\d)", "_", key) for key in self.log_infos]
        kinds = [self._spaces(env, agent) for agent in agents]
        if settings.max_agents:  # the seats are dealt in turn to each kind of agent
            distinct = list({repr(kind): kind for kind in kinds}.values())
            self.kinds = [distinct[seat % len(distinct)] for seat in range(settings.max_agents)]
            self.names = [f"seat_{seat}" for seat in range(settings.max_agents)]
        else:
            self.kinds, self.names = kinds, [names[agent] for agent in agents]
        owners = [
            agents[kinds.index(kind) if self.reuses_seats else seat]
            for seat, kind in enumerate(self.kinds)
        ]
        self.agent_order = list(dict.fromkeys(names[agent] for agent in owners))
        each_seat = list(zip(map(repr, owners), self.kinds, strict=True))
        self.observations = [Observations(k[0], f"the observation of {a}") for a, k in each_seat]
        self.actions = [Actions(k[1], f"the action of {a}") for a, k in each_seat]
        if len({len(each.shape) for each in self.observations}) > 1:  # one model serves all seats
            for each in self.observations:
                each.shape = (int(np.prod(each.shape)),)
        shapes = [each.shape for each in self.observations]
        self.observation_shape = tuple(map(max, zip(*shapes, strict=True)))
        self.n_actions = max(each.size for each in self.actions)
        self.continuous = any(each.continuous for each in self.actions)

        named = settings.action_names or part_of(env, "action_names") or ()
        self.action_names = self._action_names(named, is_strict=bool(settings.action_names))
        self.observation_names = part_of(env, "observation_names") or {
            name: feature_names(each.space)
            for name, each in zip(self.names, self.observations, strict=True)
            if len(each.shape) == 1
        }

        self.state_space = part_of(env, "state_space") if callable(part_of(env, "state")) else None
        self.takes_turns = isinstance(protocol_of(env), TurnBased)
        self.observes_incentives = callable(part_of(env, "set_incentives"))

    def spec(self, settings: KeywordSettings, **rest: Any) -> GameSpec:
        return GameSpec(
            observation_shapes=[each.shape for each in self.observations],
            n_actions=[each.size for each in self.actions],
            continuous=[each.continuous for each in self.actions],
            agent_names=self.names,
            action_names=self.action_names,
            observation_names=self.observation_names,
            reset_noise=2,
            success_above=settings.success_above,
            own_terms=True,
            agent_order=self.agent_order,
            **rest,
        )

    @cached_property
    def whole(self) -> Observations | None:
        """It is checked at first use, because few methods read the state."""
        return None if self.state_space is None else Observations(self.state_space, "state_space")

    def fitting(self, env: Any, agent: Hashable) -> list[int]:
        """The seats that `agent` could take."""
        if not self.reuses_seats:
            if agent not in self.agents:
                raise InputError(
                    f"{agent!r} is not among its agents {self.agents}; list it in "
                    "`possible_agents`, or set env.max_agents so that newcomers take free seats"
                )
            return [self.agents.index(agent)]
        try:
            own = self._spaces(env, agent)
        except (InputError, KeyError):  # a newcomer that was never declared is like the first
            own = self.kinds[0]
        if own not in self.kinds:
            raise InputError(
                f"{agent!r} joined, and no seat has its spaces {own}; list such an agent in "
                "`possible_agents`, and let env.max_agents cover every kind"
            )
        return [seat for seat, kind in enumerate(self.kinds) if kind == own]

    def _action_names(self, named: Any, is_strict: bool) -> dict[str, list[str]]:
        """A game's own attribute may mean something else, so one that does not fit is left out."""
        sizes = {name: each.size for name, each in zip(self.names, self.actions, strict=True)}
        by_agent = named if isinstance(named, Mapping) else dict.fromkeys(sizes, named)
        fitting = {}
        for agent, names in by_agent.items():
            if isinstance(names, list | tuple) and len(names) == sizes.get(str(agent)):
                fitting[str(agent)] = list(map(str, names))
            elif is_strict:
                raise InputError(
                    f"env.action_names has {len(names)} names for {agent!r}, "
                    f"but the agents' numbers of actions are {sizes}"
                )
        return fitting

    def _spaces(self, env: Any, agent: Hashable) -> tuple[Any, Any]:
        known = self.agents[:MAX_AGENTS]
        return space_of(env, "observation", agent, known), space_of(env, "action", agent, known)


def warn_of_cut(max_steps: int) -> None:
    message = f"an episode was cut short at env.max_steps={max_steps}"
    warnings.warn(f"{message}; raise that to let episodes end", stacklevel=1)


def _names(agents: list[Hashable]) -> dict[Hashable, str]:
    spelling = str if len(set(map(str, agents))) == len(agents) else repr  # as for 1 and "1"
    return {agent: spelling(agent) for agent in agents}


def _ordered(names: dict[Hashable, str], first: Sequence[str]) -> list[Hashable]:
    """Return the agents that are named in `first` in that order, and then the rest."""
    agents = {name: agent for agent, name in names.items()}
    for name in first:
        if name not in agents:
            raise InputError(
                f"env.agent_order has {name!r}, but its agents are {list(agents)[:20]}"
            )
    return [agents[name] for name in dict.fromkeys([*first, *agents])]
