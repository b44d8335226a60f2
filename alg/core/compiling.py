"""Where XLA begins and ends. It takes a whole program, unless the game calls Python."""

from collections.abc import Callable
from typing import Any

import tensorflow as tf

from lio.alg.core.tensors import T, tree_map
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
    spec: GameSpec, update: Callable[[Any], T], play: Callable[[Any], Any], like: Any = None
) -> T:
    """Return `update(play)`, with all but `play` compiled by XLA. `play` returns nests `like` this.

    For a game on the host, `update` is traced once with stand-ins for the episodes. Its graph is
    then cut at each `play`, and every part hands its results on to the later ones.
    """
    if not spec.on_host or tf.executing_eagerly() or like is None:
        return update(play)
    cuts: list[tuple[int, Any, Any]] = []  # the operations so far, the weights and the stand-in
    results: list[T] = []

    def stand_in(weights: Any) -> Any:
        weights = tree_map(tf.identity, weights)
        operations = len(tf.compat.v1.get_default_graph().get_operations())
        cuts.append((operations, weights, tree_map(tf.identity, like)))
        return cuts[-1][2]

    whole = tf.compat.v1.wrap_function(
        lambda: results.append(tree_map(tf.identity, update(stand_in))), []
    )
    operations = whole.graph.get_operations()
    known: dict[Any, tf.Tensor] = {}  # the values of tensors of that graph, by their references

    def compute(wanted: Any) -> Any:
        part = whole.prune([ref.deref() for ref in known], tf.nest.flatten(wanted))
        return tf.nest.pack_sequence_as(wanted, compiled_part(spec, lambda: part(*known.values())))

    def remember(tensors: Any, values: Any) -> None:
        known.update(
            zip([x.ref() for x in tf.nest.flatten(tensors)], tf.nest.flatten(values), strict=True)
        )

    start = 0
    for end, weights, episodes in cuts:
        read_later = {x.ref() for operation in operations[end:] for x in operation.inputs}
        # Integers are mostly shapes and axes, which XLA must work out while it compiles.
        needed = [
            operation
            for operation in operations[start:end]
            if operation.inputs
            and any(x.ref() in read_later and x.dtype.is_floating for x in operation.outputs)
        ]
        # `prune` never repeats an operation that has handed on one output, so it hands on all.
        handed_on = [x for operation in needed for x in operation.outputs if x.dtype != tf.variant]
        handed_on = [x for x in handed_on if x.ref() not in known]
        weights, values = compute((weights, handed_on))
        remember((handed_on, episodes), (values, play(weights)))
        start = end
    result: T = compute(results[0])
    return result
