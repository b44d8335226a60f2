"""Compiled calls on batches of any size."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import tensorflow as tf

from lio.alg.core.actor import Actor, Past
from lio.alg.core.tensors import tree_map
from lio.env.game import Game, View
from lio.errors import InputError
from lio.trained.inputs import Batch


class Bucketed:
    """Pads a batch to one of a few sizes, so that only those are ever compiled."""

    def __init__(self, function: Callable[[Any], Any], sizes: tuple[int, ...]) -> None:
        """`function` takes a nest of tensors and returns one; all lead with the batch's rows."""
        self.function, self.sizes = function, sizes
        self.programs: dict[tuple[int, ...], Any] = {}

    def __call__(self, inputs: Any) -> Any:
        leaves = tf.nest.flatten(inputs)
        rows, parts = len(leaves[0]), []
        # Each argument of a call costs about 0.1 ms, so they go in as one array of bytes.
        widths = [math.prod(x.shape[1:]) * x.itemsize for x in leaves]
        flat = (np.ascontiguousarray(x).reshape(-1).view(np.uint8) for x in leaves)
        packed = np.hstack([x.reshape(rows, width) for x, width in zip(flat, widths, strict=True)])
        for start in range(0, max(rows, 1), self.sizes[-1]):
            count = min(rows - start, self.sizes[-1])
            size = next(size for size in self.sizes if size >= count)
            part = np.zeros((size, packed.shape[1]), np.uint8)
            part[:count] = packed[start : start + count]
            if part.shape not in self.programs:
                self.programs[part.shape] = self._compiled(inputs, widths, size)
            outputs = self.programs[part.shape](part)
            parts.append({name: x.numpy()[:count] for name, x in outputs.items()})
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}

    def _compiled(self, layout: Any, widths: list[int], size: int) -> Any:
        def unpacked(data: tf.Tensor, like: np.ndarray) -> tf.Tensor:
            shape = [size, *like.shape[1:]]
            if like.itemsize == 1:
                return tf.cast(tf.reshape(data, shape), like.dtype)
            return tf.bitcast(tf.reshape(data, [*shape, like.itemsize]), like.dtype)

        def call(packed: tf.Tensor) -> Any:
            leaves = map(unpacked, tf.split(packed, widths, axis=1), tf.nest.flatten(layout))
            return self.function(tf.nest.pack_sequence_as(layout, list(leaves)))

        compiled = tf.function(call, jit_compile=True, autograph=False)
        return compiled.get_concrete_function(tf.TensorSpec([size, sum(widths)], tf.uint8))


def with_game_state(batch: Batch, game: Game, game_state: Any, needed: bool) -> Batch:
    if not needed:
        return batch
    return batch._replace(game_state=checked_game_state(game, game_state, len(batch.agent)))


def checked_game_state(game: Game, game_state: Any, rows: int) -> Any:
    if game_state is None:
        raise InputError(
            "scripts, designers and centralised learners need game_state: the game's own state, "
            "as its `reset` and `step` return it, with a row per observation"
        )
    like = game.example_state()
    expected = [(rows, *x.shape[1:]) for x in tf.nest.flatten(like)]
    if (
        type(game_state) is not type(like)
        or [np.shape(x) for x in tf.nest.flatten(game_state)] != expected
    ):
        raise InputError(f"game_state must be a {type(like).__name__} with shapes {expected}")
    return tree_map(lambda x, model: np.asarray(x, model.dtype.as_numpy_dtype), game_state, like)


def decide(
    game: Game, actor: Actor, weights: Any, batch: Batch, by_replica: bool, state: Any = None
) -> dict[str, tf.Tensor]:
    """Show each row to every seat, and keep its own agent's answer.

    Rows are replicas, each with its own weights, or else the episodes of one replica. With the
    method's `state`, the result has the critic's value, if there is one.
    """

    def laid_out(x: tf.Tensor) -> tf.Tensor:
        """[row, agent, ...] → [replica, agent, episode, ...]"""
        return (
            x[:, :, None] if by_replica else tf.transpose(x, [1, 0, *range(2, x.shape.rank)])[None]
        )

    def to_all(x: tf.Tensor) -> tf.Tensor:
        return tf.stack([x] * game.spec.n_agents, axis=1)

    def own(x: tf.Tensor) -> tf.Tensor:
        x = x[:, :, 0] if by_replica else tf.transpose(x[0], [1, 0, *range(2, x.shape.rank - 1)])
        return tf.gather(x, batch.agent, batch_dims=1)

    view = View(to_all(batch.observation), batch.legal)
    if tf.nest.flatten(batch.game_state):
        whole = game.whole_state(batch.game_state)[:, None]
        view = view._replace(scripts=game.observe(batch.game_state).scripts, whole=whole)
    past = Past(to_all(batch.memory), to_all(batch.prev_action), batch.prev_reward)
    view, past, noise = tree_map(laid_out, (view, past, batch.noise))

    choice = actor.act(weights, view, past, noise, tf.zeros(noise.shape[:1]))
    action, logits = own(choice.action), own(choice.logits)
    results = {
        "action": action,
        "state": batch.memory if choice.memory is None else own(choice.memory),
        "action_dist_inputs": logits,
    }
    if not any(game.spec.continuous):
        results["action_logp"] = tf.gather(tf.nn.log_softmax(logits), action, batch_dims=1)
    if state is not None and (value := actor.value(state, view, past)) is not None:
        results["vf_preds"] = own(value)
    return results
