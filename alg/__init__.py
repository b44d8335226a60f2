"""Networks, rollouts, losses and methods. Nothing here reads or writes files.

Axes come in one order, and docstrings use these names: `[replica, agent, episode, step, ...]`.
A replica is an independent run. Between pairs of agents, `agent` becomes `giver, recipient`.
"""

from typing import TYPE_CHECKING

from lio.alg.auto_settings import AutoSettings
from lio.alg.settings import LIOSettings, MethodSettings
from lio.importing import lazy_exports

if TYPE_CHECKING:
    from lio.alg.conformance import check
    from lio.alg.core.actor import Choice
    from lio.alg.core.recording import held_constant, report_gradient
    from lio.alg.learners.learner import Learner
    from lio.alg.lio import LIO
    from lio.alg.lio_auto import LIOAuto
    from lio.alg.method import Method

__all__ = [
    "LIO",
    "AutoSettings",
    "Choice",
    "LIOAuto",
    "LIOSettings",
    "Learner",
    "Method",
    "MethodSettings",
    "check",
    "held_constant",
    "report_gradient",
]
__getattr__ = lazy_exports(
    __name__,
    {
        "conformance": ["check"],
        "core.actor": ["Choice"],
        "core.recording": ["held_constant", "report_gradient"],
        "learners.learner": ["Learner"],
        "lio": ["LIO"],
        "lio_auto": ["LIOAuto"],
        "method": ["Method"],
    },
)
