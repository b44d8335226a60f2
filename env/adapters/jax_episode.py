"""One episode of a game with JaxMARL's interface, as two JAX functions of plain arrays."""

from collections.abc import Hashable, Mapping
from contextlib import suppress
from types import SimpleNamespace
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from lio.env.adapters import jax_spaces
from lio.env.adapters.jax_nests import Sight, own_part, refuse_ambiguous
from lio.env.adapters.jax_wrappers import masks_of, stepper
from lio.env.adapters.layout import USUAL_CAP, Layout
from lio.env.adapters.protocols import ALL, needed_arguments, space_of
from lio.env.adapters.spaces import MASK
from lio.env.settings import MAX_AGENTS, MAX_STEPS, KeywordSettings
from lio.errors import InputError

_TRIAL_EPISODES = 16
_INTERFACE = (
    "lio takes JaxMARL's interface, not that of gymnax: `agents` lists the agents, `reset(key)` "
    "returns (observations, state), and `step(key, state, actions)` returns (observations, state, "
    f"rewards, dones, infos), where `dones` is a dict with {ALL!r}"
)


class Shown(NamedTuple):
    own: tuple[Any, ...]  # the arrays of the game's own state
    steps: Any
    observation: Any  # [agent, *observation_shape]
    legal: Any  # [agent, action]
    present: Any  # [agent]
    is_blameless: Any  # its agents have gone non-finite, so the game is not at fault


class Stepped(NamedTuple):
    reward: Any  # [agent]
    finished: Any  # [agent]
    over: Any
    logged: Any  # [key of env.log_infos, agent]
    faults: Any  # [agent, kind]: an observation or a reward that is not finite, or a cut episode


class JaxEpisode:
    def __init__(self, env: Any, settings: KeywordSettings) -> None:
        self.env, self.log_infos, self.max_steps = env, settings.log_infos, settings.max_steps
        self.agents, self.stepping = _agents_of(env, settings), stepper(env)
        key = _key(np.zeros(2, np.uint32))
        seen, state = jax.eval_shape(env.reset, key)
        self.layout = self._layout(seen, settings)

        def one_step(key: Any) -> Any:
            return env.step(key, env.reset(key)[1], self._decoded(self._any_action()))

        # Nothing but the game's own `step` says whether it reads its actions by name.
        self.takes_dicts = isinstance(seen, Mapping) and self.agents[0] in seen
        try:
            _, later, _, dones, _ = jax.eval_shape(one_step, key)
        except TypeError as error:
            self.takes_dicts = not self.takes_dicts
            try:
                _, later, _, dones, _ = jax.eval_shape(lambda key: one_step(key), key)
            except Exception:
                raise error from None
        if not (isinstance(dones, Mapping) and ALL in dones):
            raise InputError(_INTERFACE)
        if len(dones) > 1 and {*map(str, dones)}.isdisjoint(map(str, self.agents)):
            raise InputError(f"`dones` has the keys {list(dones)}; give each agent its own")
        # A state that begins with a plain 0 may hold fractions after a step.
        self.like = jax.tree.map(_wider, state, later)

        is_capped = "max_steps" in settings.model_fields_set
        own = self._own_limit(settings.max_steps if is_capped else MAX_STEPS)
        if not is_capped and own > MAX_STEPS:
            raise InputError(f"its episodes last over {MAX_STEPS:,} steps; set env.max_steps")
        self.max_steps = settings.max_steps if is_capped else own
        self.doubts_cap = self.max_steps in (own, USUAL_CAP)  # a run saves the cap that we chose

    def reset(self, bits: Any) -> Shown:
        """`bits` are `[2]`, uint32."""
        seen, state = self.env.reset(_key(bits))
        view, everyone = self._view(seen, state), jnp.ones(len(self.agents), bool)
        return Shown(self._own(state), jnp.int32(0), *view, everyone, jnp.bool(False))

    def step(self, bits: Any, before: Shown, action: Any) -> tuple[Shown, Stepped]:
        """`action` is `[agent]`, or `[agent, size]` as `GameSpec.continuous` describes it."""
        leaves, structure = jax.tree.flatten(self.like)
        own = [
            jax.random.wrap_key_data(x, dtype=like.dtype) if _is_key(like) else x
            for x, like in zip(before.own, leaves, strict=True)
        ]
        seen, state, rewards, dones, infos = self.stepping(
            _key(bits), jax.tree.unflatten(structure, own), self._decoded(action)
        )
        over, steps = jnp.asarray(dones[ALL], bool).reshape(()), before.steps + 1
        done = over | jnp.stack(
            [jnp.any(dones.get(x, dones.get(str(x), False))) for x in self.layout.agents]
        )
        for name in self.log_infos:
            if name not in infos:
                raise InputError(f"env.log_infos has {name!r}, but its infos are {list(infos)}")

        # Nobody acts on what a game shows to an agent that is done, which may be a new episode.
        (observation, legal), reward = self._view(seen, state), self._numbers(rewards, "rewards")
        stays = jnp.expand_dims(~done, range(1, observation.ndim))
        observation = jnp.where(stays, observation, before.observation)
        legal = jnp.where(done[:, None], before.legal, legal)
        reward = jnp.where(before.present | jnp.isfinite(reward), reward, 0)

        is_blameless = before.is_blameless | ~jnp.isfinite(action).all()
        faults = [
            _is_broken(before.observation) & ~before.is_blameless
            | _is_broken(observation) & ~is_blameless,
            _is_broken(reward) & ~is_blameless,
            ~done & (steps == self.max_steps),
        ]
        return Shown(self._own(state), steps, observation, legal, ~done, is_blameless), Stepped(
            reward=reward,
            finished=before.present & done,  # one flag stands for both kinds of end
            over=over,
            logged=tuple(self._numbers(infos[x], f"infos[{x!r}]") for x in self.log_infos),
            faults=jnp.stack(faults, axis=-1),
        )

    def _own(self, state: Any) -> tuple[Any, ...]:
        def plain(x: Any, like: Any) -> Any:
            return jax.random.key_data(x) if _is_key(like) else jnp.asarray(x, like.dtype)

        return tuple(jax.tree.leaves(jax.tree.map(plain, state, self.like)))

    def _view(self, seen: Any, state: Any) -> tuple[Any, Any]:
        """Return the observations and the legal actions."""
        layout, masks = self.layout, masks_of(self.env, state, _key(np.zeros(2, np.uint32)))
        if isinstance(seen, Mapping) and MASK in seen and self.agents[0] in seen:
            masks = seen[MASK]  # beside the agents' observations, and not within them
        refuse_ambiguous(masks, self.agents, (len(self.agents),), "the action masks")
        observation, legal = [], []
        for agent, view, actions in zip(
            layout.agents, layout.observations, layout.actions, strict=True
        ):
            own = own_part(seen, agent, self.agents, "observations")
            features, mask = jax_spaces.encoded(view, own)
            if mask is None and masks is not None:
                mask = own_part(masks, agent, self.agents, "the action masks")
            observation.append(jax_spaces.padded(features, layout.observation_shape))
            legal.append(jax_spaces.padded(jax_spaces.allowed(actions, mask), (layout.n_actions,)))
        return jnp.stack(observation), jnp.stack(legal)

    def _numbers(self, values: Any, name: str) -> Any:
        """Return `[agent]`. A single number stands for every agent."""
        if jax.tree.leaves(values)[0] is values and jnp.size(values) == 1:
            values = [values] * len(self.agents)
        each = [own_part(values, agent, self.agents, name) for agent in self.layout.agents]
        if any(sum(map(jnp.size, jax.tree.leaves(x))) != 1 for x in each):
            raise InputError(f"{name} must hold one number for each agent")
        return jnp.stack([jnp.float32(*jax.tree.leaves(x)).reshape(()) for x in each])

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

    def _own_limit(self, most: int) -> int:
        """Without a `max_steps`, play some episodes at random, up to one step beyond the `most`."""
        if limit := int(getattr(self.env, "max_steps", None) or 0):
            return limit + (limit != MAX_STEPS)  # some games count from 0

        def length(key: Any) -> Any:
            def advance(carry: tuple[Shown, Any]) -> tuple[Shown, Any]:
                before = carry[0]
                for_game, for_action = jax.random.split(jax.random.fold_in(key, before.steps))
                action = self._any_action(for_action, before.legal)
                shown, stepped = self.step(jax.random.key_data(for_game), before, action)
                return shown, stepped.over

            def goes_on(carry: tuple[Shown, Any]) -> Any:
                return ~carry[1] & (carry[0].steps <= most)

            start = self.reset(jax.random.key_data(key))
            return jax.lax.while_loop(goes_on, advance, (start, False))[0].steps

        keys = jax.random.split(jax.random.key(0), _TRIAL_EPISODES)
        return int(max(*jax.jit(lambda: jax.lax.map(length, keys))().tolist(), USUAL_CAP))

    def _layout(self, first: Any, settings: KeywordSettings) -> Layout:
        """Describe the game as one in Python does, so that both are checked and loaded alike."""
        env, agents = self.env, self.agents
        refuse_ambiguous(
            first, agents, getattr(self._declared(agents[0]), "shape", None), "observations"
        )
        seen = jax.eval_shape(
            lambda x: [own_part(x, agent, agents, "observations") for agent in agents], first
        )
        sights = {x: Sight(own, self._declared(x)) for x, own in zip(agents, seen, strict=True)}
        described = SimpleNamespace(
            possible_agents=agents,
            action_names=getattr(env, "action_names", ()),
            observation_names=getattr(env, "observation_names", None)
            or {str(agent): sight.names for agent, sight in sights.items()},
            observation_spaces={agent: sight.space for agent, sight in sights.items()},
            action_spaces={
                x: jax_spaces.action_space(space_of(env, "action", x, agents)) for x in agents
            },
        )
        layout = Layout(described, settings)
        for agent, view in zip(layout.agents, layout.observations, strict=True):
            view.arranged = sights[agent]
        return layout

    def _declared(self, agent: Hashable) -> Any:
        with suppress(InputError, LookupError, TypeError, AttributeError):  # it need declare none
            return space_of(self.env, "observation", agent, self.agents)
        return getattr(self.env, "observation_spaces", {}).get(agent)


def _agents_of(env: Any, settings: KeywordSettings) -> list[Hashable]:
    if needed_arguments(env.step) > 3 or needed_arguments(env.reset) > 1:
        raise InputError(_INTERFACE)
    agents = list(env.agents if hasattr(env, "agents") else range(getattr(env, "num_agents", 0)))
    if not agents:
        raise InputError(_INTERFACE)
    if settings.max_agents:
        raise InputError("env.max_agents is for games in Python; a JAX game's agents are fixed")
    if len(agents) > MAX_AGENTS:
        raise InputError(f"it has {len(agents):,} agents, and the limit is {MAX_AGENTS}")
    return [x.item() if hasattr(x, "item") else x for x in agents]


def _key(bits: Any) -> Any:
    """Return a key of the kind that JAX's settings ask for: a plain array, where they allow it."""
    data = jnp.resize(bits, jax.eval_shape(lambda: jax.random.key_data(jax.random.key(0))).shape)
    is_plain = jax.config.values["jax_legacy_prng_key"] == "allow"
    return data if is_plain else jax.random.wrap_key_data(data)


def _is_key(x: Any) -> bool:
    return bool(jnp.issubdtype(x.dtype, jax.dtypes.prng_key))


def _is_broken(x: Any) -> Any:
    """[agent, ...] → [agent]"""
    return ~jnp.isfinite(x).reshape(len(x), -1).all(axis=1)


def _wider(first: Any, later: Any) -> Any:
    if first.shape != later.shape:
        raise InputError(f"a part of its state has shape {first.shape}, and then {later.shape}")
    dtype = first.dtype if _is_key(first) else jnp.promote_types(first.dtype, later.dtype)
    return first.update(dtype=dtype, weak_type=False)
