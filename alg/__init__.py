"""Networks, rollouts, losses and methods. Nothing here reads or writes files.

Axes come in one order, and docstrings use these names: `[replica, agent, episode, step, ...]`.
A replica is an independent run. Between pairs of agents, `agent` becomes `giver, recipient`.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
