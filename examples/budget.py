"""Give each giver a budget per episode.

python examples/budget.py [section.key=value ...]
"""

import sys

import lio  # first, so that TensorFlow starts quietly
import tensorflow as tf

BUDGET = 1.5


class BudgetLIO(lio.alg.LIO):
    def give(self, weights, steps, spent):
        """The rollout calls this on one step, and the tape on whole episodes."""
        wanted = super().give(weights, steps, spent)  # [replica, giver, recipient, episode, step]
        per_step = tf.reduce_sum(tf.abs(wanted), axis=2)  # a fine costs as much as a payment
        before = spent[..., None] + tf.cumsum(per_step, axis=-1, exclusive=True)
        left = tf.maximum(BUDGET - before, 0)
        affordable = tf.minimum(left / (per_step + 1e-8), 1)
        return wanted * affordable[:, :, None]


if __name__ == "__main__":
    edited = lio.train("quick", sys.argv[1:], method=BudgetLIO)
    plain = lio.train("quick", sys.argv[1:])
    lio.plot.curves([edited, plain], ["collective_return", "given_0", "given_1"])
