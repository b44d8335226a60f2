"""The default architectures: ordinary Keras models, written for one agent."""

from collections.abc import Sequence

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
    output_gain: float = 1.0,
) -> keras.Model:
    """ReLU layers of `widths`, behind a convolution if the observation is an image.

    With `extra_inputs` the model takes `[observation, extra]`. The extra features join a vector
    at once, and an image after the first hidden layer, as they also do with `join_late`.
    """
    is_image = len(sizes.observation) == 3 and settings.conv_filters > 0
    inputs = [keras.Input(sizes.observation)]
    x = inputs[0]
    if is_image:
        x = PatchConv2D(settings.conv_filters, activation="relu", name="conv")(x)
    if len(sizes.observation) != 1:
        x = keras.layers.Flatten()(x)

    layers = [keras.layers.Dense(w, "relu", name=f"dense{i}") for i, w in enumerate(widths, 1)]
    glorot = keras.initializers.VarianceScaling(output_gain**2, "fan_avg", "uniform")
    layers.append(keras.layers.Dense(outputs, None, output_bias, glorot, name="output"))
    for index, layer in enumerate(layers):
        if extra_inputs is not None and index == (is_image or join_late):
            inputs.append(keras.Input((extra_inputs,)))
            x = keras.layers.Concatenate()([x, inputs[1]])
        x = layer(x)
    return keras.Model(inputs if len(inputs) > 1 else inputs[0], x)


def linear_model(sizes: Sizes) -> keras.Model:
    """observation → [value], starting from zero."""
    observation = keras.Input(sizes.observation)
    output = keras.layers.Dense(1, kernel_initializer="zeros")
    return keras.Model(observation, output(keras.layers.Flatten()(observation)))
