"""Figures from run folders. Nothing here imports TensorFlow, or anything that a run names."""

from typing import TYPE_CHECKING

from lio.importing import lazy_exports

if TYPE_CHECKING:
    from lio.plot.learning_curves import curves, figure

__all__ = ["curves", "figure"]
# pandas and matplotlib would slow `lio --help`.
__getattr__ = lazy_exports(__name__, {"learning_curves": ["curves", "figure"]})
