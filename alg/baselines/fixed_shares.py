"""A control for `lio_auto`, whose shares stay where they start."""

from lio.alg.lio_auto import AutoSettings, LIOAuto


class FixedSettings(AutoSettings):
    defaults = {"lr_incentive": 0}


class FixedShares(LIOAuto):
    label = "fixed shares"
    Settings = FixedSettings
