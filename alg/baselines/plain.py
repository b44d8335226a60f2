"""The paper's baselines without gifts, on its two plain learners: `pg`, `ac` and `central`."""

from typing import Any

from lio.alg.baselines.independent import Independent
from lio.alg.learners.settings import LearnerSettings
from lio.env.game import Game
from lio.env.wrappers.joint import JointControl


class PlainSettings(LearnerSettings):
    # With one rollout to an iteration, the target net moves half as far in each as LIO's.
    defaults = {"learner": "policy_gradient", "target_rate": 0.01}


class CriticSettings(PlainSettings):
    defaults = {"learner": "actor_critic"}


class PolicyGradient(Independent):
    label = "independent learners"
    Settings = PlainSettings


class ActorCritic(Independent):
    label = "independent actor-critic"
    Settings = CriticSettings


class Central(Independent):
    label = "centralised learner"
    Settings = PlainSettings

    @staticmethod
    def wrap(game: Game, settings: Any) -> Game:
        return JointControl(game)
