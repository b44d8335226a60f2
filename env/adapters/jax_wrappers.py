"""Looking through a JAX game's wrappers, for its action masks and its plain step."""

import inspect
from contextlib import suppress
from typing import Any

import jax

from lio.env.adapters.protocols import needed_arguments
from lio.errors import InputError


def stepper(env: Any) -> Any:
    """Return the game's `step`, less the reset that JaxMARL's base class works out at every step.

    Any other `step`, such as a wrapper's, may build on that reset, and is left as it is.
    """
    owner = next((kind for kind in type(env).__mro__ if "step" in vars(kind)), object)
    is_plain = owner.__name__ == "MultiAgentEnv" and "step" not in vars(env)
    if not is_plain or needed_arguments(env.step_env) != 3:
        return env.step
    return lambda key, state, actions: env.step_env(jax.random.split(key)[0], state, actions)


def masks_of(env: Any, state: Any, key: Any) -> Any:
    """Return the outermost masks, or None. A forwarded method needs its own game's state."""
    inner = _name_of_inner(env)
    for name in ("get_avail_actions", "get_legal_moves"):
        with suppress(NotImplementedError):
            if _has_own(env, name) if inner else hasattr(env, name):
                return getattr(env, name)(state)
    if not inner or (_has_own(env, "step_env") and not _has_own(env, "__getattr__")):
        return None  # it is a game of its own, even if it is built on another
    game = vars(env)[inner]
    like = jax.eval_shape(game.reset, key)[1]
    if jax.eval_shape(lambda own: masks_of(game, own, key), like) is None:
        return None
    return masks_of(game, _state_within(state, like), key)


def _state_within(state: Any, like: Any) -> Any:
    def fits(node: Any) -> bool:
        structure: Any = jax.tree.structure(node)
        return bool(structure == jax.tree.structure(like))

    found = [*filter(fits, jax.tree.leaves(getattr(state, "env_state", state), is_leaf=fits))]
    if len(found) != 1:
        raise InputError(
            "its action masks need the state of the game within its wrapper; keep that as "
            "`env_state`, or give the wrapper a `get_avail_actions` of its own"
        )
    return found[0]


def _name_of_inner(env: Any) -> str | None:
    games = (name for name, x in vars(env).items() if hasattr(x, "reset") and hasattr(x, "step"))
    return next(games, None)


def _has_own(env: Any, name: str) -> bool:
    """Unlike `hasattr`, this does not follow a wrapper's `__getattr__`."""
    return inspect.getattr_static(env, name, None) is not None
