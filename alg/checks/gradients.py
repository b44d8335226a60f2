"""Compares each giver's gradient with finite differences of its own loss, in float64."""

from collections.abc import Callable
from typing import Any

import numpy as np
import tensorflow as tf

from lio.alg.checks.shortcut import verify_shortcut
from lio.alg.core.hyper import Hyper, numbers_of
from lio.alg.core.iteration import iterate
from lio.alg.core.noise import TRAINING, Stream
from lio.alg.core.recording import Recording, recording, report_gradient
from lio.alg.core.rollout import rollout
from lio.alg.core.tensors import named, tree_map
from lio.alg.core.trajectory import Trajectory
from lio.alg.method import Method
from lio.env.game import Game

_STEP, _TOLERANCE = 1e-7, 1e-4
_EPISODES, _MOST_ITERATIONS = 2, 20

Run = Callable[[Any], Any]  # takes a state, and reports gradients to the active recording


def check_gradients(method: Method, game: Game) -> None:
    """Raise AssertionError, naming the giver and the weight, if a gradient is wrong.

    A gradient of zero would agree with anything, so the method trains until none is.
    """
    seed = tf.constant([0])
    state = method.init(seed)
    for iteration in range(1, _MOST_ITERATIONS + 1):
        hyper = Hyper(numbers_of(method.settings, 1), tf.constant([iteration]))
        # One iteration also moves the biases off zero, where a ReLU has no derivative.
        state = iterate(method, game, state, seed, hyper).state
        if _checked_at(method, game, state, hyper):
            return
    raise AssertionError(
        f"the gradients cannot be checked, because after {_MOST_ITERATIONS} iterations one is "
        "still zero or missing. Look for a tf.stop_gradient between the weights and the loss, or "
        "use a game with rewards to pay for; if the pay is not learned, set pays_by_rule = True"
    )


def _checked_at(method: Method, game: Game, state: Any, hyper: Hyper) -> bool:
    """Return whether there were gradients to compare, and none of them was all zeros."""
    seed = tf.constant([0])
    verify_shortcut(method, state, hyper.numbers)
    batches: list[Trajectory] = []

    def batch(index: int, weights: Any) -> Trajectory:
        """The episodes are played once, and stay the same when the weights are nudged."""
        if index == len(batches):
            stream = Stream(seed, hyper.iteration, TRAINING + index)
            played = rollout(
                game, method, _cast(weights, tf.float32), tf.constant([0.5]), stream, _EPISODES
            )
            batches.append(_cast(played, tf.float64))
        return batches[index]

    precise = Hyper(_cast(hyper.numbers, tf.float64), hyper.iteration)

    def update(state: Any) -> None:
        indices = iter(range(10**6))

        def play(weights: Any) -> Trajectory:
            return batch(next(indices), weights)

        method.update(state, play(method.weights(state, precise)), play, precise)

    def pay(state: Any) -> None:
        """For a method that reports no loss, take each giver's total pay as its loss."""
        shape = batches[0].acted.shape[:2]
        weights = [x for _, x in named(state) if x.dtype.is_floating and x.shape[:2] == shape]
        with tf.GradientTape() as tape:
            tape.watch(weights)
            paid, _ = method.transfers(method.weights(state, precise), batches[0].steps)
            each = tf.reduce_sum(tf.cast(paid, tf.float64), axis=[2, 3, 4])
        report_gradient(each, weights, tape.gradient(each, weights, unconnected_gradients="zero"))

    try:
        state = _cast(state, tf.float64)
        update(state)  # plays the episodes, whose own constants must stay out of the recording
        nonzero = _compare(update, state) or _compare(pay, state)
        return bool(nonzero) and all(nonzero)
    except (TypeError, tf.errors.InvalidArgumentError) as error:
        if not any(word in str(error) for word in ("double", "float64")):
            raise
        raise AssertionError(
            "the gradients cannot be checked, because the method mixes in float32 tensors; give "
            f"its constants the dtype of its inputs, or pass gradients=False ({error})"
        ) from error


def _compare(run: Run, state: Any) -> list[bool]:
    """Compare each gradient that `run` reports by weights in `state`. Return which were not 0."""
    with recording() as first:
        run(state)
    paths = {id(leaf): path for path, leaf in named(state)}
    rng, nonzero = np.random.default_rng(0), []
    for index, (loss, weights, gradient) in enumerate(first.gradients):
        pairs = list(zip(tf.nest.flatten(weights), tf.nest.flatten(gradient), strict=True))
        if not all(id(w) in paths and w.shape[:2] == loss.shape for w, _ in pairs):
            continue
        nonzero.append(any(np.any(g) for _, g in pairs))
        for giver in range(loss.shape[1]):
            directions = {id(w): _direction(rng, w, giver) for w, _ in pairs}
            slopes = {id(w): float(np.sum(g * directions[id(w)])) for w, g in pairs}

            def fault(keys: list[int]) -> str:
                chosen = {key: directions[key] for key in keys}  # noqa: B023
                up, down = _nudged_losses(run, state, first, chosen, index)[:, giver]  # noqa: B023
                return _mismatch(sum(slopes[key] for key in keys), up, down)  # noqa: B023

            # All of a giver's weights move at once. Only a mismatch is followed up one by one.
            if overall := fault(list(directions)):
                wrong = [f"{paths[key]} ({why})" for key in directions if (why := fault([key]))]
                raise AssertionError(
                    f"giver {giver}'s gradient disagrees with finite differences of its own loss, "
                    f"for the weight {', '.join(wrong) or overall}. Look for a tf.stop_gradient "
                    "on the way; if one is meant, use lio.alg.held_constant in its place"
                )
    return nonzero


def _direction(rng: np.random.Generator, weight: tf.Tensor, giver: int) -> np.ndarray:
    direction = np.zeros(weight.shape)
    direction[:, giver] = rng.normal(size=direction[:, giver].shape)
    return direction


def _nudged_losses(
    run: Run, state: Any, first: Recording, directions: dict[int, np.ndarray], index: int
) -> np.ndarray:
    """Return loss number `index` a step along the directions and against them, as `[2, agent]`."""
    losses = []
    for step in (_STEP, -_STEP):
        nudged = tree_map(
            lambda x, h=step: x + h * directions[id(x)] if id(x) in directions else x, state
        )
        with recording(replaying=first) as again:
            run(nudged)
        losses.append(again.gradients[index].loss[0])
    return np.array(losses)


def _mismatch(slope: float, up: float, down: float) -> str:
    measured = (up - down) / (2 * _STEP)
    rounding = 1e-14 * (1 + abs(up)) / _STEP
    if abs(slope - measured) <= _TOLERANCE * abs(measured) + rounding:
        return ""
    return f"{slope:.4g} against {measured:.4g}"


def _cast(tensors: Any, dtype: tf.DType) -> Any:
    """Each leaf becomes a tensor of its own, even where a target net shared one with its net."""
    return tree_map(
        lambda x: tf.cast(x, dtype) if tf.convert_to_tensor(x).dtype.is_floating else x, tensors
    )
