"""Who may pay whom at each step. Results are [replica, giver, recipient, episode, step], 1 or 0."""

from typing import NamedTuple

import numpy as np
import tensorflow as tf

from lio.alg.core.trajectory import Steps, present


class Reach(NamedTuple):
    graph: np.ndarray  # [giver, recipient], bool
    neighbours_only: bool = False

    def payable(self, steps: Steps) -> tf.Tensor:
        """Return where a giver is present, and may pay a recipient that acted."""
        payable = self._allowed(steps) * steps.acted[:, None]
        return payable * steps.present[:, :, None] if tf.is_tensor(steps.present) else payable

    def partners(self, steps: Steps) -> tf.Tensor:
        """Return where two agents both acted, and each may pay the other."""
        payable = self.payable(steps)
        return payable * tf.transpose(payable, [0, 2, 1, 3, 4])

    def linked(self, steps: Steps) -> tf.Tensor:
        """Return where a giver may pay a recipient and both are present, acting or not."""
        return self._allowed(steps) * present(steps)[:, :, None] * present(steps)[:, None]

    def _allowed(self, steps: Steps) -> tf.Tensor:
        allowed = tf.constant(self.graph[:, :, None, None], steps.acted.dtype)
        if self.neighbours_only and tf.is_tensor(steps.neighbours):
            return allowed * tf.transpose(steps.neighbours, [0, 1, 4, 2, 3])
        return allowed
