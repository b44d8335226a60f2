"""Loops over steps that are traced once, however long the episode."""

import functools
from collections.abc import Callable
from typing import Any

import tensorflow as tf

from lio.alg.core.tensors import T, tree_map

Cell = Callable[[Any, Any, Any], tuple[Any, Any]]


def scan(
    body: Callable[[T, Any], tuple[T, Any]],
    carry: T,
    inputs: Any,
    at_rest: Callable[[T], tf.Tensor] | None = None,
) -> tuple[T, Any]:
    """Run `carry, output = body(carry, x)` along the first axis of `inputs`; stack the outputs.

    Eagerly it is a plain Python loop. Compiled, no tape can see through it.
    Once `at_rest(carry)`, the body runs one more time, and its output stands for all the rest.
    """
    length = tf.nest.flatten(inputs)[0].shape[0]

    def at(index: Any) -> Any:
        return tree_map(lambda x: tf.gather(x, index), inputs)

    if tf.executing_eagerly():
        outputs = []
        for step in range(length):
            last = at_rest is not None and at_rest(carry)
            carry, output = body(carry, at(step))
            outputs.append(output)
            if last:
                break
        outputs += outputs[-1:] * (length - len(outputs))
        return carry, tree_map(lambda *steps: tf.stack(steps), *outputs)

    traced = tf.function(body, autograph=False).get_concrete_function(carry, at(0))
    _, layout = traced.structured_outputs

    def advance(index: tf.Tensor, end: Any, carry: T, arrays: list[Any]) -> tuple[Any, ...]:
        if at_rest is not None:
            end = tf.where(at_rest(carry), index + 1, end)
        carry, output = traced(carry, at(index))
        written = [a.write(index, x) for a, x in zip(arrays, tf.nest.flatten(output), strict=True)]
        return index + 1, end, carry, written

    empty = [
        tf.TensorArray(x.dtype, length, element_shape=x.shape) for x in tf.nest.flatten(layout)
    ]
    _, end, carry, arrays = tf.while_loop(
        lambda index, end, *_: index < (length if at_rest is None else end),
        advance,
        (0, length, carry, empty),
    )
    stacked = [tf.ensure_shape(a.stack(), [length, *a.element_shape]) for a in arrays]
    if at_rest is not None:
        stacked = [tf.gather(x, tf.minimum(tf.range(length), end - 1)) for x in stacked]
    return carry, tf.nest.pack_sequence_as(layout, stacked)


def repeat(body: Callable[[T], T], carry: T, times: int) -> T:
    """Apply `body` so many times. No tape can see through it once it is compiled."""
    if times == 1 or tf.executing_eagerly():
        return functools.reduce(lambda before, _: body(before), range(times), carry)
    repeated: T = tf.while_loop(
        lambda done, _: done < times, lambda done, x: (done + 1, body(x)), (0, carry)
    )[1]
    return repeated


def recurrence(cell: Cell, weights: Any, start: Any, inputs: Any) -> tuple[Any, Any]:
    """A `scan` of `cell(weights, carry, x)` over floats, differentiable to any order.

    Its gradient is another recurrence, backwards in time. That of TensorFlow's own loop does not
    compile inside the training loop. `cell` must take every tensor through its arguments.
    """
    arguments = weights, start, inputs
    layout: list[Any] = []

    def forward(weights: Any, start: Any, inputs: Any) -> tuple[Any, Any, Any]:
        def body(carry: Any, x: Any) -> tuple[Any, Any]:
            following, output = cell(weights, carry, x)
            return following, (output, carry)

        end, (outputs, carries) = scan(body, start, inputs)
        return end, outputs, carries

    def step_back(weights: Any, later: Any, step: Any) -> tuple[Any, Any]:
        """Each `d_` is a gradient with respect to what it names."""
        (d_following, d_weights), (carry, x, d_output, d_carry) = later, step
        sources = tree_map(tf.identity, (weights, carry, x))
        with tf.GradientTape() as tape:
            tape.watch(sources)
            results = tree_map(tf.identity, cell(*sources))
        more = tape.gradient(results, sources, (d_following, d_output), "zero")
        return tree_map(tf.add, (d_carry, d_weights), (more[1], more[0])), more[2]

    def gradient(*upstream: tf.Tensor) -> list[tf.Tensor]:
        d_end, *d_steps = tf.nest.pack_sequence_as(layout[0], upstream)
        steps = _reversed((carries, inputs, *d_steps))
        nothing = tree_map(tf.zeros_like, weights)
        (d_start, d_weights), d_inputs = recurrence(step_back, weights, (d_end, nothing), steps)
        return list(tf.nest.flatten((d_weights, d_start, _reversed(d_inputs))))

    @tf.custom_gradient  # type: ignore[untyped-decorator]
    def run(*leaves: tf.Tensor) -> Any:
        layout.append(
            forward(*tf.nest.pack_sequence_as(arguments, tree_map(tf.stop_gradient, leaves)))
        )
        return tf.nest.flatten(layout[0]), gradient

    results = run(*tf.nest.flatten(arguments))
    end, outputs, carries = tf.nest.pack_sequence_as(layout[0], results)
    return end, outputs


def _reversed(steps: T) -> T:
    return tree_map(lambda x: tf.reverse(x, [0]), steps)
