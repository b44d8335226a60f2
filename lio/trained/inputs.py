"""Checking a user's NumPy inputs, and laying them out as one batch of decisions."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from lio.alg.core.actor import Actor
from lio.env.adapters.checks import numbers
from lio.env.game import Game
from lio.errors import InputError
from lio.trained import own_terms


class Batch(NamedTuple):
    """A row per decision."""

    agent: np.ndarray
    observation: np.ndarray  # padded
    legal: np.ndarray  # [row, agent, action]
    memory: np.ndarray  # [row, memory_size]
    prev_action: np.ndarray
    prev_reward: np.ndarray  # [row, agent]
    noise: np.ndarray  # [row, agent, action]
    game_state: Any = ()
    member: Any = ()


def indices(values: Any, name: str, rows: int, limit: Any) -> np.ndarray:
    """[row] whole numbers below `limit`; a single one stands for all rows."""
    array = np.asarray(values)
    if array.shape not in ((), (rows,)):
        raise InputError(f"{name} must be one number or have shape {(rows,)}, not {array.shape}")
    if array.size and (array.dtype.kind not in "iu" or ((array < 0) | (array >= limit)).any()):
        shown = array.item() if array.size == 1 else array.tolist()[:8]
        raise InputError(
            f"{name} must be a whole number from 0 to {np.max(limit) - 1}, not {shown!r}"
        )
    return np.broadcast_to(array, [rows]).astype(np.int32)


def padded_rows(
    values: Any, name: str, agent: np.ndarray, shapes: Sequence[tuple[int, ...]]
) -> np.ndarray:
    """[row, *largest shape], from rows that each have their agent's shape or the largest."""
    largest = tuple(max(sizes) for sizes in zip(*shapes, strict=True))
    if len(set(shapes)) == 1 and len(agent):
        return numbers(values, name, (len(agent), *largest))
    if len(values) != len(agent):
        raise InputError(f"{name} must have {len(agent)} rows, not {len(values)}")
    result = np.zeros((len(agent), *largest), np.float32)
    for row, (value, own) in enumerate(zip(values, agent, strict=True)):
        array = numbers(value, f"agent {own}'s {name}", tuple(shapes[own]), largest)
        result[row][tuple(map(slice, array.shape))] = array
    return result


def uniform(rng: np.random.Generator, explore: bool, *shape: int) -> np.ndarray:
    """Noise as an actor takes it. All 0.5 is greedy."""
    return np.maximum(rng.random(shape, np.float32), 1e-8) if explore else np.full(shape, 0.5, "f")


def batch_of(
    game: Game,
    actor: Actor,
    observations: Any,
    agent: Any,
    rng: np.random.Generator,
    explore: bool,
    action_mask: Any = None,
    state: Any = None,
    ended: Any = None,
    prev_action: Any = None,
    prev_reward: Any = None,
) -> Batch:
    spec = game.spec
    if not spec.own_terms and len(observations) and not np.ndim(observations[0]):
        raise InputError("expected a batch of observations, and got one; put it in a list")
    rows, n, sizes = len(observations), spec.n_agents, np.array(spec.n_actions)
    agent, each = indices(own_terms.seats(game, agent), "agent", rows, n), np.arange(rows)
    if spec.own_terms:
        observations, masks = own_terms.observations(game, observations, agent)
        if action_mask is None:
            action_mask = masks
        elif len(action_mask) == rows:  # a tuple has a mask for each part of an action
            action_mask = [
                own_terms.legal(game, mask, seat) if isinstance(mask, tuple) else mask
                for mask, seat in zip(action_mask, agent, strict=True)
            ]
    legal = np.tile(np.arange(sizes.max()) < sizes[:, None], (rows, 1, 1))
    if action_mask is not None:
        mask = padded_rows(action_mask, "action_mask", agent, [(size,) for size in spec.n_actions])
        legal[each, agent] &= mask > 0
        if (stuck := ~legal[each, agent].any(axis=1)).any():
            raise InputError(f"action_mask allows no action in row {stuck.argmax()}")

    if actor.memory_size and state is None:
        raise InputError("these agents are recurrent: pass state=, at first get_initial_state()")
    if actor.sees_all_rewards and np.shape(prev_reward) != (rows, n):
        raise InputError(
            f"these agents need prev_reward with all {n} agents' rewards, at first zeros"
        )
    memory = np.zeros((rows, actor.memory_size), np.float32)
    if state is not None:
        memory = numbers(state, "state", memory.shape)
    if spec.own_terms:
        previous = [None] * rows if prev_action is None else prev_action
        actions = own_terms.actions(game, previous, "prev_action", agent)
    else:
        previous = 0 if prev_action is None else prev_action
        actions = indices(previous, "prev_action", rows, sizes[agent])
    rewards = np.zeros((rows, n), np.float32)
    if prev_reward is not None:
        given = numbers(prev_reward, "prev_reward", (rows,), (rows, n))
        rewards[(each, agent) if given.ndim == 1 else ...] = given
    if ended is not None:
        going_on = numbers(ended, "ended", (rows,)) == 0
        memory, actions, rewards = (
            memory * going_on[:, None],
            (actions.T * going_on).T,
            rewards * going_on[:, None],
        )

    observation = padded_rows(
        observations, "observation", agent, list(map(tuple, spec.observation_shapes))
    )
    noise = uniform(rng, explore, *legal.shape)
    return Batch(agent, observation, legal, memory, actions, rewards, noise)


def gifts_of(
    game: Game, obs: Any, actions: Any, amounts: Any, rng: np.random.Generator, explore: bool
) -> tuple[np.ndarray, ...]:
    """Observations, actions, who acted, noise, then the named `amounts`: `[game, agent, ...]`."""
    spec, shape = game.spec, (len(actions), game.spec.n_agents)
    obs, actions = ([_in_agent_order(game, each) for each in x] for x in (obs, actions))
    if len(obs) != len(actions) or any(len(each) != shape[1] for each in [*obs, *actions]):
        raise InputError(f"give an observation and an action for each of the {shape[1]} agents")
    obs, actions = ([x for each in games for x in each] for games in (obs, actions))
    agent = np.tile(np.arange(shape[1]), shape[0])
    if spec.own_terms:
        obs, _ = own_terms.observations(game, obs, agent)
        taken = own_terms.actions(game, actions, "an action", agent)
    else:
        taken = indices(actions, "an action", len(agent), np.array(spec.n_actions)[agent])
    seen = padded_rows(obs, "obs", agent, list(map(tuple, spec.observation_shapes)))
    acted = np.array([action is not None for action in actions], np.float32)
    return (
        *(x.reshape(*shape, *x.shape[1:]) for x in (seen, taken, acted)),
        uniform(rng, explore, *shape, shape[1]),
        *(_amounts(game, x, name, shape) for name, x in amounts.items()),
    )


def _amounts(game: Game, values: Any, name: str, shape: tuple[int, int]) -> np.ndarray:
    if isinstance(values, list | tuple):
        values = [_in_agent_order(game, each) for each in values]
    return numbers(np.zeros(shape) if values is None else values, name, shape)


def _in_agent_order(game: Game, values: Any) -> Any:
    spec = game.spec
    if not isinstance(values, Mapping):
        return values
    by_seat = dict(zip(own_terms.seats(game, list(values)), values.values(), strict=True))
    if set(by_seat) != set(range(spec.n_agents)):
        raise InputError(f"expected the agents 0 to {spec.n_agents - 1}, not {list(values)}")
    return [by_seat[agent] for agent in range(spec.n_agents)]
