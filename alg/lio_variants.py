"""The published LIO under other settings. A game's preset has the values tuned for that game."""

from lio.alg.lio import LIO
from lio.alg.lio_settings import LIOSettings


class DecentralisedSettings(LIOSettings):
    defaults = {"recipient_model": "opponent_model"}


class DecentralisedLIO(LIO):
    label = "LIO, decentralised"
    Settings = DecentralisedSettings


class PlusSettings(LIOSettings):
    defaults = {"episodes_per_update": 10, "centre_advantages": True}


class LIOPlus(LIO):
    label = "LIO-plus"
    Settings = PlusSettings


class TunedLIO(LIO):
    label = "LIO, tuned"
