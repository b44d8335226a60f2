"""Playing an outside game at random, to see whether it is sound and follows its seed."""

from typing import Any

import numpy as np

from lio.env.adapters.copies import Copies, made
from lio.env.adapters.episode import Frames
from lio.env.adapters.layout import Layout
from lio.env.adapters.processes import Processes
from lio.env.adapters.protocols import is_in_jax
from lio.env.settings import MAX_STEPS, KeywordSettings
from lio.errors import InputError

UNREPEATABLE = (
    "the game played differently twice from one seed, so its runs will not repeat or resume "
    "exactly; take all of its randomness from the seed of `reset`"
)


def random_play(copies: Copies | Processes, count: int, steps: int) -> np.ndarray:
    """Return `[copy, number]`: all that was seen and earned, with one seed and the same actions."""
    layout, rng = copies.layout, np.random.default_rng(0)
    own = np.arange(layout.n_actions) < np.array([[each.size] for each in layout.actions])
    played: list[Frames] = [copies.reset(np.zeros(count, int))]
    while len(played) <= steps and not played[-1].over.all():
        liking = np.where(played[-1].legal & own, rng.uniform(-1, 1, own.shape), -2)
        action = liking.astype(np.float32) if layout.continuous else liking.argmax(axis=-1)
        played.append(copies.step(action, np.zeros((count, len(own), len(own)))))
    return np.hstack(
        [x.reshape(count, -1) for each in played for x in (each.observation, each.reward)]
    )


def check_outside(env: Any, steps: int) -> None:
    """`lio.env.check` for an outside game, or for a function that makes one."""
    try:
        env = made(env) if isinstance(env, type) or not hasattr(env, "reset") else env
        if is_in_jax(env):
            from lio.env.adapters.jax_game import JaxGame  # JAX is an extra

            # A JAX function that compiles is pure.
            JaxGame(env, KeywordSettings(name=type(env).__name__)).play_first_actions(steps)
            return
        copies = Copies(lambda: env, Layout(env, KeywordSettings(max_steps=MAX_STEPS)))
        first, second = (random_play(copies, 1, steps) for _ in range(2))
    except InputError as error:
        raise AssertionError(str(error)) from error
    if not np.array_equal(first, second):
        raise AssertionError(UNREPEATABLE)
