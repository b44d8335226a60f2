"""The built-in methods, by `alg.name`, and the learners, by `alg.learner`."""

import pkgutil
from enum import StrEnum
from typing import Any, NamedTuple

CONTROL, CEILING = "no_incentives", "summed_reward"  # what a study measures the others against


class Assumes(StrEnum):
    """What a method needs in order to change what agents do. Tables group methods by it."""

    REAL_PAY = "real pay"  # never negative, chosen by the giver, and taken in full from its reward
    FREE = "free incentives"  # whoever gives them does not bear them in full
    PREFERENCES = "changed preferences"  # a rule makes agents count the others' rewards
    NOTHING = "no incentives"


class Entry(NamedTuple):
    """A name for a class, with any settings that differ from the class's own."""

    place: str  # module:class, inside lio.alg
    about: str  # its label in figures and tables, and after any colon what it does
    assumes: Assumes | None = None  # at its defaults; None if they differ by game
    settings: dict[str, Any] = {}
    games: tuple[str, ...] = ()  # the only presets that have settings for it, if there are such

    @property
    def label(self) -> str:
        return self.about.partition(":")[0]


def loaded(place: str) -> Any:
    return pkgutil.resolve_name(f"lio.alg.{place}")


LEARNERS = {
    "shared": "learners.shared.parts:SharedParts",
    "policy_gradient": "learners.plain:Parts",
    "actor_critic": "learners.plain:ActorCriticParts",
    "ppo": "learners.ppo:PPOParts",
    "monte_carlo": "learners.monte_carlo:MonteCarloParts",
}

_REAL, _FREE, _PREFERENCES, _NOTHING = Assumes
_INDEPENDENT = "baselines.independent:Independent"
_DISCRETE = "baselines.discrete_gifts:DiscreteGifts"
_CONTINUOUS = "baselines.continuous_gifts:ContinuousGifts"

# With one rollout to an iteration, the target net moves half as far in each as LIO's.
_PG = {"learner": "policy_gradient", "target_rate": 0.01}
_AC = _PG | {"learner": "actor_critic"}
_PLUS = {"episodes_per_update": 10, "centre_advantages": True}
_GIFTING = {"learner": "shared", "gift_cost": 1, "max_incentive": 0.5, "target_rate": 0.01}
_CHARGED = {"learner": "shared", "cost": "chain_rule", "incentive_layers": (32, 32)}
_LOLA = {"episodes_per_update": 50, "lr_actor": 0.01, "lr_critic": 0.1, "target_rate": 0.02}
_LOLA |= {"gift_cost": 1, "epsilon_start": 0, "epsilon_end": 0, "entropy_coeff": 0}
# They learn from replay, so they update less often than the others on as many episodes.
_Q = {"episodes_per_update": 20, "epsilon_start": 1, "epsilon_end": 0.05, "epsilon_iterations": 1e3}

METHODS = {
    "lio_wages": Entry("lio_wages:LIOWages", "LIO-wages: shares and wages", _REAL),
    "lio_auto": Entry("lio_auto:LIOAuto", "LIO-auto: shares of surprise", _FREE),
    "no_incentives": Entry(_INDEPENDENT, "no incentives", _NOTHING),
    "summed_reward": Entry("baselines.independent:SummedReward", "summed reward", _PREFERENCES),
    "fixed_shares": Entry("lio_auto:LIOAuto", "fixed shares", _FREE, {"lr_incentive": 0}),
    "gifting": Entry(_DISCRETE, "zero-sum gifting", _REAL, _GIFTING),
    "lio_charged": Entry("lio:LIO", "LIO, charged in full", _REAL, _CHARGED),
    "mate": Entry("baselines.mate:MATE", "MATE: content agents trade tokens", _FREE),
    "drive": Entry("baselines.drive:DRIVE", "DRIVE: they even out rewards", _FREE),
    "drive_tokens": Entry("baselines.drive_tokens:DRIVETokens", "DRIVE with tokens", _FREE),
    "exchange": Entry("baselines.exchange:RewardExchange", "reward exchange", _PREFERENCES),
    "lase": Entry("baselines.lase:LASE", "LASE: shares by gratitude", _PREFERENCES),
    "svo": Entry("baselines.svo:SVO", "SVO: social value orientation", _PREFERENCES),
    "ia": Entry("baselines.inequity:InequityAversion", "inequity aversion", _PREFERENCES),
    "adalign": Entry("baselines.adalign:AdvantageAlignment", "Advantage Alignment", _NOTHING),
    "lio": Entry("lio:LIO", "LIO: as published", _FREE),
    "lio_dec": Entry("lio:LIO", "LIO, decentralised", _FREE, {"recipient_model": "opponent_model"}),
    "lio_plus": Entry("lio:LIO", "LIO-plus: centred advantages", _FREE, _PLUS),
    "exact_lio": Entry(
        "baselines.exact_lio:ExactLIO", "exact LIO", _FREE, games=("ipd", "stag_hunt")
    ),
    "designer": Entry("baselines.designer:Designer", "incentive designer", _FREE, _PLUS),
    "pg": Entry(_INDEPENDENT, "independent learners", _NOTHING, _PG),
    "ac": Entry(_INDEPENDENT, "independent actor-critic", _NOTHING, _AC),
    "pg_d": Entry(_DISCRETE, "discrete gifts", _FREE, _PG),
    "ac_d": Entry(_DISCRETE, "actor-critic, discrete gifts", _FREE, _AC),
    "pg_c": Entry(_CONTINUOUS, "continuous gifts", None, _PG),
    "ac_c": Entry(_CONTINUOUS, "actor-critic, continuous gifts", None, _AC),
    "lola_d": Entry("baselines.lola:DiscreteLOLA", "LOLA, discrete gifts", None, _LOLA),
    "lola_c": Entry(
        "baselines.lola_continuous:ContinuousLOLA", "LOLA, continuous gifts", None, _LOLA
    ),
    "central": Entry("baselines.independent:Central", "centralised learner", _PREFERENCES, _PG),
    "iql": Entry("baselines.q_learning:IQL", "IQL: independent Q-learning", _NOTHING, _Q),
    "vdn": Entry("baselines.q_mixers:VDN", "VDN: summed utilities", _PREFERENCES, _Q),
    "qmix": Entry("baselines.q_mixers:QMIX", "QMIX: mixed utilities", _PREFERENCES, _Q),
}
