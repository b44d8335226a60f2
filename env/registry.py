"""The built-in games, by `env.name`."""

from lio.env import settings
from lio.env.base_settings import Settings

# name: (module:class, its settings). With None, the class's own `Settings` attribute is used.
GAMES: dict[str, tuple[str, type[Settings] | None]] = {
    "escape_room": ("lio.env.escape_room:EscapeRoom", settings.EscapeRoomSettings),
    "asymmetric_room": ("lio.env.asymmetric_room:AsymmetricRoom", settings.AsymmetricRoomSettings),
    "matrix": ("lio.env.matrix_game:MatrixGame", settings.MatrixGameSettings),
    "two_step": ("lio.env.two_step:TwoStep", settings.GameSettings),
    "coin": ("lio.env.coin:Coin", settings.CoinSettings),
    "cleanup": ("lio.env.grid.cleanup:Cleanup", settings.CleanupSettings),
    "harvest": ("lio.env.grid.harvest:Harvest", settings.HarvestSettings),
    "outside": ("lio.env.outside.game:OutsideGame", settings.KeywordSettings),  # by env.factory
}
