"""The rivals of `lio_wages` whose pay is real too. Amounts are in typical rewards."""

from lio.alg.baselines.discrete_gifts import DiscreteGifts, GiftSettings
from lio.alg.lio import LIO
from lio.alg.lio_settings import LIOSettings


class GiftingSettings(GiftSettings):
    defaults = {"learner": "shared", "gift_cost": 1.0, "max_incentive": 0.5}


class ZeroSumGifting(DiscreteGifts):
    label = "zero-sum gifting"
    Settings = GiftingSettings


class ChargedSettings(LIOSettings):
    defaults = {"learner": "shared", "cost": "chain_rule", "incentive_layers": (32, 32)}


class ChargedLIO(LIO):
    label = "LIO, charged in full"
    Settings = ChargedSettings
