"""Running a one-agent Keras model on a stack of weights and inputs."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import keras
import tensorflow as tf

from lio.alg.nets.layers import PatchConv2D, convolve
from lio.alg.nets.one_hot import OneHot
from lio.alg.nets.products import product


def vectorized(
    model: keras.Model, weights: Sequence[tf.Tensor], inputs: Sequence[tf.Tensor]
) -> Any:
    """Any model. Weights are `[stack, ...]`; inputs and the result are `[stack, row, ...]`."""

    def one_agent(arguments: tuple[list[tf.Tensor], list[tf.Tensor]]) -> tf.Tensor:
        own, batch = arguments
        return model.stateless_call(own, [], batch if len(batch) > 1 else batch[0])[0]

    return tf.vectorized_map(one_agent, (list(weights), list(inputs)))


def regularization(
    model: keras.Model, weights: Sequence[tf.Tensor], inputs: Sequence[tf.Tensor]
) -> Any:
    """Return `[stack, row]`: the sum of the model's regularisers, if that row were the batch."""

    def one_agent(arguments: tuple[list[tf.Tensor], list[tf.Tensor]]) -> tf.Tensor:
        own, batch = arguments

        def one_row(row: list[tf.Tensor]) -> tf.Tensor:
            alone = [x[None] for x in row] if len(row) > 1 else row[0][None]
            return tf.add_n(model.stateless_call(own, [], alone, return_losses=True)[2])

        return tf.vectorized_map(one_row, batch)

    return tf.vectorized_map(one_agent, (list(weights), list(inputs)))


def for_each_agent(function: Any, weight: tf.Tensor) -> tf.Tensor:
    """Apply a function of one agent's weight to a `[replica, agent, ...]` stack of them."""
    stack = tf.reshape(weight, [-1, *weight.shape[2:]])
    return tf.reshape(tf.vectorized_map(function, stack), weight.shape)


def by_hand(model: keras.Model, weights: Sequence[tf.Tensor], inputs: Sequence[Any]) -> Any:
    """The same as `vectorized`, for models that `runs_by_hand`. It traces and runs faster."""
    stacked = {id(v): w for v, w in zip(model.trainable_variables, weights, strict=True)}

    def rule_for(layer: keras.Layer) -> Any:
        return partial(_RULES[type(layer)], layer, [stacked[id(v)] for v in layer.weights])

    return features(model._run_through_graph(list(inputs), rule_for))


def features(x: tf.Tensor | OneHot) -> tf.Tensor:
    return x.features() if isinstance(x, OneHot) else x


def runs_by_hand(model: keras.Model) -> bool:
    def is_plain(layer: Any) -> bool:
        if type(layer) is keras.layers.Dense:
            return len(layer.output.shape) == 2 and not layer.lora_enabled
        if type(layer) is keras.layers.Concatenate:
            return bool(layer.axis == -1)
        if type(layer) is keras.layers.Flatten:
            return bool(layer.data_format == "channels_last")
        return type(layer) in (PatchConv2D, keras.layers.InputLayer)

    return isinstance(model, keras.Function) and all(map(is_plain, model.operations))


def _dense(layer: keras.Layer, weights: list[tf.Tensor], x: Any) -> tf.Tensor:
    x = x.times(weights[0]) if isinstance(x, OneHot) else product(x, weights[0])
    return layer.activation(x + weights[1][:, None] if layer.use_bias else x)


def _flatten(layer: keras.Layer, weights: list[tf.Tensor], x: Any) -> Any:
    return x.flattened() if isinstance(x, OneHot) else tf.reshape(x, [*x.shape[:2], -1])


def _concatenate(layer: keras.Layer, weights: list[tf.Tensor], xs: list[Any]) -> Any:
    first, *rest = xs[0], *map(features, xs[1:])
    if isinstance(first, OneHot) and first.beside is not None:
        return replace(first, beside=(*first.beside, *rest))
    return tf.concat([features(first), *rest], axis=-1)


_RULES: dict[type, Any] = {
    keras.layers.Dense: _dense,
    PatchConv2D: lambda layer, weights, x: layer.activation(convolve(features(x), *weights)),
    keras.layers.Flatten: _flatten,
    keras.layers.Concatenate: _concatenate,
}
