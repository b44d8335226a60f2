"""The built-in methods, by `alg.name`. A method's settings and label stand beside its class."""

from typing import NamedTuple


class Entry(NamedTuple):
    place: str  # module:class, inside lio.alg
    about: str
    games: tuple[str, ...] = ()  # the only presets that have settings for it, if there are such
    real_pay: bool = False  # never negative, chosen by the giver, and taken in full from its reward


METHODS = {
    "lio_wages": Entry("lio_wages:LIOWages", "LIO with shares and wages", real_pay=True),
    "lio_auto": Entry("lio_auto:LIOAuto", "LIO with one setting for all games"),
    "no_incentives": Entry("baselines.independent:Independent", "selfish learners alone"),
    "summed_reward": Entry("baselines.summed_reward:SummedReward", "all want the group's reward"),
    "fixed_shares": Entry("baselines.fixed_shares:FixedShares", "lio_auto, never adapting pay"),
    "gifting": Entry("baselines.real_pay:ZeroSumGifting", "zero-sum gifts", real_pay=True),
    "lio_charged": Entry("baselines.real_pay:ChargedLIO", "LIO, charged in full", real_pay=True),
    "mate": Entry("baselines.mate:MATE", "content agents trade tokens"),
    "drive": Entry("baselines.drive:DRIVE", "content agents even out rewards"),
    "drive_tokens": Entry("baselines.drive_tokens:DRIVETokens", "DRIVE's rule on Harvest"),
    "exchange": Entry("baselines.exchange:RewardExchange", "fixed shares of all rewards"),
    "lase": Entry("baselines.lase:LASE", "shares by gratitude"),
    "svo": Entry("baselines.svo:SVO", "social value orientation"),
    "ia": Entry("baselines.inequity:InequityAversion", "inequity aversion"),
    "adalign": Entry("baselines.adalign:AdvantageAlignment", "Advantage Alignment"),
    "lio": Entry("lio:LIO", "LIO as published"),
    "lio_dec": Entry("lio_variants:DecentralisedLIO", "LIO with opponent models"),
    "lio_plus": Entry("lio_variants:LIOPlus", "LIO with centred advantages"),
    "lio_tuned": Entry("lio_variants:TunedLIO", "LIO, tuned", ("er_5_3", "cleanup_10x10")),
    "exact_lio": Entry(
        "baselines.exact_lio:ExactLIO", "LIO with exact values", ("ipd", "stag_hunt")
    ),
    "designer": Entry("baselines.designer:Designer", "one giver outside the game"),
    "pg": Entry("baselines.plain:PolicyGradient", "the paper's policy gradient"),
    "ac": Entry("baselines.plain:ActorCritic", "the paper's actor-critic"),
    "pg_d": Entry("baselines.discrete_gifts:DiscreteGifts", "pg with discrete gifts"),
    "ac_d": Entry("baselines.discrete_gifts:DiscreteGiftsWithCritic", "ac with discrete gifts"),
    "pg_c": Entry("baselines.continuous_gifts:ContinuousGifts", "pg with continuous gifts"),
    "ac_c": Entry(
        "baselines.continuous_gifts:ContinuousGiftsWithCritic", "ac with continuous gifts"
    ),
    "lola_d": Entry("baselines.lola:DiscreteLOLA", "LOLA with discrete gifts"),
    "lola_c": Entry("baselines.lola_continuous:ContinuousLOLA", "LOLA with continuous gifts"),
    "central": Entry("baselines.plain:Central", "one learner of the joint action"),
    "iql": Entry("baselines.q_learning:IQL", "independent Q-learning"),
    "vdn": Entry("baselines.q_mixers:VDN", "Q-learning of summed utilities"),
    "qmix": Entry("baselines.q_mixers:QMIX", "Q-learning of mixed utilities"),
}
