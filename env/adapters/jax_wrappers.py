"""Looking through a JAX game's wrappers, for its action masks and to skip its automatic reset."""

import inspect
from contextlib import suppress
from typing import Any

import jax

from lio.errors import InputError


def without_automatic_reset(env: Any) -> Any:
    """Copy a game and its wrappers, so that `step` does not work out a reset at every step.

    The copy's `reset` answers with what `step_env` has just returned, so every `step` still runs.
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
    elif name := _name_of_inner(env):
        setattr(copy, name, without_automatic_reset(vars(env)[name]))
    return copy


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
