"""The built-in methods, by `alg.name`."""

from lio.alg import rival_settings, settings
from lio.alg.auto_settings import AutoLearnerSettings, AutoSettings
from lio.env.base_settings import Settings

_BASELINES = "lio.alg.baselines"

# name: (module:class, its settings). With None, the class's own `Settings` attribute is used.
METHODS: dict[str, tuple[str, type[Settings] | None]] = {
    "lio": ("lio.alg.lio:LIO", settings.LIOSettings),
    "lio_auto": ("lio.alg.lio_auto:LIOAuto", AutoSettings),
    "no_incentives": (f"{_BASELINES}.independent:Independent", AutoLearnerSettings),
    "summed_reward": (f"{_BASELINES}.cooperative:SharedReward", AutoLearnerSettings),
    "independent": (f"{_BASELINES}.independent:Independent", settings.LearnerSettings),
    "discrete_gifts": (f"{_BASELINES}.discrete_gifts:DiscreteGifts", settings.GiftSettings),
    "continuous_gifts": (
        f"{_BASELINES}.continuous_gifts:ContinuousGifts",
        settings.ContinuousGiftSettings,
    ),
    "inequity_aversion": (f"{_BASELINES}.cooperative:InequityAversion", settings.InequitySettings),
    "central": (f"{_BASELINES}.cooperative:Central", settings.LearnerSettings),
    "shared": (f"{_BASELINES}.cooperative:SharedReward", settings.LearnerSettings),
    "lola_discrete": (f"{_BASELINES}.lola:DiscreteLOLA", settings.LolaSettings),
    "lola_continuous": (
        f"{_BASELINES}.lola_continuous:ContinuousLOLA",
        settings.ContinuousLolaSettings,
    ),
    "mate": (f"{_BASELINES}.mate:MATE", settings.MateSettings),
    "drive": (f"{_BASELINES}.drive:DRIVE", settings.MessageSettings),
    "drive_tokens": (f"{_BASELINES}.drive_tokens:DRIVETokens", settings.MessageSettings),
    "exchange": (f"{_BASELINES}.exchange:RewardExchange", rival_settings.ExchangeSettings),
    "svo": (f"{_BASELINES}.svo:SVO", rival_settings.SVOSettings),
    "lase": (f"{_BASELINES}.lase:LASE", rival_settings.LaseSettings),
    "adalign": (f"{_BASELINES}.adalign:AdvantageAlignment", rival_settings.AlignmentSettings),
    "designer": (f"{_BASELINES}.designer:Designer", settings.DesignerSettings),
    "iql": (f"{_BASELINES}.q_learning:IQL", settings.TeamSettings),
    "vdn": (f"{_BASELINES}.q_mixers:VDN", settings.TeamSettings),
    "qmix": (f"{_BASELINES}.q_mixers:QMIX", settings.QMIXSettings),
    "exact_lio": (f"{_BASELINES}.exact_lio:ExactLIO", settings.ExactSettings),
}
