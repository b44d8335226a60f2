"""Agents, observations and actions as an outside game has them, to and from arrays."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from lio.errors import InputError


def ids(game: Any) -> dict[Hashable, int]:
    """Return the seat of each of the game's own ids, if its agents have seats of their own."""
    has_own = game.spec.own_terms and not game.layout.reuses_seats
    return {agent: seat for seat, agent in enumerate(game.layout.agents)} if has_own else {}


def seats(game: Any, agent: Any) -> Any:
    """One agent or many, with each id or name turned into its seat's number."""
    spec = game.spec
    if isinstance(agent, Hashable) and agent in (by_id := ids(game)):
        return by_id[agent]
    if isinstance(agent, list | tuple) or (spec.own_terms and np.ndim(agent)):
        return [seats(game, each) for each in agent]
    if not isinstance(agent, str):
        return agent
    if agent not in spec.names:
        raise InputError(
            f"{agent!r} is none of the agents {spec.names}; "
            "give a policy_mapping_fn from ids to those, or to their numbers"
        )
    return spec.names.index(agent)


def observations(game: Any, values: Any, agent: np.ndarray) -> tuple[list[Any], list[Any]]:
    """Each row's features and action mask. `game` has its own terms, here and below."""
    features, masks = [], []
    for value, seat in zip(values, agent, strict=True):
        try:
            encoded, mask = game.layout.observations[seat].encode(value)
        except InputError as error:
            raise InputError(f"for {game.spec.names[seat]}, {error}") from None
        features.append(encoded)
        masks.append(legal(game, mask, seat))
    return features, masks


def legal(game: Any, mask: Any, seat: int) -> np.ndarray:
    """Return what a mask in the game's own terms allows, as `[action]`, bool."""
    own = game.layout.actions[seat]
    return np.broadcast_to(own.legal(mask, acts=True), own.size)


def actions(game: Any, values: Any, name: str, agent: np.ndarray) -> np.ndarray:
    """`[row, ...]`, with zeros for None."""
    if len(values) != len(agent):
        raise InputError(f"{name} must have {len(agent)} rows, not {len(values)}")
    layout = game.layout
    shape = (len(agent), layout.n_actions) if layout.continuous else (len(agent),)
    result = np.zeros(shape, np.float32 if layout.continuous else np.int32)
    for row, (value, seat) in enumerate(zip(values, agent, strict=True)):
        if value is not None:
            result[row] = layout.actions[seat].encode(value, name, result[row])
    return result


def answers(game: Any, chosen: np.ndarray, agent: np.ndarray) -> np.ndarray:
    """What any game's `step` takes; an array of objects if the agents' shapes differ."""
    if not game.spec.own_terms:
        return chosen
    each = [game.layout.actions[seat].decode(x) for x, seat in zip(chosen, agent, strict=True)]
    alike = len({np.shape(x) for x in each}) <= 1
    return np.array(each) if alike else np.fromiter(each, object)
