"""The default architectures: ordinary Keras models, written for one agent."""

from collections.abc import Sequence

import keras


def perceptron(
    observation_shape: tuple[int, ...],
    widths: Sequence[int],
    outputs: int,
    extra_inputs: int | None = None,
    output_bias: bool = True,
) -> keras.Model:
    """ReLU layers of `widths`. With `extra_inputs`, the model takes `[observation, extra]`."""
    inputs = [keras.Input(observation_shape)]
    x = inputs[0]
    if extra_inputs is not None:
        inputs.append(keras.Input((extra_inputs,)))
        x = keras.layers.Concatenate()([x, inputs[1]])
    for index, width in enumerate(widths, start=1):
        x = keras.layers.Dense(width, "relu", name=f"dense{index}")(x)
    x = keras.layers.Dense(outputs, use_bias=output_bias, name="output")(x)
    return keras.Model(inputs if len(inputs) > 1 else inputs[0], x)
