"""Games as pure tensor functions. Nothing here knows of learning."""

from typing import TYPE_CHECKING

from lio.env.settings import GameSettings, GridWorldSettings
from lio.importing import lazy_exports

if TYPE_CHECKING:
    from lio.env.conformance import check
    from lio.env.game import Board, Game, GameSpec, Outcome, View
    from lio.env.grid.world import GridWorld

__all__ = [
    "Board",
    "Game",
    "GameSettings",
    "GameSpec",
    "GridWorld",
    "GridWorldSettings",
    "Outcome",
    "View",
    "check",
]
__getattr__ = lazy_exports(
    __name__,
    {
        "conformance": ["check"],
        "game": ["Board", "Game", "GameSpec", "Outcome", "View"],
        "grid.world": ["GridWorld"],
    },
)
