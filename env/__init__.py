"""Games as pure tensor functions. Nothing here knows of learning."""

from typing import TYPE_CHECKING

from lio.env.settings import GameSettings
from lio.importing import lazy_exports

if TYPE_CHECKING:
    from lio.env.conformance import check
    from lio.env.game import Board, Game, GameSpec, Outcome, View

__all__ = ["Board", "Game", "GameSettings", "GameSpec", "Outcome", "View", "check"]
__getattr__ = lazy_exports(
    __name__, {"conformance": ["check"], "game": ["Board", "Game", "GameSpec", "Outcome", "View"]}
)
