"""`lio.load`. TensorFlow is imported only once the run has been found and set up."""

import os
from typing import TYPE_CHECKING, Any

from lio.trained.saved import Saved

if TYPE_CHECKING:
    from lio.trained.agents import Agents


def load(
    run: str | os.PathLike[str],
    seed: int | None = None,
    iteration: int | None = None,
    *,
    update_normalization: bool = False,
    method: Any = None,
    game: Any = None,
) -> "Agents":
    """The agents of one seed (default: the first) at one checkpoint (default: the latest).

    With `update_normalization`, their observation statistics go on learning from what they see.
    `method` and `game` are the classes that trained, where they cannot be imported by name.
    """
    saved = Saved(run, iteration, {"alg": method, "env": game})
    (row,) = saved.rows([saved.seeds[0] if seed is None else seed])
    from lio.trained.agents import Agents

    return Agents(saved, row, update_normalization)
