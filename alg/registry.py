"""The built-in methods, by `alg.name`. A method's settings and label stand beside its class."""

from enum import StrEnum
from typing import NamedTuple

CONTROL, CEILING = "no_incentives", "summed_reward"  # what a study measures the others against


class Assumes(StrEnum):
    """What a method needs in order to change what agents do. Tables group methods by it."""

    REAL_PAY = "real pay"  # never negative, chosen by the giver, and taken in full from its reward
    FREE = "free incentives"  # whoever gives them does not bear them in full
    PREFERENCES = "changed preferences"  # a rule makes agents count the others' rewards
    NOTHING = "no incentives"


class Entry(NamedTuple):
    place: str  # module:class, inside lio.alg
    about: str
    assumes: Assumes | None = None  # at its defaults; None if they differ by game
    games: tuple[str, ...] = ()  # the only presets that have settings for it, if there are such


METHODS = {
    "lio_wages": Entry("lio_wages:LIOWages", "LIO with shares and wages", Assumes.REAL_PAY),
    "lio_auto": Entry("lio_auto:LIOAuto", "LIO with one setting for all games", Assumes.FREE),
    "no_incentives": Entry(
        "baselines.independent:Independent", "selfish learners alone", Assumes.NOTHING
    ),
    "summed_reward": Entry(
        "baselines.summed_reward:SummedReward", "all want the group's reward", Assumes.PREFERENCES
    ),
    "fixed_shares": Entry(
        "baselines.fixed_shares:FixedShares", "lio_auto, never adapting pay", Assumes.FREE
    ),
    "gifting": Entry("baselines.real_pay:ZeroSumGifting", "zero-sum gifts", Assumes.REAL_PAY),
    "lio_charged": Entry("baselines.real_pay:ChargedLIO", "LIO, charged in full", Assumes.REAL_PAY),
    "mate": Entry("baselines.mate:MATE", "content agents trade tokens", Assumes.FREE),
    "drive": Entry("baselines.drive:DRIVE", "content agents even out rewards", Assumes.FREE),
    "drive_tokens": Entry(
        "baselines.drive_tokens:DRIVETokens", "DRIVE's rule on Harvest", Assumes.FREE
    ),
    "exchange": Entry(
        "baselines.exchange:RewardExchange", "fixed shares of all rewards", Assumes.PREFERENCES
    ),
    "lase": Entry("baselines.lase:LASE", "shares by gratitude", Assumes.PREFERENCES),
    "svo": Entry("baselines.svo:SVO", "social value orientation", Assumes.PREFERENCES),
    "ia": Entry("baselines.inequity:InequityAversion", "inequity aversion", Assumes.PREFERENCES),
    "adalign": Entry(
        "baselines.adalign:AdvantageAlignment", "Advantage Alignment", Assumes.NOTHING
    ),
    "lio": Entry("lio:LIO", "LIO as published", Assumes.FREE),
    "lio_dec": Entry("lio_variants:DecentralisedLIO", "LIO with opponent models", Assumes.FREE),
    "lio_plus": Entry("lio_variants:LIOPlus", "LIO with centred advantages", Assumes.FREE),
    "lio_tuned": Entry(
        "lio_variants:TunedLIO", "LIO, tuned", Assumes.FREE, ("er_5_3", "cleanup_10x10")
    ),
    "exact_lio": Entry(
        "baselines.exact_lio:ExactLIO",
        "LIO with exact values",
        Assumes.FREE,
        ("ipd", "stag_hunt"),
    ),
    "designer": Entry("baselines.designer:Designer", "one giver outside the game", Assumes.FREE),
    "pg": Entry("baselines.plain:PolicyGradient", "the paper's policy gradient", Assumes.NOTHING),
    "ac": Entry("baselines.plain:ActorCritic", "the paper's actor-critic", Assumes.NOTHING),
    "pg_d": Entry("baselines.discrete_gifts:DiscreteGifts", "pg with discrete gifts", Assumes.FREE),
    "ac_d": Entry(
        "baselines.discrete_gifts:DiscreteGiftsWithCritic",
        "ac with discrete gifts",
        Assumes.FREE,
    ),
    "pg_c": Entry("baselines.continuous_gifts:ContinuousGifts", "pg with continuous gifts"),
    "ac_c": Entry(
        "baselines.continuous_gifts:ContinuousGiftsWithCritic", "ac with continuous gifts"
    ),
    "lola_d": Entry("baselines.lola:DiscreteLOLA", "LOLA with discrete gifts"),
    "lola_c": Entry("baselines.lola_continuous:ContinuousLOLA", "LOLA with continuous gifts"),
    "central": Entry(
        "baselines.plain:Central", "one learner of the joint action", Assumes.PREFERENCES
    ),
    "iql": Entry("baselines.q_learning:IQL", "independent Q-learning", Assumes.NOTHING),
    "vdn": Entry("baselines.q_mixers:VDN", "Q-learning of summed utilities", Assumes.PREFERENCES),
    "qmix": Entry("baselines.q_mixers:QMIX", "Q-learning of mixed utilities", Assumes.PREFERENCES),
}
