"""The method that acts and pays by a checkpoint as the release that wrote it did."""

from typing import Any

from lio.compat.checkpoints import Arrays, has_former_learner, has_former_wages
from lio.compat.critic import with_former_critics


def reader_of(factory: Any, arrays: Arrays) -> Any:
    """`factory` made the method that trained. For a checkpoint of today's, it is the answer."""
    if has_former_wages(arrays):
        from lio.compat.wages import former_wages  # or every run that loads would import lio_wages

        factory = former_wages(factory, arrays)
    return with_former_critics(factory) if has_former_learner(arrays) else factory
