"""Learning to incentivize other learning agents. docs/api.md lists the public interface."""

from typing import TYPE_CHECKING

from lio.env.base_settings import InputError
from lio.env.importing import lazy_exports

if TYPE_CHECKING:
    from lio.plot.runs import Run
    from lio.training.train import train

__all__ = ["InputError", "Run", "train"]
__getattr__ = lazy_exports(__name__, {"training.train": ["train"], "plot.runs": ["Run"]})
