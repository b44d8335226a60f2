"""PettingZoo's two interfaces, RLlib's, and Gymnasium's with tuples, as one stream of events."""

import copy
import inspect
import sys
from collections.abc import Collection, Hashable, Mapping
from typing import Any, NamedTuple

import numpy as np
from gymnasium import Wrapper, spaces
from pettingzoo import ParallelEnv

from lio.env.adapters.spaces import idle_action
from lio.env.adapters.turn_rewards import TurnRewards
from lio.errors import InputError

ALL = "__all__"
ByAgent = Mapping[Hashable, Any]
_MAPPINGS = dict, Mapping  # checking for a dict first saves most of the time
_RESET_RESULTS = "observations", "infos"
_STEP_RESULTS = "observations", "rewards", "terminated", "truncated", "infos"


class Event(NamedTuple):
    """What a reset or a step brought."""

    observations: ByAgent
    acting: Collection[Hashable]  # next
    infos: ByAgent
    rewards: ByAgent
    left: Mapping[Hashable, bool]  # True for a true end
    over: bool
    steady: bool = False  # nobody came or went, and those who acted all act again

    def info(self, agent: Hashable, key: str) -> Any:
        info = self.infos.get(agent)
        return info.get(key) if isinstance(info, _MAPPINGS) else None


class Simultaneous:
    """Dicts by agent in and out. Whoever gets an observation acts."""

    def __init__(self, env: Any) -> None:
        self.env, self.lists_agents = env, isinstance(env, ParallelEnv)
        self.present: dict[Hashable, None] = {}
        self.acting: list[Hashable] = []
        self.done: set[Hashable] = set()  # but still in `env.agents`

    def reset(self, seed: int) -> Event:
        observations, infos = _dicts(self.env.reset(seed=seed), "reset", _RESET_RESULTS)
        self.present, self.done = {}, set()
        return self._event(observations, {}, {}, {ALL: False}, infos)

    def step(self, actions: ByAgent) -> Event:
        return self._after_step(*_dicts(self.env.step(actions), "step", _STEP_RESULTS))

    def last_looks(self) -> ByAgent:
        """Fresher observations, for an episode that is cut short."""
        return {}

    def _after_step(
        self, seen: ByAgent, rewards: ByAgent, terminated: Any, truncated: Any, infos: ByAgent
    ) -> Event:
        """Most steps are steady, and those need none of `_event`'s bookkeeping."""
        acting = self.acting
        if (
            acting
            and list(seen) == acting
            and not (any(terminated.values()) or any(truncated.values()))
            and (not self.lists_agents or list(self.env.agents) == acting)
            and len(self.present) == len(acting)
        ):
            return Event(seen, acting, infos, rewards, {}, False, True)
        return self._event(seen, rewards, terminated, truncated, infos)

    def _event(
        self, seen: ByAgent, rewards: ByAgent, terminated: Any, truncated: Any, infos: ByAgent
    ) -> Event:
        left = {agent: False for agent, done in truncated.items() if done}
        left |= {agent: True for agent, done in terminated.items() if done}
        acting = [agent for agent in seen if agent not in left]
        if self.lists_agents:  # its observations may have other keys too
            self.done = (self.done | left.keys()) & set(self.env.agents)
            listed = set(self.env.agents) - self.done
            left = {agent: False for agent in self.present if agent not in listed} | left
            acting = [agent for agent in acting if agent in listed]
        self.present = dict.fromkeys(a for a in [*self.present, *acting] if a not in left)
        if over := ALL in left or self._nobody_is_left(ALL in terminated or ALL in truncated):
            true_end = left.pop(ALL, False)
            left, acting = dict.fromkeys(self.present, true_end) | left, []
        seen = {agent: x for agent, x in seen.items() if agent in self.present or agent in left}
        self.acting = acting
        return Event(seen, acting, infos, rewards, left, over)

    def _nobody_is_left(self, has_all_flag: bool) -> bool:
        """A game that reports `__all__` may stand empty until its next agent joins."""
        if self.lists_agents:
            return self.done >= set(self.env.agents)
        return not (self.present or has_all_flag)


def _dicts(result: Any, function: str, names: tuple[str, ...]) -> Any:
    if not isinstance(result, (tuple, list)):
        fault = f"not a {type(result).__name__}"
    elif len(result) != len(names):
        fault = f"not a {type(result).__name__} of {len(result)}"
    elif others := [part for part in result if not isinstance(part, _MAPPINGS)]:
        fault = f"but one is a {type(others[0]).__name__}"
    else:
        return result
    raise InputError(f"{function} must return ({', '.join(names)}), each a dict by agent, {fault}")


class InTuples(Simultaneous):
    """A Gymnasium environment whose spaces are a `Tuple` by agent. The ids are 0, 1, ..."""

    def __init__(self, env: Any) -> None:
        super().__init__(env)
        self.action_spaces = list(env.action_space)  # each wrapper of the game slows the lookup

    def reset(self, seed: int) -> Event:
        observations, info = self.env.reset(seed=seed)
        self.present = {}
        return self._event(self._by_agent(observations), {}, {}, {}, self._by_agent(info))

    def step(self, actions: ByAgent) -> Event:
        # An agent that is done while the others play on takes its first action, mostly a no-op.
        joint = [
            actions[k] if k in actions else idle_action(space)
            for k, space in enumerate(self.action_spaces)
        ]
        result = self.env.step(tuple(joint))
        if len(result) != 5:
            raise InputError(
                "step must return (observations, rewards, terminated, truncated, info)"
            )
        seen, rewards, terminated, truncated, infos = map(self._by_agent, result)
        # A tuple must go on holding entries for an agent that is done, and they mean nothing.
        seen, rewards = ({agent: x[agent] for agent in self.present} for x in (seen, rewards))
        return self._after_step(seen, rewards, terminated, truncated, infos)

    def _by_agent(self, value: Any) -> ByAgent:
        """A single number, flag or info stands for every agent."""
        count = len(self.action_spaces)
        if not (isinstance(value, tuple | list) or np.ndim(value)):
            return dict.fromkeys(range(count), value)
        if len(value) != count:
            raise InputError(f"it returned {len(value)} entries for its {count} agents")
        return dict(enumerate(value))


def _is_in_tuples(env: Any) -> bool:
    names_agents = any(hasattr(env, name) for name in ("possible_agents", "_agent_ids"))
    return not names_agents and all(
        isinstance(getattr(env, f"{kind}_space", None), spaces.Tuple)
        for kind in ("observation", "action")
    )


class TurnBased:
    """PettingZoo's AEC interface. An agent observes when it arrives, acts and leaves."""

    def __init__(self, env: Any) -> None:
        self.env = env
        self.known: set[Hashable] = set()

    def reset(self, seed: int) -> Event:
        self.env.reset(seed=seed)
        self.known, self.rewards = set(), TurnRewards(self.env)
        return self._event()._replace(rewards={})  # any so far are kept for the first step

    def step(self, actions: ByAgent) -> Event:
        (action,) = actions.values()
        self.rewards.step(action)
        event = self._event()
        return event._replace(rewards=self.rewards.taken())

    def last_looks(self) -> ByAgent:
        return {agent: self._look(agent) for agent in self.known}

    def _look(self, agent: Hashable) -> Any:
        return copy.deepcopy(self.env.observe(agent))  # a game may fill one array for everyone

    def _event(self) -> Event:
        env, seen, left, infos = self.env, {}, {}, dict(self.env.infos)
        for _ in range(len(env.agents) + 1):  # an agent that is done takes one empty turn
            for agent in env.agents:
                if agent not in left and (env.terminations[agent] or env.truncations[agent]):
                    left[agent], seen[agent] = bool(env.terminations[agent]), self._look(agent)
            if not env.agents or env.agent_selection not in left:
                break
            self.rewards.step(None)
        else:
            if any(agent not in left for agent in env.agents):
                raise InputError(
                    f"{env.agent_selection!r} is done, but step(None) does not remove it"
                )
        staying = [agent for agent in env.agents if agent not in left]
        acting = [env.agent_selection] if staying else []
        seen |= {a: self._look(a) for a in staying if a in acting or a not in self.known}
        left = dict.fromkeys(self.known - set(staying), False) | left
        self.known = set(staying)
        return Event(seen, acting, infos | dict(env.infos), {}, left, not staying)


def part_of(env: Any, name: str) -> Any:
    """Return the outermost attribute of that name, or None. Most wrappers do not pass any on."""
    while isinstance(env, Wrapper) and not hasattr(env, name):
        env = env.env
    return getattr(env if hasattr(env, name) else getattr(env, "unwrapped", env), name, None)


def is_in_jax(env: Any) -> bool:
    """In JAX, `step` takes a key, a state and the actions. The others take only the actions."""
    return "jax" in sys.modules and (needed_arguments(env.step) >= 3 or hasattr(env, "step_env"))


def needed_arguments(function: Any) -> int:
    parameters = inspect.signature(function).parameters.values()
    return sum(x.default is x.empty and x.kind < x.VAR_POSITIONAL for x in parameters)


def protocol_of(env: Any) -> Simultaneous | TurnBased:
    if hasattr(env, "agent_iter"):
        return TurnBased(env)
    return InTuples(env) if _is_in_tuples(env) else Simultaneous(env)


def agents_of(env: Any) -> list[Hashable]:
    """Those that the environment declares, or else those that begin an episode."""
    if _is_in_tuples(env):
        return list(range(len(env.action_space)))
    for name in ("possible_agents", "observation_spaces", "_agent_ids"):
        if (agents := part_of(env, name)) is not None and len(agents):
            return sorted(agents, key=str) if isinstance(agents, set | frozenset) else list(agents)
    first = protocol_of(env).reset(0).observations
    return list(dict.fromkeys([*(getattr(env, "agents", None) or ()), *first]))


def space_of(env: Any, kind: str, agent: Any, known: Collection[Hashable]) -> Any:
    """`kind` is observation or action, and `known` are some of the agents."""
    space = getattr(env, f"{kind}_space", None)
    if callable(space):
        return space(agent)
    if _is_in_tuples(env):
        return env.action_space[agent] if kind == "action" else env.observation_space[agent]
    for by_agent in (part_of(env, f"{kind}_spaces"), space):
        if isinstance(by_agent, Mapping | spaces.Dict) and agent in by_agent.keys():  # noqa: SIM118
            return by_agent[agent]
    if isinstance(space, spaces.Dict) and not set(space.keys()).isdisjoint(known):
        space = None  # it is by agent, and lacks this one
    if space is None and hasattr(env, f"get_{kind}_space"):
        space = getattr(env, f"get_{kind}_space")(agent)
    if space is None:
        raise InputError(f"it has no {kind} space for {agent!r}; give it `{kind}_spaces`, a dict")
    return space
