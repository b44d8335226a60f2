"""What each action of one agent does to the advantage of every agent.

Tables are `[replica, agent, actor, episode, step, option]`: the actor chooses among the options,
and the agent feels the result.
"""

from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf
from scipy.stats import qmc

from lio.alg.core.hyper import Hyper
from lio.alg.core.optimizers import Moments, PPOAdam
from lio.alg.core.tensors import Weights, along, centred, masked_mean
from lio.alg.core.trajectory import Trajectory
from lio.alg.learners.categorical import masked
from lio.alg.learners.minibatches import over_minibatches
from lio.alg.learners.policy import Policy
from lio.alg.learners.settings import LearnerSettings
from lio.alg.nets.models import default_model
from lio.alg.nets.network import Network
from lio.env.game import GameSpec

_SAMPLES = 15  # of a continuous action, spread evenly over its range
_TINY = 1e-9


class DiscreteOptions:
    """An agent's options are its actions, and each has an impact of its own."""

    def __init__(self, spec: GameSpec) -> None:
        self.features, self.continuous = max(spec.n_actions), np.zeros(spec.n_agents, bool)

    def of_each(self, coefficients: tf.Tensor) -> tf.Tensor:
        return coefficients

    def features_of(self, action: tf.Tensor, dtype: tf.DType) -> tf.Tensor:
        return tf.one_hot(action, self.features, dtype=dtype)

    def legal(self, played: Trajectory) -> tf.Tensor:
        return played.legal

    def log_chances(self, policy: Policy, outputs: tf.Tensor, played: Trajectory) -> tf.Tensor:
        return outputs


class SampledOptions(DiscreteOptions):
    """A few actions stand for a continuous range. An impact is quadratic in each dimension."""

    def __init__(self, spec: GameSpec) -> None:
        size = max(spec.n_actions)
        count, self.features = max(_SAMPLES, size), 2 * size
        spread = np.arctanh(2 * qmc.Halton(size, scramble=False).random(count + 1)[1:] - 1)
        # In such a game, a discrete action is a one-hot vector.
        each = [spread if is_so else np.eye(count, size) for is_so in spec.continuous]
        self.actions = np.stack(each) * (np.arange(size) < np.c_[spec.n_actions])[:, None]
        self.continuous = np.array(spec.continuous)

    def of_each(self, coefficients: tf.Tensor) -> tf.Tensor:
        actions = tf.constant(self.actions, coefficients.dtype)
        return tf.einsum("rijetf,jof->rijeto", coefficients, self.features_of(actions, None))

    def features_of(self, action: tf.Tensor, dtype: Any) -> tf.Tensor:
        return tf.concat([tf.tanh(action), tf.tanh(action) ** 2], axis=-1)

    def legal(self, played: Trajectory) -> tf.Tensor:
        padding = [[0, 0]] * 4 + [[0, self.actions.shape[1] - played.legal.shape[-1]]]
        return tf.pad(played.legal, padding) | self.continuous[:, None, None, None]

    def log_chances(self, policy: Policy, outputs: tf.Tensor, played: Trajectory) -> tf.Tensor:
        actions = tf.constant(self.actions[:, None, None], outputs.dtype)
        actions += tf.zeros_like(played.action)[..., None, :]
        outputs, legal = outputs[..., None, :], played.legal[..., None, :]
        return policy.distribution.log_prob(outputs, legal, actions)


class Impact(NamedTuple):
    options: tf.Tensor  # a table
    taken: tf.Tensor  # the same without its last axis, for the action that the actor took

    def mean(self, chances: tf.Tensor) -> tf.Tensor:
        """Average over the actor's `[replica, actor, episode, step, option]` chances."""
        return tf.reduce_sum(self.options * chances[:, None], axis=-1)

    @property
    def on_actor(self) -> tf.Tensor:
        """Return `[replica, actor, episode, step, option]`: what each option does for the actor."""
        return tf.stack([self.options[:, k, k] for k in range(self.options.shape[1])], axis=1)


class ImpactState(NamedTuple):
    weights: Weights
    moments: Moments


class Impacts:
    """For each actor, a network from its observation to two kinds of `Impact`.

    The first is on game rewards alone, and the second on payoffs, which include pay.
    """

    optimizer = PPOAdam()

    def __init__(self, settings: LearnerSettings, spec: GameSpec) -> None:
        self.settings = settings
        self.options = (SampledOptions if any(spec.continuous) else DiscreteOptions)(spec)
        self.shape = 2, spec.n_agents, self.options.features
        outputs, widths = int(np.prod(self.shape)), settings.policy_layers
        self.network = Network(
            "impact", lambda sizes: default_model(settings, sizes, widths, outputs), spec
        )

    def init(self, seed: tf.Tensor) -> ImpactState:
        weights = self.network.init(seed)
        return ImpactState(weights, self.optimizer.init(weights))

    def __call__(self, weights: Weights, played: Trajectory) -> list[Impact]:
        outputs = self.network.over(weights, played)
        both = tf.transpose(
            tf.reshape(outputs, [*outputs.shape[:-1], *self.shape]), [4, 0, 5, 1, 2, 3, 6]
        )
        taken = self.options.features_of(played.action, outputs.dtype)[:, None]
        return [
            Impact(self.options.of_each(each), tf.reduce_sum(each * taken, axis=-1))
            for each in tf.unstack(both)
        ]

    def chances(self, logits: tf.Tensor, played: Trajectory) -> tf.Tensor:
        """Return the softmax of `[replica, actor, episode, step, option]` over the legal ones."""
        return tf.nn.softmax(masked(logits, self.options.legal(played)))

    def policy_chances(self, policy: Policy, weights: Weights, played: Trajectory) -> tf.Tensor:
        outputs = policy.network.over(weights, played)
        return self.chances(self.options.log_chances(policy, outputs, played), played)

    def movable(self, chances: tf.Tensor, hyper: Hyper) -> tuple[tf.Tensor, tf.Tensor]:
        """Return the chances among the options that pay can move, and 1 where there are several.

        Pay does not move an action that only the learner's barrier keeps in use.
        """
        is_so = chances > along(hyper.rare_below, chances)
        is_so |= self.options.continuous[:, None, None, None]
        kept = tf.where(is_so, chances, _TINY)
        has_choice = tf.cast(tf.math.count_nonzero(is_so, axis=-1) > 1, chances.dtype)
        return kept / tf.reduce_sum(kept, axis=-1, keepdims=True), has_choice

    def size(self, impact: Impact, played: Trajectory) -> tf.Tensor:
        """Return the mean size of a table's entries over the legal options."""
        evenly = self.chances(tf.zeros_like(impact.on_actor), played)
        return Impact(tf.abs(impact.options), ()).mean(evenly)

    def fit(
        self,
        state: ImpactState,
        played: Trajectory,
        chances: tf.Tensor,
        advantages: list[tf.Tensor],
        hyper: Hyper,
    ) -> ImpactState:
        """Fit each impact of the action taken, less the policy's mean, to its kind of advantage."""

        def learn(before: ImpactState, part: Trajectory, targets: Any) -> ImpactState:
            chances, advantages = targets
            with tf.GradientTape() as tape:
                tape.watch(before.weights)
                loss = sum(
                    (advantage[:, :, None] - impact.taken + impact.mean(chances)) ** 2
                    + along(pull, impact.taken) * tf.reduce_sum(impact.options**2, -1)
                    for impact, advantage, pull in zip(
                        self(before.weights, part), advantages, pulls, strict=True
                    )
                )
                loss = masked_mean(tf.reduce_sum(loss, axis=1), part.acted)
            gradient = tape.gradient(loss, before.weights)
            return ImpactState(
                *self.optimizer.step(before.moments, before.weights, gradient, hyper.lr_impact)
            )

        advantages = [centred(x, played.acted) for x in advantages]
        # Where advantages hardly vary, a few trials of a rare action are evidence enough.
        pulls = [hyper.impact_pull[:, None] * masked_mean(x**2, played.acted) for x in advantages]
        sizes = self.settings.ppo_epochs, self.settings.minibatches
        return over_minibatches(learn, state, played, (chances, advantages), *sizes)
