"""Figures from run folders. Nothing here imports TensorFlow, or anything that a run names."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lio.plot.learning_curves import curves

__all__ = ["curves"]


def __getattr__(name: str) -> Any:  # pandas and matplotlib would slow `lio --help`
    if name == "curves":
        return importlib.import_module("lio.plot.learning_curves").curves
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
