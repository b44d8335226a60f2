"""Log a new metric: how far each agent's policy moves in an iteration.

python examples/new_metric.py [section.key=value ...]
"""

import sys

import lio  # first, so that TensorFlow starts quietly
import tensorflow as tf


class WatchedLIO(lio.alg.LIO):
    def update(self, state, first, play, hyper):
        after, metrics = super().update(state, first, play, hyper)
        moves = [new - old for new, old in zip(after.policy, state.policy, strict=True)]
        flat = tf.concat([tf.reshape(move, [*move.shape[:2], -1]) for move in moves], axis=-1)
        # [replica, agent] becomes the columns policy_step_0, policy_step_1, ...
        return after, {**metrics, "policy_step": tf.norm(flat, axis=-1)}


if __name__ == "__main__":
    edited = lio.train("quick", sys.argv[1:], method=WatchedLIO)
    plain = lio.train("quick", sys.argv[1:])
    print(edited.metrics.groupby("iteration")["policy_step_0"].mean().tail())
    lio.plot.curves([edited, plain], ["collective_return", "policy_step_0"])
