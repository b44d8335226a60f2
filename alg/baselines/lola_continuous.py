"""LOLA with continuous gifts. It stands apart because TensorFlow Probability is slow to import."""

from lio.alg.baselines.continuous_gifts import ContinuousGifts, ContinuousGiftSettings
from lio.alg.baselines.lola import LOLA, LolaSettings
from lio.env.base_settings import Rate


class ContinuousLolaSettings(ContinuousGiftSettings, LolaSettings):
    lr_lookahead: Rate = 0.1


class ContinuousLOLA(LOLA, ContinuousGifts):
    Settings = ContinuousLolaSettings
