"""Who may pay whom. Imports no TensorFlow."""

import numpy as np


def pay_graph(givers: np.ndarray) -> np.ndarray:
    """Return who may pay whom, as `[giver, recipient]`, bool. Nobody pays itself.

    `givers` is such a graph already, or an `[agent]` mask of those who may pay all the others.
    """
    graph: np.ndarray = np.reshape(givers, (len(givers), -1)) & ~np.eye(len(givers), dtype=bool)
    return graph
