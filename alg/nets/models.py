"""The default architectures: ordinary Keras models, written for one agent."""

import math
from collections.abc import Sequence
from typing import Any

import keras

from lio.alg.nets.layers import PatchConv2D
from lio.alg.nets.network import Sizes
from lio.alg.settings import NetworkSettings


def default_model(
    settings: NetworkSettings,
    sizes: Sizes,
    widths: Sequence[int],
    outputs: int,
    extra_inputs: int | None = None,
    output_bias: bool = True,
    join_late: bool = False,
) -> keras.Model:
    """Dense layers of `widths`, behind a convolution if the observation is an image.

    With `extra_inputs` the model takes `[observation, extra]`. The extra features join a vector
    at once, and an image after the first hidden layer, as they also do with `join_late`.
    """
    activation = settings.hidden_activation
    is_image = len(sizes.observation) == 3 and settings.conv_filters > 0
    inputs = [keras.Input(sizes.observation)]
    x = inputs[0]
    if is_image:
        x = PatchConv2D(settings.conv_filters, activation=activation, name="conv")(x)
    if len(sizes.observation) != 1:
        x = keras.layers.Flatten()(x)

    for index, width in enumerate([*widths, outputs]):
        if extra_inputs is not None and index == (is_image or join_late):
            inputs.append(keras.Input((extra_inputs,)))
            x = keras.layers.Concatenate()([x, inputs[1]])
        if index < len(widths):
            start = _initializers(settings, x.shape[-1], is_output=False)
            x = keras.layers.Dense(width, activation, True, *start, name=f"dense{index + 1}")(x)
        else:
            start = _initializers(settings, x.shape[-1], is_output=True)
            x = keras.layers.Dense(width, None, output_bias, *start, name="output")(x)
    return keras.Model(inputs if len(inputs) > 1 else inputs[0], x)


def _initializers(settings: NetworkSettings, inputs: int, is_output: bool) -> tuple[Any, Any]:
    """Return those of a dense layer's kernel and bias."""
    scaled = keras.initializers.VarianceScaling
    drawn = keras.initializers.RandomUniform(-1 / math.sqrt(inputs), 1 / math.sqrt(inputs))
    glorot = scaled(1.0, "fan_avg", "uniform")
    if settings.weight_init == "fan_in":
        return scaled(1 / 3, "fan_in", "uniform"), drawn
    if settings.weight_init == "glorot":
        return glorot, "zeros"
    # With zero biases, no hidden unit would learn from an observation that is all zeros.
    return (scaled(0.1**2, "fan_avg", "uniform"), "zeros") if is_output else (glorot, drawn)


def linear_model(sizes: Sizes) -> keras.Model:
    """observation → [value], starting from zero."""
    observation = keras.Input(sizes.observation)
    output = keras.layers.Dense(1, kernel_initializer="zeros")
    return keras.Model(observation, output(keras.layers.Flatten()(observation)))
