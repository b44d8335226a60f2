"""Learning to incentivize other learning agents. docs/api.md lists the public interface."""

import os
from typing import TYPE_CHECKING

from lio import aliases
from lio.errors import InputError
from lio.importing import lazy_exports

if TYPE_CHECKING:
    from lio.analysis.audit import audit
    from lio.analysis.payments import payments
    from lio.compute.runtime import prepare
    from lio.export import parallel_env
    from lio.plot.comparison import compare
    from lio.runs.run import Run
    from lio.trained.loading import load
    from lio.trained.population import Population
    from lio.training.train import train

# TensorFlow and Keras read these when they are imported, which any of our names may cause.
os.environ.setdefault("KERAS_BACKEND", "tensorflow")
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")  # unused by XLA, and it prints at any level

aliases.install()

__version__ = "0.2.0"
__all__ = [
    "InputError",
    "Population",
    "Run",
    "audit",
    "compare",
    "load",
    "parallel_env",
    "payments",
    "prepare",
    "train",
]
__getattr__ = lazy_exports(
    __name__,
    {
        "training.train": ["train"],
        "compute.runtime": ["prepare"],
        "export": ["parallel_env"],
        "plot.comparison": ["compare"],
        "analysis.audit": ["audit"],
        "analysis.payments": ["payments"],
        "runs.run": ["Run"],
        "trained.loading": ["load"],
        "trained.population": ["Population"],
    },
)
