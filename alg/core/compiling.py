"""Where XLA begins and ends. It takes a whole program, unless the game calls Python."""

from collections.abc import Callable
from typing import Any

import tensorflow as tf

from lio.alg.core.tensors import T
from lio.env.game import Game, GameSpec


def program(game: Game, function: Callable[..., T], *example: Any) -> Callable[..., T]:
    """Compile a function that plays `game`; if given `example` arguments, for their shapes only."""
    compiled = tf.function(function, jit_compile=not game.spec.on_host, autograph=False)
    compiled = compiled.get_concrete_function(*example) if example else compiled
    return lambda *arguments: game.run(lambda: compiled(*arguments))


def compiled_part(spec: GameSpec, function: Callable[[], T]) -> T:
    """Call a part of a program that leaves the game alone, and see that XLA compiles it."""
    if not spec.on_host or tf.executing_eagerly():
        return function()
    result: T = tf.function(function, jit_compile=True, autograph=False)()
    return result


def compiled_between_rollouts(
    spec: GameSpec, update: Callable[[Any], T], play: Callable[[Any], Any]
) -> T:
    """`update(play)`, with all but `play` compiled by XLA.

    For a game on the host, one piece runs `update` until it asks to play. The next runs it again
    from its start, and hands it those episodes. So `update` must make the same calls each time.
    """
    if not spec.on_host or tf.executing_eagerly():
        return update(play)
    played: list[Any] = []

    def as_far_as_possible() -> dict[str, Any]:
        left = list(played)

        def replay(weights: Any) -> Any:
            if not left:
                raise _WantsToPlay(weights)
            return left.pop(0)

        try:
            return {"result": update(replay)}
        except _WantsToPlay as wanted:
            return {"weights": wanted.args[0]}

    while "weights" in (reached := compiled_part(spec, as_far_as_possible)):
        played.append(play(reached["weights"]))
    result: T = reached["result"]
    return result


class _WantsToPlay(Exception):
    pass
