"""The shared learner's critic, which needs no particular size or offset of the rewards."""

from typing import Any, NamedTuple

import tensorflow as tf

from lio.alg.core.actor import Past
from lio.alg.core.hyper import Hyper
from lio.alg.core.optimizers import clipped
from lio.alg.core.recording import held_constant
from lio.alg.core.tensors import Weights, along, centred, limited, masked_mean, total
from lio.alg.core.trajectory import Trajectory
from lio.alg.learners.advantage import GAE, Critic, td_error
from lio.alg.learners.minibatches import over_minibatches
from lio.alg.learners.time_limit import at_decisions, shows_the_time
from lio.alg.learners.timeline import Timeline, forgetting
from lio.alg.nets.network import Net

_OUTLIER = 20.0  # a TD error counts as at most this many spreads
_LEAST_SPREAD = 0.5  # in typical rewards
_AVERAGING = 0.05  # the weight of the latest batch in the spread


class ScaledValue(NamedTuple):
    """V(o, t) = b(t) + spread·f(o), where b comes from the timeline and f is the network."""

    network: Weights
    timeline: Timeline
    usual: tf.Tensor  # the timeline's usual rewards, which are costly to trace at every use
    by_step: tf.Tensor  # and b, as [replica, agent, step + 1]
    spread: tf.Tensor  # [replica, agent]: how far returns typically lie from b
    batches: tf.Tensor  # the same shape, as are the rest
    explained: tf.Tensor  # the share of the last batch's variance that V explained
    trusts_last: tf.Tensor  # 1, or 0 once b alone stands in for what follows a time limit


class ScaledGAE(GAE):
    def __init__(self, network: Net, epochs: int, minibatches: int, max_steps: int) -> None:
        super().__init__(network, epochs)
        self.minibatches, self.max_steps = minibatches, max_steps

    def init(self, seed: tf.Tensor) -> Critic:
        critic, zeros = super().init(seed), tf.zeros([seed.shape[0], self.network.n_agents])
        timeline = Timeline.empty(zeros.shape[0], zeros.shape[1], self.max_steps)
        tables = timeline.reward, tf.zeros([*zeros.shape, self.max_steps + 1])
        value = ScaledValue(critic.value, timeline, *tables, zeros + 1, zeros, zeros, zeros + 1)
        return critic._replace(value=value)

    def observed(self, state: Critic, played: Trajectory, rewards: tf.Tensor, hyper: Hyper) -> Any:
        own = state.value
        timeline = own.timeline.observed(played, held_constant(rewards), _OUTLIER * own.spread)
        usual = timeline.usual_rewards()
        by_step = timeline.values(usual, hyper.gamma)
        return state._replace(value=own._replace(timeline=timeline, usual=usual, by_step=by_step))

    def values(self, weights: Any, played: Trajectory) -> tf.Tensor:
        return tf.add(*self._parts(weights, played))

    def _parts(self, weights: ScaledValue, played: Trajectory) -> tuple[tf.Tensor, tf.Tensor]:
        """Return b(t) and spread·f(o)."""
        outputs = super().values(weights.network, played)
        by_step = _at_steps(weights.by_step, played, outputs.shape[-1])
        is_trusted = at_decisions(played, self.max_steps) | along(weights.trusts_last > 0, outputs)
        outputs = tf.where(is_trusted, outputs, 0)
        return by_step, along(weights.spread, outputs) * outputs

    def value(self, state: Critic, observation: Any, past: Past) -> tf.Tensor | None:
        """The value at an episode's first step."""
        own = state.value
        if (output := super().value(state._replace(value=own.network), observation, past)) is None:
            return None
        return along(own.by_step[..., 0], output) + along(own.spread, output) * output

    def unusual_rewards(self, weights: ScaledValue, played: Trajectory) -> tf.Tensor:
        """Return each decision's reward, less what is usual at its step."""
        usual = _at_steps(weights.usual, played, played.reward.shape[-1])
        return played.turns.by_decision(
            (played.turns.by_decision(played.reward) - usual) * played.acted
        )

    def errors(self, weights: Any, played: Trajectory, rewards: tf.Tensor, hyper: Hyper) -> Any:
        return limited(super().errors(weights, played, rewards, hyper), _OUTLIER * weights.spread)

    def trace(self, errors: tf.Tensor, played: Trajectory, hyper: Hyper) -> tf.Tensor:
        """Move λ towards 1 by the share of the surprise that comes only as an episode ends.

        The critic did not see such a reward coming, so it cannot stand in for it on the way.
        """
        acted, squares = played.acted, held_constant(errors) ** 2
        is_last = acted * tf.cast(tf.cumsum(acted, axis=-1, reverse=True) < 1.5, acted.dtype)
        late = tf.math.divide_no_nan(total(squares * is_last), total(squares))
        return late + (1 - late) * along(hyper.gae_lambda, late)

    def estimate(self, state: Critic, played: Trajectory, rewards: tf.Tensor, hyper: Hyper) -> Any:
        return super().estimate(
            self.observed(state, played, rewards, hyper), played, rewards, hyper
        )

    def fit(self, state: Critic, played: Trajectory, rewards: tf.Tensor, hyper: Hyper) -> Critic:
        """Fit f to the λ-returns, less b and divided by the spread."""
        state = self.observed(state, played, rewards, hyper)
        own, acted = state.value, played.acted
        trusts_last = tf.cond(  # later on, settled play can make any trend look like a clock
            tf.reduce_any(is_first := own.batches == 0),
            lambda: tf.where(~(is_first & shows_the_time(played)), own.trusts_last, 0),
            lambda: own.trusts_last,
        )
        by_step, rest = self._parts(own._replace(trusts_last=trusts_last), played)
        errors = td_error(by_step + rest, by_step + rest, played, held_constant(rewards), hyper)
        advantages = self.traced(limited(errors, _OUTLIER * own.spread), played, hyper)
        returns = rest[..., :-1] + advantages

        size = tf.sqrt(masked_mean(returns**2, acted))
        rate = tf.maximum(1 / (own.batches + 1), _AVERAGING)
        spread = own.spread * ((size + _LEAST_SPREAD) / own.spread) ** rate

        def learn(before: tuple[Weights, Any], part: Trajectory, targets: tf.Tensor) -> Any:
            network, moments = before
            gradient = self.gradient(
                network, lambda v: targets - self.network.over(v, part)[..., 0], part
            )
            gradient = clipped(gradient, hyper.max_grad_norm)
            network, moments = self.optimizer.step(moments, network, gradient, hyper.lr_critic)
            return self.network.constrained(network), moments

        start, targets = (own.network, state.moments), returns / along(spread, returns)
        network, moments = over_minibatches(
            learn, start, played, targets, self.epochs, self.minibatches
        )
        whole, left = (masked_mean(centred(x, acted) ** 2, acted) for x in (returns, advantages))
        explained = tf.maximum(tf.math.divide_no_nan(whole - left, whole), -1)
        # V − b is a discounted sum of b's own TD errors. If it is larger, a clock was missed.
        per_step = own.timeline.typical_error(own.usual, own.by_step) + _LEAST_SPREAD
        runs_away = spread > per_step / forgetting(along(hyper.gamma, spread))
        own = own._replace(
            network=network,
            spread=tf.where(runs_away, per_step, spread),
            batches=own.batches + 1,
            explained=explained,
            trusts_last=tf.where(~runs_away, trusts_last, 0),
        )
        return Critic(own, [], moments)


def _at_steps(table: tf.Tensor, played: Trajectory, steps: int) -> tf.Tensor:
    """Lay `[replica, agent, step]` out over so many steps of the episodes."""
    if not tf.is_tensor(played.first_step):
        return table[:, :, None, :steps]
    places = tf.minimum(played.first_step[..., None] + tf.range(steps), table.shape[-1] - 1)
    return tf.gather(table, places, batch_dims=2)
