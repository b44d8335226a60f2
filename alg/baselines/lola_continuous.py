"""LOLA with continuous gifts. It stands apart because TensorFlow Probability is slow to import."""

from lio.alg.baselines.continuous_gifts import ContinuousGifts
from lio.alg.baselines.lola import LOLA
from lio.alg.settings import ContinuousLolaSettings


class ContinuousLOLA(LOLA, ContinuousGifts):
    Settings = ContinuousLolaSettings
