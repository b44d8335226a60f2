"""Change the incentive loss: clip the returns by which a giver judges its recipients.

python examples/incentive_loss.py [section.key=value ...]
"""

import sys

import lio  # first, so that TensorFlow starts quietly
import tensorflow as tf


class ClippedLIO(lio.alg.LIO):
    class Settings(lio.alg.LIOSettings):
        clip: float = 3.0  # now a setting like any other: alg.clip=5

    def incentive_loss(self, log_probs, advantages, hyper):
        """Both are [replica, giver, recipient, episode, step], or broadcast to it."""
        limit = hyper.clip[:, None, None, None, None]
        clipped = tf.maximum(tf.minimum(advantages, limit), -limit)
        return -tf.reduce_sum(log_probs * clipped, axis=[-2, -1])


if __name__ == "__main__":
    edited = lio.train("quick", sys.argv[1:], method=ClippedLIO)
    plain = lio.train("quick", [word for word in sys.argv[1:] if "alg.clip" not in word])
    lio.plot.curves([edited, plain])
