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
from lio.alg.learners.advantage import td_error
from lio.alg.nets.models import default_model
from lio.alg.nets.network import Network, Sizes
from lio.alg.nets.one_hot import expanded
from lio.alg.pay import Reach
from lio.alg.settings import NetworkSettings
from lio.env.game import GameSpec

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
    def __init__(self, settings: NetworkSettings, units: int, spec: GameSpec) -> None:
        self.n_agents, self.n_actions = n, actions = spec.n_agents, max(spec.n_actions)
        self.view_shape, pixels = spec.observation_shape, math.prod(spec.observation_shape)
        self.activation = keras.activations.get(settings.hidden_activation)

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
        self.sight = Reach(~np.eye(n, dtype=bool), neighbours_only=True)

    def init(self, seed: tf.Tensor) -> EmpathyState:
        judging = Judging(*(net.init(seed) for net in self.nets))
        weights = EmpathyWeights(judging, self.imagination.init(seed))
        return EmpathyState(weights, *map(Adam().init, weights))

    def values_of_actions(self, judging: Judging, played: Trajectory) -> tf.Tensor:
        """Return q(b), `[j, ..., action]`: Qᵢ with each b in place of agent j's action.

        Q's hidden layer is linear in the one-hot actions. So another action only exchanges one
        row of its kernel, which costs far less than running Q again.
        """
        kernel, bias, output_kernel, output_bias = (w[:, :, None] for w in judging.q)
        code, joint = self._code(judging, played.observation), self._joint(played)
        inputs = tf.concat([code, tf.reshape(joint, [*code.shape[:-1], -1])], axis=-1)
        as_played = inputs @ kernel + bias[..., None, :]
        by_agent = tf.stack(tf.split(kernel[..., code.shape[-1] :, :], self.n_agents, axis=-2))

        def varied(carry: Any, j: tf.Tensor) -> tuple[Any, tf.Tensor]:
            rows = tf.gather(by_agent, j)  # [replica, agent, 1, action, unit]
            without = as_played - tf.gather(joint, j, axis=-2) @ rows
            hidden = self.activation(without[..., None, :] + rows[:, :, None])
            values = tf.reduce_sum(hidden * output_kernel[..., None, None, :, 0], axis=-1)
            return carry, values + output_bias[..., None]

        return scan(varied, (), tf.range(self.n_agents))[1]

    def expected_policies(self, weights: EmpathyWeights, played: Trajectory) -> tf.Tensor:
        """Return μᵢ(õⱼ), `[j, ..., action]`, which is what i would do in j's place."""

        def in_place_of(carry: Any, j: tf.Tensor) -> tuple[Any, tf.Tensor]:
            who, legal = tf.fill(played.acted.shape, j), tf.gather(played.legal, [j], axis=1)
            return carry, self._imagined(weights, played.observation, who, legal)[0]

        return tf.nn.softmax(scan(in_place_of, (), tf.range(self.n_agents))[1])

    def fit(self, state: EmpathyState, played: Trajectory, hyper: Hyper) -> EmpathyState:
        """Take one Adam step for Q and μ, and one for f."""
        weights = state.weights
        with tf.GradientTape() as tape:
            tape.watch(weights.judging)
            loss = self.judging_loss(weights.judging, played, hyper)
        gradient = tape.gradient(loss, weights.judging)
        judging, first = Adam().step(state.judging_moments, weights.judging, gradient, hyper.lr_q)
        gradient = self.imagination_gradient(weights, played)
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

    def imagination_gradient(self, weights: EmpathyWeights, played: Trajectory) -> Weights:
        """That of `imagination_loss`, averaged over the steps where i sees j and summed over j.

        On a large map an agent sees few others. So the pairs of a j and a step are sorted with the
        sightings first, and are taken in batches until no sighting is left.
        """
        replicas, n, steps = played.acted.shape[0], self.n_agents, math.prod(played.acted.shape[2:])
        sees = tf.reshape(self.sight.payable(played.steps), [replicas, n, n, steps])
        weight = sees / tf.maximum(tf.reduce_sum(sees, axis=-1, keepdims=True), 1)
        sees, weight = (tf.reshape(x, [replicas, n, n * steps]) for x in (sees, weight))
        batches = tf.stack(tf.split(tf.argsort(-sees, stable=True), n, axis=-1))
        most = tf.cast(tf.reduce_max(tf.reduce_sum(sees, axis=-1)), tf.int32)
        view_shape = played.observation.shape[4:]
        observation = tf.reshape(played.observation, [replicas, n, steps, *view_shape])
        action = tf.reshape(played.action, [replicas, n * steps])
        legal = tf.reshape(played.legal, [replicas, n * steps, -1])

        def add(carry: tuple[Weights, tf.Tensor], pairs: tf.Tensor) -> tuple[Any, Any]:
            gradient, left = carry
            seen = tf.gather(observation, pairs % steps, batch_dims=2)
            did, could = (tf.gather(x, pairs, batch_dims=1) for x in (action, legal))
            with tf.GradientTape() as tape:
                tape.watch(weights.imagination)
                loss = self.imagination_loss(weights, seen, pairs // steps, did, could)
                loss *= tf.gather(weight, pairs, batch_dims=2)
            gradient = tree_map(tf.add, gradient, tape.gradient(loss, weights.imagination))
            return (gradient, left - steps), ()

        zeros = tree_map(tf.zeros_like, weights.imagination)
        # `scan` takes one more batch after this test holds, and that batch has the last sightings.
        (gradient, _), _ = scan(add, (zeros, most), batches, lambda carry: carry[1] <= steps)
        return gradient

    def imagination_loss(
        self, weights: EmpathyWeights, seen: tf.Tensor, j: tf.Tensor, action: tf.Tensor, legal: Any
    ) -> tf.Tensor:
        """How badly õⱼ explains j's `action`, and resembles oᵢ, which is `seen`.

        `j`, `action` and the result are `[replica, agent, *rows]`, which the others begin with.
        """
        logits, view = self._imagined(weights, seen, j, legal)
        seen = expanded(seen, self.view_shape[-1], view.dtype)
        gap = tf.reduce_sum(tf.reshape(tf.abs(view - seen), [*j.shape, -1]), axis=-1)
        return (1 - LIKENESS_WEIGHT) * _cross_entropy(logits, action) + LIKENESS_WEIGHT * gap

    def _imagined(self, weights: EmpathyWeights, seen: tf.Tensor, j: tf.Tensor, legal: Any) -> Any:
        """Return the logits of μᵢ(õⱼ), and õⱼ."""
        who = tf.one_hot(j, self.n_agents, dtype=weights.imagination[0].dtype)
        view = tf.sigmoid(self.imagination(weights.imagination, seen, who))
        view = tf.reshape(view, [*j.shape, *self.view_shape])
        return self._selfish(weights.judging, self._code(weights.judging, view), legal), view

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
