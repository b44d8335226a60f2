"""Counter-based noise: a number depends only on (seed, iteration, purpose, episode, step, index).

TensorFlow's stateless streams differ between XLA and eager and take no batch of keys, so this is
Threefry-2x32 (Salmon et al., 2011) in integer operations. Changing it changes every stored result.
"""

from typing import NamedTuple

import numpy as np
import tensorflow as tf

# Purposes. The rollouts of one iteration take TRAINING, TRAINING + 1, ...
WEIGHTS, EVALUATION, FRESH, REPLAY, TRAINING = 0, 1, 2, 3, 16
PROBES, PARTNERS = 4, 128  # added to the purpose that they belong to
MAX_PER_STEP = 2**19

_ROTATIONS = ((13, 15, 26, 6), (17, 29, 16, 24))


@tf.function(input_signature=[tf.TensorSpec(None, tf.uint32)] * 4, autograph=False)  # type: ignore[untyped-decorator]
def threefry(
    key0: tf.Tensor, key1: tf.Tensor, x0: tf.Tensor, x1: tf.Tensor
) -> tuple[tf.Tensor, tf.Tensor]:
    """Encrypt the counter (x0, x1) in 20 rounds. All four are uint32, and broadcast."""
    keys = [key0, key1, key0 ^ key1 ^ 0x1BD11BDA]
    x0, x1 = x0 + key0, x1 + key1
    for block in range(1, 6):
        for bits in _ROTATIONS[(block - 1) % 2]:
            x0 += x1
            x1 = x0 ^ (tf.bitwise.left_shift(x1, bits) | tf.bitwise.right_shift(x1, 32 - bits))
        x0, x1 = x0 + keys[block % 3], x1 + (keys[(block + 1) % 3] + block)
    return x0, x1


class Stream(NamedTuple):
    """One purpose's noise at one iteration."""

    seed: tf.Tensor  # [replica]
    iteration: tf.Tensor  # [replica]
    purpose: int
    first_episode: tf.Tensor | int = 0

    def bits(self, episodes: int, steps: int, size: int) -> tf.Tensor:
        """[step, replica, episode, size], uint32. Step-major, as the rollout consumes it."""
        if size > MAX_PER_STEP:
            raise ValueError(f"a step needs {size} random numbers; the limit is {MAX_PER_STEP}")
        pairs, replicas = (size + 1) // 2, self.seed.shape[0]
        episode = (self.purpose << 24) + self.first_episode + tf.range(episodes, dtype=tf.int32)
        place = (np.arange(steps)[:, None, None, None] << 18) + np.arange(pairs)
        words = threefry(
            tf.cast(self.seed, tf.uint32)[:, None, None],
            tf.cast(self.iteration, tf.uint32)[:, None, None],
            tf.cast(episode, tf.uint32)[:, None],
            tf.constant(place, tf.uint32),
        )
        both = tf.reshape(tf.stack(words, axis=-1), [steps, replicas, episodes, 2 * pairs])
        return both[..., :size]

    def uniform(self, episodes: int, steps: int, size: int) -> tf.Tensor:
        """[step, replica, episode, size], float32, never 0 or 1."""
        top_bits = tf.cast(tf.bitwise.right_shift(self.bits(episodes, steps, size), 9), tf.int32)
        return (tf.cast(top_bits, tf.float32) + 0.5) * 2.0**-23


def sample(probabilities: tf.Tensor, noise: tf.Tensor) -> tf.Tensor:
    """Draw from `[..., action]` by an exponential race, which a zero probability can never win."""
    return tf.argmax(probabilities / -tf.math.log(noise), axis=-1, output_type=tf.int32)
