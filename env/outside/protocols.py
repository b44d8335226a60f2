"""PettingZoo's two interfaces and RLlib's, as one stream of events."""

from collections.abc import Collection, Hashable, Mapping
from typing import Any, NamedTuple

from gymnasium import spaces
from pettingzoo import ParallelEnv

from lio.errors import InputError

ALL = "__all__"
ByAgent = Mapping[Hashable, Any]


class Event(NamedTuple):
    """What a reset or a step brought."""

    observations: ByAgent
    acting: Collection[Hashable]  # next
    infos: ByAgent
    rewards: ByAgent
    left: Mapping[Hashable, bool]  # True for a true end
    over: bool

    def info(self, agent: Hashable, key: str) -> Any:
        info = self.infos.get(agent)
        return info.get(key) if isinstance(info, Mapping) else None


class Simultaneous:
    """Dicts by agent in and out. Whoever gets an observation acts."""

    def __init__(self, env: Any) -> None:
        self.env = env
        self.present: dict[Hashable, None] = {}

    def reset(self, seed: int) -> Event:
        observations, infos = _dicts(self.env.reset(seed=seed), "reset", "observations, infos")
        self.present = {}
        return self._event(observations, {}, {}, {ALL: False}, infos)

    def step(self, actions: ByAgent) -> Event:
        names = "observations, rewards, terminated, truncated, infos"
        return self._event(*_dicts(self.env.step(actions), "step", names))

    def last_looks(self) -> ByAgent:
        """Fresher observations, for an episode that is cut short."""
        return {}

    def _event(
        self, seen: ByAgent, rewards: ByAgent, terminated: Any, truncated: Any, infos: ByAgent
    ) -> Event:
        left = {agent: False for agent, done in truncated.items() if done}
        left |= {agent: True for agent, done in terminated.items() if done}
        acting = [agent for agent in seen if agent not in left]
        if isinstance(self.env, ParallelEnv):  # its observations may have other keys too
            listed = set(self.env.agents)
            left = {agent: False for agent in self.present if agent not in listed} | left
            acting = [agent for agent in acting if agent in listed]
        self.present = dict.fromkeys(a for a in [*self.present, *acting] if a not in left)
        if over := ALL in left or self._nobody_is_left(ALL in terminated or ALL in truncated):
            true_end = left.pop(ALL, False)
            left, acting = dict.fromkeys(self.present, true_end) | left, []
        seen = {agent: x for agent, x in seen.items() if agent in self.present or agent in left}
        return Event(seen, acting, infos, rewards, left, over)

    def _nobody_is_left(self, has_all_flag: bool) -> bool:
        """A game that reports `__all__` may stand empty until its next agent joins."""
        if isinstance(self.env, ParallelEnv):
            return not self.env.agents
        return not (self.present or has_all_flag)


def _dicts(result: Any, function: str, names: str) -> Any:
    expected = f"{function} must return ({names}), each a dict by agent"
    if not isinstance(result, tuple | list) or len(result) != len(names.split(",")):
        size = f" of {len(result)}" if isinstance(result, tuple | list) else ""
        raise InputError(f"{expected}, not a {type(result).__name__}{size}")
    for part in result:
        if not isinstance(part, Mapping):
            raise InputError(f"{expected}, but one is a {type(part).__name__}")
    return result


class TurnBased:
    """PettingZoo's AEC interface. An agent observes when it arrives, acts and leaves."""

    def __init__(self, env: Any) -> None:
        self.env = env
        self.known: set[Hashable] = set()

    def reset(self, seed: int) -> Event:
        self.env.reset(seed=seed)
        self.known = set()
        return self._event({})

    def step(self, actions: ByAgent) -> Event:
        (action,) = actions.values()
        self.env.step(action)
        return self._event(dict(self.env.rewards))

    def last_looks(self) -> ByAgent:
        return {agent: self.env.observe(agent) for agent in self.known}

    def _event(self, rewards: ByAgent) -> Event:
        env, seen, left, infos = self.env, {}, {}, dict(self.env.infos)
        for _ in range(len(env.agents) + 1):  # an agent that is done takes one empty turn
            for agent in env.agents:
                if agent not in left and (env.terminations[agent] or env.truncations[agent]):
                    left[agent], seen[agent] = bool(env.terminations[agent]), env.observe(agent)
            if not env.agents or env.agent_selection not in left:
                break
            env.step(None)
        else:
            raise InputError(f"{env.agent_selection!r} is done, but step(None) does not remove it")
        staying = [agent for agent in env.agents if agent not in left]
        acting = [env.agent_selection] if staying else []
        seen |= {a: env.observe(a) for a in staying if a in acting or a not in self.known}
        left = dict.fromkeys(self.known - set(staying), False) | left
        self.known = set(staying)
        return Event(seen, acting, infos | dict(env.infos), rewards, left, not staying)


def protocol_of(env: Any) -> Simultaneous | TurnBased:
    return TurnBased(env) if hasattr(env, "agent_iter") else Simultaneous(env)


def agents_of(env: Any) -> list[Hashable]:
    """Those that the environment declares, or else those that begin an episode."""
    for name in ("possible_agents", "observation_spaces", "_agent_ids"):
        if agents := getattr(env, name, None):
            return sorted(agents, key=str) if isinstance(agents, set) else list(agents)
    first = protocol_of(env).reset(0).observations
    return list(dict.fromkeys([*(getattr(env, "agents", None) or ()), *first]))


def space_of(env: Any, kind: str, agent: Any, known: Collection[Hashable]) -> Any:
    """`kind` is observation or action, and `known` are some of the agents."""
    space = getattr(env, f"{kind}_space", None)
    if callable(space):
        return space(agent)
    for by_agent in (getattr(env, f"{kind}_spaces", None), space):
        if isinstance(by_agent, Mapping | spaces.Dict) and agent in by_agent.keys():  # noqa: SIM118
            return by_agent[agent]
    if isinstance(space, spaces.Dict) and not set(space.keys()).isdisjoint(known):
        space = None  # it is by agent, and lacks this one
    if space is None and hasattr(env, f"get_{kind}_space"):
        space = getattr(env, f"get_{kind}_space")(agent)
    if space is None:
        raise InputError(f"it has no {kind} space for {agent!r}; give it `{kind}_spaces`, a dict")
    return space
