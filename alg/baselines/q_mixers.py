"""Q-learning of one team value: `vdn` (Sunehag et al., 2018) and `qmix` (Rashid et al., 2018)."""

import math
from dataclasses import replace
from typing import Annotated, Any

import keras
import tensorflow as tf
from pydantic import Field

from lio.alg.baselines.q_learning import IQL, Nets, State, TeamSettings, Utilities
from lio.alg.core.hyper import Hyper
from lio.alg.core.tensors import masked_mean
from lio.alg.core.trajectory import Trajectory
from lio.alg.core.turns import Lockstep
from lio.alg.learners.advantage import td_error
from lio.alg.nets.network import Network, Sizes
from lio.env.base_settings import Count
from lio.env.game import Game, GameSpec
from lio.env.wrappers.joint import WithWholeState


class VDN(IQL):
    def loss(self, state: State, utilities: Utilities, played: Trajectory, hyper: Hyper) -> Any:
        """An agent counts while it is present, and at a time limit with what it still expects."""
        here = played.turns.present if tf.is_tensor(played.turns.present) else played.acted
        # By observation: who is present there, and who reached it without a true end.
        present = tf.pad(here, [[0, 0], [0, 0], [0, 0], [0, 1]])
        arrived = tf.pad(here * (1 - played.terminated), [[0, 0], [0, 0], [0, 0], [1, 0]])
        expecting = tf.maximum(present, arrived)
        values = self.mix(state.online.mixer, present * utilities.taken, played)
        targets = self.mix(state.target.mixer, expecting * utilities.best, played)

        team = played._replace(
            acted=tf.reduce_max(here, axis=1, keepdims=True),
            terminated=1 - tf.reduce_max(expecting, axis=1, keepdims=True)[..., 1:],
            turns=Lockstep(),
        )
        reward = tf.reduce_sum(played.reward, axis=1, keepdims=True)
        return masked_mean(td_error(values, targets, team, reward, hyper) ** 2, team.acted)

    def mix(self, weights: Any, utilities: tf.Tensor, played: Trajectory) -> tf.Tensor:
        """`[replica, agent, episode, step + 1]` → the team's value, with an agent axis of 1."""
        return tf.reduce_sum(utilities, axis=1, keepdims=True)


class QMIXSettings(TeamSettings):
    mixer_units: Annotated[Count, Field(le=1024)] = 32
    """The width of the mixer's hidden layer, and of its hypernetworks'."""


class QMIX(VDN):
    Settings = QMIXSettings
    settings: QMIXSettings

    @staticmethod
    def wrap(game: Game, settings: Any) -> Game:
        return WithWholeState(game)

    def __init__(self, settings: QMIXSettings, spec: GameSpec) -> None:
        super().__init__(settings, spec)
        size = math.prod(spec.whole_shape or ())
        team = replace(spec, observation_shapes=[(size,)], n_actions=[1])
        self.hypernetwork = Network("mixer", self.hypernetwork_model, team)

    def mix(self, weights: Any, utilities: tf.Tensor, played: Trajectory) -> tf.Tensor:
        """|w₂|·elu(|W₁|ᵀq + b₁) + b₂, which rises with every agent's utility."""
        n, units = self.spec.n_agents, self.settings.mixer_units
        made = self.hypernetwork(weights, tf.reshape(played.whole, [*played.whole.shape[:4], -1]))
        *w1, b1, w2, b2 = tf.split(made, [units] * (n + 2) + [1], axis=-1)
        each = zip(w1, tf.split(utilities[..., None], n, axis=1), strict=True)
        hidden = tf.nn.elu(tf.add_n([tf.abs(w) * q for w, q in each]) + b1)
        return tf.reduce_sum(tf.abs(w2) * hidden, axis=-1) + b2[..., 0]

    def hypernetwork_model(self, sizes: Sizes) -> keras.Model:
        """the whole state → W₁, b₁, w₂ and b₂, joined"""
        state, units = keras.Input(sizes.observation), self.settings.mixer_units

        def hypernetwork(outputs: int) -> Any:
            return keras.layers.Dense(outputs)(keras.layers.Dense(units, "relu")(state))

        w1, b1 = hypernetwork(self.spec.n_agents * units), keras.layers.Dense(units)(state)
        made = [w1, b1, hypernetwork(units), hypernetwork(1)]
        return keras.Model(state, keras.layers.Concatenate()(made))

    def penalty(self, nets: Nets, played: Trajectory) -> tf.Tensor:
        whole = tf.reshape(played.whole, [*played.whole.shape[:4], -1])[:, :, :, :-1]
        real = tf.reduce_max(played.acted, axis=1, keepdims=True)
        mixer = self.hypernetwork.penalty_on(nets.mixer, real, whole)
        return super().penalty(nets, played) + tf.reduce_sum(mixer)

    def constrained(self, nets: Nets) -> Nets:
        return super().constrained(nets)._replace(mixer=self.hypernetwork.constrained(nets.mixer))

    def nets(self, seed: tf.Tensor) -> Nets:
        return Nets(self.network.init(seed), self.hypernetwork.init(seed))
