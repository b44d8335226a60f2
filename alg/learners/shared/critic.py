"""The shared learner's critic: V(o, t) = usual·H(t) + scale·(f₀(o) + f₁(o)·H(t)/H(0)).

`usual` is the mean reward of a decision, and H(t) the discounted number of decisions that are left
at step t. The network f learns only the rest, so an offset on the rewards costs it nothing. f₁ is
for what lasts: it is worth less as the end nears. Nothing follows an agent's last decision.
"""

from typing import Any, NamedTuple

import tensorflow as tf

from lio.alg.core.actor import Past
from lio.alg.core.hyper import Hyper, with_numbers
from lio.alg.core.recording import held_constant
from lio.alg.core.tensors import Weights, along, limited, masked_mean, total
from lio.alg.core.trajectory import Trajectory
from lio.alg.learners.advantage import GAE, Critic, discounted_from_each_step, td_error
from lio.alg.learners.minibatches import over_minibatches
from lio.alg.nets.network import Net
from lio.alg.settings import SHORT_EPISODE

_LEAST_SCALE = 0.5  # in typical rewards
_AVERAGING = 0.05  # the weight of the latest batch in each running mean


class TimedValue(NamedTuple):
    network: Weights  # f
    usual: tf.Tensor  # [replica, agent]
    unit: tf.Tensor  # the same shape: that of `usual`, because it changes from batch to batch
    scale: tf.Tensor  # the same shape: how far returns typically lie from usual·H
    horizon: tf.Tensor  # H, as [replica, agent, step]
    decisions: tf.Tensor  # the same shape: a fading count of those made at each step


class TimedCritic(GAE):
    def __init__(self, network: Net, epochs: int, minibatches: int, max_steps: int) -> None:
        super().__init__(network, epochs)
        self.minibatches, self.max_steps = minibatches, max_steps

    def init(self, seed: tf.Tensor) -> Critic:
        critic, zeros = super().init(seed), tf.zeros([seed.shape[0], self.network.n_agents])
        table = tf.zeros([*zeros.shape, self.max_steps])
        value = TimedValue(critic.value, zeros, zeros, zeros + 1, table, table)
        return critic._replace(value=value)

    # Judging

    def values(self, weights: Any, played: Trajectory) -> tf.Tensor:
        outputs = self.network.over(weights.network, played, with_last=True)
        rest = _combined(outputs, self.share_left(weights, played))
        values = self.baselines(weights, played) + along(weights.scale, rest) * rest
        return tf.where(self.goes_on(played), values, 0)

    def baselines(self, weights: TimedValue, played: Trajectory) -> tf.Tensor:
        """Return usual·H(t), which broadcasts against the values."""
        return by_step(_usual(weights, played)[..., None] * weights.horizon, played)

    def share_left(self, weights: TimedValue, played: Trajectory) -> tf.Tensor:
        """Return H(t)/H(0), likewise. For an agent that starts late, H(0) is its largest H."""
        whole = tf.reduce_max(weights.horizon, axis=-1, keepdims=True)
        return by_step(tf.math.divide_no_nan(weights.horizon, whole), played)

    def goes_on(self, played: Trajectory) -> tf.Tensor:
        """Return `[replica, agent, episode, step + 1]`: true where a decision is made."""
        if tf.is_tensor(played.first_step):  # only a piece of an episode is known
            return _steps_of_piece(played) < self.max_steps
        return tf.pad(played.acted, [[0, 0]] * 3 + [[0, 1]]) > 0

    def value(self, state: Critic, observation: Any, past: Past) -> tf.Tensor | None:
        """Return the value at an episode's first step."""
        if self.network.memory_size:  # `past` has only the policy's
            return None
        own = state.value
        rest = tf.reduce_sum(self.network.step(own.network, observation, past)[0], axis=-1)
        return along(own.usual * own.horizon[..., 0], rest) + along(own.scale, rest) * rest

    def errors(self, weights: Any, played: Trajectory, rewards: tf.Tensor, hyper: Hyper) -> Any:
        return limited(super().errors(weights, played, rewards, hyper), _limit(weights, hyper))

    def estimate(self, state: Critic, played: Trajectory, rewards: tf.Tensor, hyper: Hyper) -> Any:
        state = self.observed(state, played, rewards, hyper)
        return super().estimate(state, played, rewards, hyper)

    def for_giver(self, state: Critic, played: Trajectory, hyper: Hyper) -> tf.Tensor:
        """A giver has no remainder to show it late results, so in short episodes its λ is 1."""
        if self.max_steps <= SHORT_EPISODE:
            hyper = with_numbers(hyper, gae_lambda=tf.ones_like(hyper.gae_lambda))
        return super().for_giver(state, played, hyper)

    def as_features(self, weights: Any, played: Trajectory, errors: tf.Tensor) -> tf.Tensor:
        """The reward may have any offset, and both may be many times their unit."""
        turns, usual = played.turns, self.usual_rewards(weights, played)
        unusual = turns.by_decision((turns.by_decision(played.reward) - usual) * played.acted)
        return tf.asinh(tf.stack([unusual, errors], axis=-1))

    def usual_rewards(self, weights: Any, played: Trajectory) -> tf.Tensor:
        return along(_usual(weights, played), played.reward)

    # Learning

    def observed(self, state: Critic, played: Trajectory, rewards: tf.Tensor, hyper: Hyper) -> Any:
        """Enter a batch into `usual` and H."""
        own, acted = state.value, played.acted
        counts = self._summed(acted)
        decisions = (1 - _AVERAGING) * own.decisions + counts
        left = self._summed(discounted_from_each_step(acted, hyper.gamma, played) * acted)
        horizon = own.horizon + tf.math.divide_no_nan(left - counts * own.horizon, decisions)

        rewards = played.turns.by_decision(held_constant(rewards))
        has_begun = tf.reduce_any(own.decisions > 0, axis=-1)
        usual = tf.where(has_begun, _usual(own, played), masked_mean(rewards, acted))
        misses = limited(rewards - along(usual, rewards), _limit(own, hyper))
        usual += _rate(acted, decisions) * masked_mean(misses, acted)
        value = TimedValue(own.network, usual, _unit(played), own.scale, horizon, decisions)
        return state._replace(value=value)

    def fit(self, state: Critic, played: Trajectory, rewards: tf.Tensor, hyper: Hyper) -> Critic:
        """Fit f to what the λ-returns have beyond usual·H, in units of the scale."""
        own = self.observed(state, played, rewards, hyper).value
        values = self.values(own, played)
        errors = td_error(values, values, played, held_constant(rewards), hyper)
        advantages = self.traced(limited(errors, _limit(own, hyper)), played, hyper)
        rest = (values - self.baselines(own, played))[..., :-1] + advantages
        size = tf.sqrt(masked_mean(rest**2, played.acted)) + _LEAST_SCALE
        scale = own.scale * (size / own.scale) ** _rate(played.acted, own.decisions)

        def learn(before: tuple[Weights, Any], part: Trajectory, targets: Any) -> Any:
            (network, moments), (wanted, left) = before, targets
            gradient = self.gradient(
                network, lambda f: wanted - _combined(self.network.over(f, part), left), part
            )
            network, moments = self.optimizer.step(moments, network, gradient, hyper.lr_critic)
            return self.network.constrained(network), moments

        left = tf.broadcast_to(self.share_left(own, played)[..., :-1], rest.shape)
        start, targets = (own.network, state.moments), (rest / along(scale, rest), left)
        network, moments = over_minibatches(
            learn, start, played, targets, self.epochs, self.minibatches
        )
        return Critic(own._replace(network=network, scale=scale), [], moments)

    def _summed(self, x: tf.Tensor) -> tf.Tensor:
        """Sum `[replica, agent, episode, step]` over the episodes, into the shape of H."""
        sums = tf.reduce_sum(x, axis=2)
        return tf.pad(sums, [[0, 0], [0, 0], [0, self.max_steps - sums.shape[-1]]])


def by_step(table: tf.Tensor, played: Trajectory) -> tf.Tensor:
    """Look each observation's step up in a `[replica, agent, step]` table. Past its end is 0."""
    table = tf.pad(table, [[0, 0], [0, 0], [0, 1]])
    if tf.is_tensor(played.first_step):
        return tf.gather(table, _steps_of_piece(played), batch_dims=2)
    return table[:, :, None, : played.acted.shape[-1] + 1]


def _steps_of_piece(played: Trajectory) -> tf.Tensor:
    return played.first_step[..., None] + tf.range(played.acted.shape[-1] + 1)


def _combined(outputs: tf.Tensor, share_left: tf.Tensor) -> tf.Tensor:
    """Return f₀ + f₁·share, from `[..., output]`. A user's model may have only f₀."""
    return outputs[..., 0] + tf.reduce_sum(outputs[..., 1:], axis=-1) * share_left


def _unit(played: Trajectory) -> tf.Tensor:
    return played.units[:, :, 0, 0]


def _usual(weights: TimedValue, played: Trajectory) -> tf.Tensor:
    """Return the usual reward in the unit of these episodes."""
    return weights.usual * tf.math.divide_no_nan(weights.unit, _unit(played))


def _limit(weights: TimedValue, hyper: Hyper) -> tf.Tensor:
    return along(hyper.outlier_limit, weights.scale) * weights.scale


def _rate(acted: tf.Tensor, decisions: tf.Tensor) -> tf.Tensor:
    """Return a batch's `[replica, agent]` share of the counted decisions, which include its own."""
    return tf.math.divide_no_nan(total(acted), tf.reduce_sum(decisions, axis=-1))
