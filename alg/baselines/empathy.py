"""The networks with which a LASE agent judges the others.

Axes are [replica, agent, episode, step, ...].
"""

import math
from typing import Any, NamedTuple

import keras
import numpy as np
import tensorflow as tf

from lio.alg.core.hyper import Hyper, with_numbers
from lio.alg.core.loops import scan
from lio.alg.core.optimizers import Adam, Moments
from lio.alg.core.tensors import Weights, masked_mean, tree_map
from lio.alg.core.trajectory import Trajectory, unless_waiting
from lio.alg.giving.reach import Reach
from lio.alg.learners.advantage import td_error
from lio.alg.nets.models import default_model
from lio.alg.nets.network import Network, Sizes
from lio.alg.rival_settings import LaseSettings
from lio.env.game import GameSpec
from lio.env.pay_graph import pay_graph

CRITIC_WEIGHT, LIKENESS_WEIGHT = 0.5, 0.1


class Judging(NamedTuple):
    encoder: Any  # which Q and μ share
    q: Any  # Qᵢ(oᵢ, the joint action)
    selfish: Any  # μᵢ


class EmpathyWeights(NamedTuple):
    judging: Judging
    imagination: Weights  # f, in õⱼ = sigmoid(f(oᵢ, j))


class EmpathyState(NamedTuple):
    weights: EmpathyWeights
    judging_moments: Moments
    imagination_moments: Moments


class Empathy:
    def __init__(self, settings: LaseSettings, spec: GameSpec) -> None:
        self.n_agents, self.n_actions = n, actions = spec.n_agents, max(spec.n_actions)
        units, pixels = settings.empathy_units, math.prod(spec.observation_shape)

        def head(sizes: Sizes, outputs: int, extra: int | None = None) -> keras.Model:
            coded = sizes._replace(observation=(units,))
            return default_model(settings, coded, [units], outputs, extra)

        self.nets = Judging(
            Network("encoder", lambda sizes: default_model(settings, sizes, [], units), spec),
            Network("joint value", lambda sizes: head(sizes, 1, n * actions), spec),
            Network("selfish policy", lambda sizes: head(sizes, actions), spec),
        )
        self.imagination = Network(
            "imagination", lambda sizes: default_model(settings, sizes, [units], pixels, n), spec
        )
        self.sight = Reach(pay_graph(np.ones(n, bool)), neighbours_only=True)

    def init(self, seed: tf.Tensor) -> EmpathyState:
        judging = Judging(*(net.init(seed) for net in self.nets))
        weights = EmpathyWeights(judging, self.imagination.init(seed))
        return EmpathyState(weights, *map(Adam().init, weights))

    def values_of_actions(self, weights: EmpathyWeights, played: Trajectory, j: tf.Tensor) -> Any:
        """Return q(b), `[..., action]`: Qᵢ with each b in place of agent j's action."""
        code, joint = self._code(weights.judging, played.observation), self._joint(played)
        is_j = (tf.range(self.n_agents) == j)[:, None]
        each = tf.eye(self.n_actions, dtype=code.dtype)[:, None]
        varied = tf.where(is_j, each, joint[..., None, :, :])
        codes = tf.repeat(code[..., None, :], self.n_actions, axis=-2)
        return self._q(weights.judging, codes, varied)

    def expected_logits(self, weights: EmpathyWeights, played: Trajectory, j: tf.Tensor) -> Any:
        """Return the logits of μᵢ(õⱼ), which is what i would do in j's place, and õⱼ."""
        seen = played.observation
        who = tf.one_hot(tf.fill(played.acted.shape, j), self.n_agents, dtype=seen.dtype)
        view = tf.reshape(tf.sigmoid(self.imagination(weights.imagination, seen, who)), seen.shape)
        legal = tf.gather(played.legal, [j], axis=1)
        return self._selfish(weights.judging, self._code(weights.judging, view), legal), view

    def fit(self, state: EmpathyState, played: Trajectory, hyper: Hyper) -> EmpathyState:
        """Take one Adam step for Q and μ, and one for f."""
        weights = state.weights
        with tf.GradientTape() as tape:
            tape.watch(weights.judging)
            loss = self.judging_loss(weights.judging, played, hyper)
        gradient = tape.gradient(loss, weights.judging)
        judging, first = Adam().step(state.judging_moments, weights.judging, gradient, hyper.lr_q)

        def add(gradient: Weights, j: tf.Tensor) -> tuple[Weights, Any]:
            with tf.GradientTape() as tape:
                tape.watch(weights.imagination)
                loss = self.imagination_loss(weights, played, j)
            return tree_map(tf.add, gradient, tape.gradient(loss, weights.imagination)), ()

        zeros = tree_map(tf.zeros_like, weights.imagination)
        gradient, _ = scan(add, zeros, tf.range(self.n_agents))
        imagination, second = Adam().step(
            state.imagination_moments, weights.imagination, gradient, hyper.lr_imagination
        )
        return EmpathyState(EmpathyWeights(judging, imagination), first, second)

    def judging_loss(self, judging: Judging, played: Trajectory, hyper: Hyper) -> tf.Tensor:
        """The mean of ½δ² − δ·log μᵢ(aᵢ), where δ is Q's TD error, as `[replica, agent]`."""
        code = self._code(judging, played.observation)
        values = self._q(judging, code, self._joint(played)) * played.acted
        values = tf.pad(values, [[0, 0]] * 3 + [[0, 1]])  # nothing follows an episode's end
        hyper = with_numbers(hyper, gamma=hyper.q_gamma)
        error = td_error(values, tf.stop_gradient(values), played, played.reward, hyper)
        surprisal = _cross_entropy(self._selfish(judging, code, played.legal), played.action)
        each = CRITIC_WEIGHT * error**2 + tf.stop_gradient(error) * surprisal
        return masked_mean(each, played.acted)

    def imagination_loss(self, weights: EmpathyWeights, played: Trajectory, j: tf.Tensor) -> Any:
        """How badly õⱼ explains j's actions and resembles oᵢ, over the steps where i sees j."""
        logits, view = self.expected_logits(weights, played, j)
        surprisal = _cross_entropy(logits, tf.gather(played.action, [j], axis=1))
        gaps = tf.reshape(tf.abs(view - played.observation), [*played.acted.shape, -1])
        each = (1 - LIKENESS_WEIGHT) * surprisal + LIKENESS_WEIGHT * tf.reduce_sum(gaps, axis=-1)
        return masked_mean(each, tf.gather(self.sight.payable(played.steps), j, axis=2))

    def _code(self, judging: Judging, observation: tf.Tensor) -> tf.Tensor:
        return tf.nn.relu(self.nets.encoder(judging.encoder, observation))

    def _q(self, judging: Judging, code: tf.Tensor, joint: tf.Tensor) -> tf.Tensor:
        return self.nets.q(judging.q, code, tf.reshape(joint, [*code.shape[:-1], -1]))[..., 0]

    def _selfish(self, judging: Judging, code: tf.Tensor, legal: tf.Tensor) -> tf.Tensor:
        return tf.where(legal, self.nets.selfish(judging.selfish, code), -1e9)

    def _joint(self, played: Trajectory) -> tf.Tensor:
        """Return everyone's one-hot actions, `[..., agent, action]`, once for each agent."""
        action = tf.transpose(unless_waiting(played.action, played.acted), [0, 2, 3, 1])
        joint = tf.one_hot(action, self.n_actions, dtype=played.acted.dtype)
        return tf.repeat(joint[:, None], self.n_agents, axis=1)


def _cross_entropy(logits: tf.Tensor, action: tf.Tensor) -> tf.Tensor:
    taken = tf.one_hot(action, logits.shape[-1], dtype=logits.dtype)
    return -tf.reduce_sum(taken * tf.nn.log_softmax(logits), axis=-1)
