"""LOLA with continuous gifts. It stands apart because TensorFlow Probability is slow to import."""

from lio.alg.baselines.continuous_gifts import ContinuousGifts, ContinuousGiftSettings
from lio.alg.baselines.lola import LOLA, LolaSettings


class ContinuousLolaSettings(LolaSettings, ContinuousGiftSettings):
    defaults = {"lr_lookahead": 0.1}


class ContinuousLOLA(LOLA, ContinuousGifts):
    label = "LOLA, continuous gifts"
    Settings = ContinuousLolaSettings
