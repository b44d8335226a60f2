"""The built-in games, by `env.name`."""

from lio.env.base_settings import Settings
from lio.env.grid import settings as grid
from lio.env.matrix import settings as matrix
from lio.env.rooms import settings as rooms
from lio.env.settings import GameSettings, KeywordSettings

# name: (module:class inside lio.env, its settings). With None, they are the class's `Settings`.
GAMES: dict[str, tuple[str, type[Settings] | None]] = {
    "escape_room": ("rooms.escape:EscapeRoom", rooms.EscapeRoomSettings),
    "asymmetric_room": ("rooms.asymmetric:AsymmetricRoom", rooms.AsymmetricRoomSettings),
    "matrix": ("matrix.repeated:MatrixGame", matrix.MatrixGameSettings),
    "dilemma": ("matrix.repeated:Dilemma", matrix.DilemmaSettings),
    "two_step": ("matrix.two_step:TwoStep", GameSettings),
    "cleanup": ("grid.cleanup:Cleanup", grid.CleanupSettings),
    "harvest": ("grid.harvest:Harvest", grid.HarvestSettings),
    "coin": ("grid.coin:Coin", grid.CoinSettings),
    "pola_coin": ("grid.pola_coin:PolaCoin", grid.PolaCoinSettings),
    "tag_harvest": ("grid.tag_harvest:TagHarvest", grid.TagHarvestSettings),
    "ssd_cleanup": ("grid.ssd:SSDCleanup", grid.SSDCleanupSettings),
    "ssd_harvest": ("grid.ssd:SSDHarvest", grid.SSDHarvestSettings),
    "outside": ("adapters.game:OutsideGame", KeywordSettings),  # by env.factory
}
