"""A JAX game's spaces as Gymnasium's, and what `Observations` and `Actions` do, in JAX."""

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from gymnasium import spaces

from lio.env.adapters.spaces import Actions, Observations, is_bytes
from lio.errors import InputError


def action_space(space: Any) -> Any:
    if isinstance(space, spaces.Space):
        return space
    if hasattr(space, "n"):
        return spaces.Discrete(int(space.n))
    if hasattr(space, "num_categories"):
        return spaces.MultiDiscrete(np.asarray(space.num_categories))
    if hasattr(space, "low"):
        low, high = (np.broadcast_to(np.float32(x), space.shape) for x in (space.low, space.high))
        return spaces.Box(low, high)
    return space  # `Actions` takes it, or says why not


def encoded(view: Observations, seen: Any) -> tuple[Any, Any]:
    """Return the features, and the action mask or None."""
    seen, mask = view.split(seen, "its observation")
    if isinstance(view.space, spaces.Discrete):
        return jax.nn.one_hot(seen, int(view.space.n), dtype=jnp.float32), mask
    pairs = zip(view.space, seen, strict=True) if type(seen) is tuple else [(view.space, seen)]
    parts = [jnp.ravel(jnp.float32(x)) / (255 if is_bytes(space) else 1) for space, x in pairs]
    return jnp.concatenate(parts).reshape(view.shape), mask


def allowed(actions: Actions, mask: Any) -> Any:
    if mask is None or actions.continuous:
        return jnp.ones(actions.size, bool)
    joined = jnp.concatenate([jnp.ravel(x) for x in jax.tree.leaves(mask)]) > 0
    sizes = actions.parts or [actions.size]
    if joined.size != sum(sizes):
        raise InputError(f"an action mask has {joined.size} entries, and needs {sum(sizes)}")
    legal = jnp.ones((), bool)
    for part in jnp.split(joined, np.cumsum(sizes)[:-1]):
        legal = legal[..., None] & (part | (~part.any() & (jnp.arange(part.size) == 0)))
    return legal.ravel()


def decoded(actions: Actions, action: Any) -> Any:
    if actions.continuous:
        scaled = actions.middle + actions.reach * jnp.tanh(action[: actions.size])
        return scaled.reshape(actions.space.shape).astype(jnp.float32)
    index = jnp.int32(action[: actions.size].argmax() if action.ndim else action)
    if not actions.parts:
        return index + actions.first
    chosen = jnp.stack(jnp.unravel_index(index, actions.parts)).reshape(actions.space.shape)
    return chosen + jnp.int32(getattr(actions.space, "start", 0))


def padded(x: Any, shape: tuple[int, ...]) -> Any:
    return jnp.pad(x, [(0, wanted - size) for wanted, size in zip(shape, x.shape, strict=True)])
