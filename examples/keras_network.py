"""Swap in a policy network of stock Keras layers.

python examples/keras_network.py [section.key=value ...]
"""

import sys

import lio  # first, so that TensorFlow starts quietly
import keras


class NormalizedLIO(lio.alg.LIO):
    def policy_model(self, sizes):
        """Written for one agent. `value_model` and `incentive_model` can be swapped likewise."""
        return keras.Sequential(
            [
                keras.Input(sizes.observation),
                keras.layers.Dense(32, kernel_initializer="he_normal"),
                keras.layers.LayerNormalization(),
                keras.layers.Activation("tanh"),
                keras.layers.Dense(sizes.actions),
            ]
        )


if __name__ == "__main__":
    edited = lio.train("quick", sys.argv[1:], method=NormalizedLIO)
    plain = lio.train("quick", sys.argv[1:])
    lio.plot.curves([edited, plain])
