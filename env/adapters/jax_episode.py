"""One episode of a game with JaxMARL's interface, as two JAX functions of plain arrays."""

import inspect
from collections.abc import Hashable, Mapping
from contextlib import suppress
from types import SimpleNamespace
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from lio.env.adapters import jax_spaces
from lio.env.adapters.layout import Layout
from lio.env.adapters.protocols import ALL, space_of
from lio.env.adapters.spaces import MASK
from lio.env.settings import MAX_STEPS, KeywordSettings
from lio.errors import InputError

_TRIAL_EPISODES = 16


class Shown(NamedTuple):
    own: tuple[Any, ...]  # the arrays of the game's own state
    steps: Any
    observation: Any  # [agent, *observation_shape]
    legal: Any  # [agent, action]
    present: Any  # [agent]


class Stepped(NamedTuple):
    reward: Any  # [agent]
    finished: Any  # [agent]: a true end
    over: Any
    logged: Any  # [key of env.log_infos, agent]


class JaxEpisode:
    def __init__(self, env: Any, settings: KeywordSettings) -> None:
        if settings.max_agents:
            raise InputError("env.max_agents is for games in Python; a JAX game's agents are fixed")
        self.layers = _without_automatic_reset(env)
        self.env, self.log_infos = env, settings.log_infos
        agents = env.agents if hasattr(env, "agents") else range(env.num_agents)
        self.agents: list[Hashable] = [x.item() if hasattr(x, "item") else x for x in agents]
        key = np.zeros(2, np.uint32)
        seen, state = jax.eval_shape(self.env.reset, key)
        self.takes_dicts = isinstance(seen, Mapping) and self.agents[0] in seen
        self.layout = Layout(self._described(seen), settings)

        def one_step(key: Any) -> Any:
            return self.env.step(key, self.env.reset(key)[1], self._decoded(self._any_action()))[1]

        # A state that begins with a plain 0 may hold fractions after a step.
        self.like = jax.tree.map(_wider, state, jax.eval_shape(one_step, key))
        self.time_limit, is_capped = MAX_STEPS, "max_steps" in settings.model_fields_set
        if getattr(env, "max_steps", None):
            self.time_limit = int(env.max_steps)
            self.max_steps = self.time_limit + 1  # some games count from 0
        else:
            lengths = self._random_lengths(settings.max_steps if is_capped else MAX_STEPS)
            if len(set(lengths)) == 1:
                self.time_limit = lengths[0]
            self.max_steps = max(*lengths, settings.max_steps)
        if is_capped:
            self.max_steps = settings.max_steps
        elif self.max_steps > MAX_STEPS:
            raise InputError(f"its episodes last over {MAX_STEPS:,} steps; set env.max_steps")

    def reset(self, key: Any) -> Shown:
        """`key` is a JAX key in its plain form, `[2]`, uint32."""
        seen, state = self.env.reset(key)
        return self._shown(seen, state, jnp.int32(0), jnp.ones(len(self.agents), bool))

    def step(self, key: Any, before: Shown, action: Any) -> tuple[Shown, Stepped]:
        """`action` is `[agent]`, or `[agent, size]` as `GameSpec.continuous` describes it."""
        leaves, structure = jax.tree.flatten(self.like)
        own = [
            jax.random.wrap_key_data(x) if _is_key(like) else x
            for x, like in zip(before.own, leaves, strict=True)
        ]
        seen, state, rewards, dones, infos = self.layers[0].step(
            key, jax.tree.unflatten(structure, own), self._decoded(action)
        )
        over = jnp.asarray(dones[ALL], bool).reshape(())
        done = over | jnp.stack(
            [jnp.any(dones.get(x, dones.get(str(x), False))) for x in self.layout.agents]
        )
        steps = before.steps + 1
        # JaxMARL has one flag for both kinds of end. Only a real last observation can be valued.
        is_timeout = over & (steps >= self.time_limit) & _has_own(self.layers[-1], "step_env")
        for name in self.log_infos:
            if name not in infos:
                raise InputError(f"env.log_infos has {name!r}, but its infos are {list(infos)}")
        return self._shown(seen, state, steps, ~done), Stepped(
            reward=self._numbers(rewards),
            finished=before.present & done & ~is_timeout,
            over=over,
            logged=tuple(self._numbers(infos[name]) for name in self.log_infos),
        )

    def _shown(self, seen: Any, state: Any, steps: Any, present: Any) -> Shown:
        layout, masks = self.layout, self._masks(state)
        observation, legal = [], []
        for agent, view, actions in zip(
            layout.agents, layout.observations, layout.actions, strict=True
        ):
            own = self._of(agent, seen)
            mask = None if masks is None else self._of(agent, masks)
            mask = own[MASK] if view.has_mask else mask
            observation.append(
                jax_spaces.padded(jax_spaces.encoded(view, own), layout.observation_shape)
            )
            legal.append(jax_spaces.padded(jax_spaces.allowed(actions, mask), (layout.n_actions,)))
        arrays = jax.tree.map(
            lambda x, like: jax.random.key_data(x) if _is_key(like) else jnp.asarray(x, like.dtype),
            state,
            self.like,
        )
        own_state = tuple(jax.tree.leaves(arrays))
        return Shown(own_state, steps, jnp.stack(observation), jnp.stack(legal), present)

    def _masks(self, state: Any) -> Any:
        """A wrapper keeps the state of the game within it as `env_state`."""
        for layer in self.layers:
            for name in ("get_avail_actions", "get_legal_moves"):
                with suppress(NotImplementedError):
                    if _has_own(layer, name):
                        return getattr(layer, name)(state)
            state = getattr(state, "env_state", state)
        return None

    def _of(self, agent: Hashable, values: Any) -> Any:
        """Take an agent's entry from a dict, a tuple, or an array that leads with the agents."""
        place = self.agents.index(agent)
        for key in (agent, str(agent)) if isinstance(values, Mapping) else ():
            if key in values:
                return values[key]

        def entry(each: Any) -> Any:
            size = len(each) if isinstance(each, tuple | list) else jnp.shape(each)[:1]
            if size not in (len(self.agents), (len(self.agents),)):  # JAX would clamp the index
                raise InputError(f"it must return one entry for each of its agents {self.agents}")
            return each[place]

        return jax.tree.map(entry, values) if isinstance(values, Mapping) else entry(values)

    def _numbers(self, values: Any) -> Any:
        """Return `[agent]`. A single number stands for every agent."""
        if not isinstance(values, Mapping | tuple | list) and jnp.size(values) == 1:
            values = [values] * len(self.agents)
        each = [jnp.asarray(self._of(agent, values), jnp.float32) for agent in self.layout.agents]
        return jnp.stack([x.reshape(()) for x in each])

    def _decoded(self, action: Any) -> Any:
        seats = zip(self.layout.agents, self.layout.actions, action, strict=True)
        by_agent = {agent: jax_spaces.decoded(actions, chosen) for agent, actions, chosen in seats}
        each = [by_agent[agent] for agent in self.agents]
        if self.takes_dicts:
            return dict(zip(self.agents, each, strict=True))
        return jnp.stack(each) if len({x.shape for x in each}) == 1 else tuple(each)

    def _any_action(self, key: Any = None, legal: Any = True) -> Any:
        shape = len(self.agents), self.layout.n_actions
        liking = jnp.zeros(shape) if key is None else jax.random.uniform(key, shape, minval=-1)
        liking = jnp.where(legal, liking, -2)
        return liking if self.layout.continuous else liking.argmax(axis=-1)

    def _random_lengths(self, limit: int) -> list[int]:
        """Play some episodes at random, to their end or to one step beyond the limit."""

        def length(key: Any) -> Any:
            def advance(carry: tuple[Shown, Any]) -> tuple[Shown, Any]:
                before = carry[0]
                for_game, for_action = jax.random.split(jax.random.fold_in(key, before.steps))
                shown, stepped = self.step(
                    for_game, before, self._any_action(for_action, before.legal)
                )
                return shown, stepped.over

            def goes_on(carry: tuple[Shown, Any]) -> Any:
                return ~carry[1] & (carry[0].steps <= limit)

            return jax.lax.while_loop(goes_on, advance, (self.reset(key), False))[0].steps

        keys = jax.random.split(jax.random.PRNGKey(0), _TRIAL_EPISODES)
        return list(jax.jit(lambda: jax.lax.map(length, keys))().tolist())

    def _described(self, first: Any) -> Any:
        """Give the game Gymnasium's spaces. Observations go by their arrays, which cannot lie."""
        seen = jax.eval_shape(lambda x: [self._of(agent, x) for agent in self.agents], first)
        declared = getattr(self.env, "observation_spaces", {})
        return SimpleNamespace(
            possible_agents=self.agents,
            action_names=getattr(self.env, "action_names", ()),
            observation_spaces={
                agent: jax_spaces.observation_space(own, declared.get(agent))
                for agent, own in zip(self.agents, seen, strict=True)
            },
            action_spaces={
                agent: jax_spaces.action_space(space_of(self.env, "action", agent, self.agents))
                for agent in self.agents
            },
        )


def _without_automatic_reset(env: Any) -> list[Any]:
    """Copy a game's wrappers and the game, outermost first, so that `step` ends where it got to.

    The copy's `reset` answers with what `step_env` has just returned. So every `step` of the
    user's still runs, and the last observation is the real one.
    """
    copy = object.__new__(type(env))  # `copy.copy` recurses in a wrapper's `__getattr__`
    vars(copy).update(vars(env))
    if _has_own(env, "step_env"):
        reached: list[Any] = []

        def step_env(*arguments: Any, **keywords: Any) -> Any:
            results = env.step_env(*arguments, **keywords)
            reached[:] = [results[:2]]
            return results

        copy.step_env = step_env
        copy.reset = lambda key: reached.pop() if reached else env.reset(key)
    elif "_env" in vars(env):
        within = _without_automatic_reset(env._env)
        copy._env = within[0]
        return [copy, *within]
    return [copy]


def _has_own(env: Any, name: str) -> bool:
    """Unlike `hasattr`, this does not follow a wrapper's `__getattr__`."""
    return inspect.getattr_static(env, name, None) is not None


def _is_key(x: Any) -> bool:
    return bool(jnp.issubdtype(x.dtype, jax.dtypes.prng_key))


def _wider(first: Any, later: Any) -> Any:
    if first.shape != later.shape:
        raise InputError(f"a part of its state has shape {first.shape}, and then {later.shape}")
    dtype = first.dtype if _is_key(first) else jnp.promote_types(first.dtype, later.dtype)
    return first.update(dtype=dtype, weak_type=False)
