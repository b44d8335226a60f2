"""The test that every method must pass."""

import warnings
from contextlib import closing
from typing import Any

import numpy as np
import tensorflow as tf

from lio.alg.checks.gradients import check_gradients
from lio.alg.core.hyper import Hyper, numbers_of
from lio.alg.core.iteration import iterate
from lio.alg.method import Method
from lio.env.game import Game
from lio.env.rooms.escape import EscapeRoom
from lio.env.rooms.settings import EscapeRoomSettings

_LEAST_SIZE = 1e-3  # a smaller tensor, such as a first step's KL divergence, can be all rounding


def check(
    method: Method | type[Method],
    game: Game | None = None,
    iterations: int = 2,
    gradients: bool = True,
) -> None:
    """Raise AssertionError unless `method` keeps its seeds apart and runs the same compiled.

    `method` is an instance built for `game.spec`, or a class, which gets its default settings.
    `game` is Escape Room unless given. With `gradients`, each giver's gradient must also agree
    with finite differences, in that game and with three agents.
    """
    if isinstance(method, type):
        game = game or EscapeRoom(EscapeRoomSettings())
        settings = method.Settings().for_game(game.spec.max_steps)
        game = method.wrap(game, settings)
        method = method(settings, game.spec)
    game = game or _room_for(method)
    if gradients and _learns_to_pay(method.core):
        if game.spec.n_agents < 3 and (larger := _with_three_agents(method.core)):
            check_gradients(*larger)
        with closing(game):
            check_gradients(method, game)
    instance, played = method, game
    numbers = numbers_of(method.settings, 3)

    def one_iteration(state: Any, seed: tf.Tensor, iteration: tf.Tensor) -> tuple[Any, Any]:
        return iterate(instance, played, state, seed, Hyper(numbers, iteration))[:2]

    def train(step: Any, seeds: list[int]) -> list[np.ndarray]:
        """Every tensor of the first state, the last state and the last metrics."""
        seed = tf.constant(seeds)
        start = state = instance.init(seed)
        for iteration in range(iterations):
            state, metrics = step(state, seed, tf.fill([3], iteration))
        leaves = tf.nest.flatten((start, state, metrics))
        if not all(tf.is_tensor(leaf) and leaf.shape[:1] == [3] for leaf in leaves):
            raise AssertionError("states and metrics must be tensors that lead with `replica`")
        if not all(np.isfinite(leaf).all() for leaf in leaves):
            raise AssertionError("the state or the metrics went non-finite")
        return [leaf.numpy().astype(float) for leaf in leaves]

    compiled = tf.function(one_iteration, jit_compile=True, autograph=False)
    together = train(compiled, [11, 12, 13])
    if not _close(together, train(compiled, [11, 12, 13]), 0):
        raise AssertionError("the method is not repeatable: take all randomness from the seed")
    # Seed 12 moves to another place, among other seeds. One program runs both, so they must agree.
    elsewhere = train(compiled, [12, 21, 22])
    if not _close([x[1] for x in together], [x[0] for x in elsewhere], 1e-6):
        raise AssertionError("the method mixes its seeds: look for a sum or mean over `replica`")
    if not _close(together, train(one_iteration, [11, 12, 13]), 1e-3):
        raise AssertionError("the method differs when compiled: keep all state in the state")


def _learns_to_pay(method: Method) -> bool:
    pays = any(getattr(type(method), x) is not getattr(Method, x) for x in ("give", "pay"))
    return pays and not method.pays_by_rule


def _with_three_agents(method: Method) -> tuple[Method, Game] | None:
    """Two agents cannot reveal a giver that receives the gradients of the others."""
    room = EscapeRoom(EscapeRoomSettings(n_agents=3, min_at_lever=2))
    try:
        game = method.wrap(room, method.settings)
        larger = type(method)(method.settings, game.spec)
        seed, hyper = tf.constant([0]), Hyper(numbers_of(method.settings, 1), tf.constant([0]))
        iterate(larger, game, larger.init(seed), seed, hyper)
    except Exception as error:
        warnings.warn(
            f"the gradients are checked with two agents only, because the method does not run on "
            f"Escape Room with three ({error}); pass it a game that has three",
            stacklevel=3,
        )
        return None
    return larger, game


def _room_for(method: Method) -> Game:
    n_agents, max_steps = max(method.spec.n_agents, 2), method.spec.max_steps
    room = EscapeRoom(EscapeRoomSettings(n_agents=n_agents, max_steps=max_steps))
    if room.spec.observation_shape != method.spec.observation_shape:
        raise ValueError("this method was built for another game: call check(method, game)")
    return room


def _close(first: list[np.ndarray], second: list[np.ndarray], tolerance: float) -> bool:
    return all(
        np.abs(a - b).max(initial=0) <= tolerance * np.abs(a).max(initial=_LEAST_SIZE)
        for a, b in zip(first, second, strict=True)
    )
