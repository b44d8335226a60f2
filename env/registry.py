"""The built-in games, by `env.name`."""

from lio.env import field_settings, settings
from lio.env.base_settings import Settings

# name: (module:class, its settings). With None, the class's own `Settings` attribute is used.
GAMES: dict[str, tuple[str, type[Settings] | None]] = {
    "escape_room": ("lio.env.escape_room:EscapeRoom", settings.EscapeRoomSettings),
    "asymmetric_room": ("lio.env.asymmetric_room:AsymmetricRoom", settings.AsymmetricRoomSettings),
    "matrix": ("lio.env.matrix_game:MatrixGame", settings.MatrixGameSettings),
    "two_step": ("lio.env.two_step:TwoStep", settings.GameSettings),
    "cleanup": ("lio.env.grid.cleanup:Cleanup", settings.CleanupSettings),
    "harvest": ("lio.env.grid.harvest:Harvest", settings.HarvestSettings),
    "dilemma": ("lio.env.dilemma:Dilemma", field_settings.DilemmaSettings),
    "coin": ("lio.env.grid.coin:Coin", field_settings.CoinSettings),
    "pola_coin": ("lio.env.grid.pola_coin:PolaCoin", field_settings.PolaCoinSettings),
    "tag_harvest": ("lio.env.grid.tag_harvest:TagHarvest", field_settings.TagHarvestSettings),
    "ssd_cleanup": ("lio.env.grid.ssd_cleanup:SSDCleanup", field_settings.SSDCleanupSettings),
    "ssd_harvest": ("lio.env.grid.ssd_harvest:SSDHarvest", field_settings.SSDHarvestSettings),
    "outside": ("lio.env.outside.game:OutsideGame", settings.KeywordSettings),  # by env.factory
}
