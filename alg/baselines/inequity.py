"""Inequity aversion (Hughes et al., 2018): agents dislike being behind the others, or ahead."""

import keras
import tensorflow as tf

from lio.alg.baselines.independent import Independent
from lio.alg.core.hyper import Hyper
from lio.alg.core.sums import discounted_sums
from lio.alg.core.trajectory import Trajectory
from lio.alg.learners.settings import LearningSettings
from lio.alg.nets.models import default_model
from lio.alg.nets.network import Sizes
from lio.env.base_settings import Probability, Rate
from lio.env.game import Game
from lio.env.wrappers.traces import RewardTraces


class InequitySettings(LearningSettings):
    constants = ("envy", "guilt", "trace_decay", "gamma")
    by_learner = {"shared": {"guilt": 1.0}}

    envy: Rate = 0.0
    """The weight of being behind the others."""
    guilt: Rate = 0.05
    """The weight of being ahead of them."""
    trace_decay: Probability = 0.95
    """Each step multiplies the reward traces by this and by γ."""

    @property
    def whole_decay(self) -> float:
        assert self.gamma is not None, "`for_game` fills it in"
        return self.trace_decay * self.gamma


class InequityAversion(Independent):
    """Policy and critic see all traces, after their first hidden layer."""

    Settings = InequitySettings
    settings: InequitySettings

    @staticmethod
    def wrap(game: Game, settings: InequitySettings) -> Game:
        return RewardTraces(game, settings.whole_decay)

    def rewards(self, played: Trajectory, hyper: Hyper) -> tf.Tensor:
        """rᵢ − envy·meanⱼ max(eⱼ − eᵢ, 0) − guilt·meanⱼ max(eᵢ − eⱼ, 0), with e ← decay·e + r."""
        settings, own = self.settings, played.payoffs
        decay = settings.whole_decay * tf.ones_like(own)
        traces = discounted_sums(own[..., ::-1], decay)[..., ::-1]
        ahead = traces[:, :, None] - traces[:, None]
        unease = settings.envy * tf.nn.relu(-ahead) + settings.guilt * tf.nn.relu(ahead)
        under_way = tf.reduce_max(played.acted, axis=1, keepdims=True)
        return own - under_way * tf.reduce_sum(unease, axis=2) / max(self.spec.n_agents - 1, 1)

    def policy_model(self, sizes: Sizes) -> keras.Model:
        return self._model(sizes, sizes.actions)

    def value_model(self, sizes: Sizes) -> keras.Model:
        return self._model(sizes, self.parts.value_outputs)

    def _model(self, sizes: Sizes, outputs: int) -> keras.Model:
        widths = self.settings.policy_layers
        return default_model(self.settings, sizes, widths, outputs, sizes.agents, join_late=True)
