"""The shared learner's update: PPO with minibatches, and a barrier that keeps actions in use."""

from typing import Any, NamedTuple

import tensorflow as tf

from lio.alg.core.hyper import Hyper, exploration_rate, with_numbers
from lio.alg.core.optimizers import Adam, Moments
from lio.alg.core.recording import held_constant
from lio.alg.core.tensors import Weights, along, centred, masked_mean, tree_map
from lio.alg.core.trajectory import Trajectory
from lio.alg.learners.advantage import Advantage, discounted_from_each_step
from lio.alg.learners.learner import LearnerState
from lio.alg.learners.minibatches import over_minibatches
from lio.alg.learners.policy import Likelihood, Policy
from lio.alg.learners.ppo import PPO, ppo_loss
from lio.alg.learners.shared.remainder import KINDS, Evidence, last_layer, split

_AVERAGING = 0.1  # the weight of the latest batch in a running mean
_REMAINDER_SHARE = 0.1  # keeps a huge outlier from swelling Adam's squares for the rest of the run
_FIGURES = ["policy_kl", "clip_fraction", "advantage_size", "explained_variance"]
_FIGURES += [f"{kind}_weight" for kind in KINDS]


class SharedState(NamedTuple):
    """Adam's `Moments`, and what the learner remembers of earlier batches."""

    mean: Any
    square: Any
    steps: tf.Tensor
    deviation: tf.Tensor  # [replica, agent]: a running standard deviation of the advantages
    evidence: dict[str, Evidence]  # for each remainder
    variances: dict[str, tf.Tensor]  # likewise: its [replica, agent] mean over the run
    figures: dict[str, tf.Tensor]  # the diagnostics, each [replica, agent]


class SharedLearner(PPO):
    optimizer = Adam()  # with PPO's short memory, it would forget a rare loss before the next

    def __init__(
        self,
        policy: Policy,
        advantage: Advantage,
        epochs: int,
        minibatches: int,
        standardizes: bool,
    ) -> None:
        super().__init__(policy, advantage, epochs, standardizes)
        self.minibatches = minibatches

    def init(self, seed: tf.Tensor) -> LearnerState:
        state = super().init(seed)
        zeros = tf.zeros([seed.shape[0], self.policy.network.n_agents])
        evidence = dict.fromkeys(KINDS, Evidence.start(last_layer(state.policy)))
        own = zeros, evidence, dict.fromkeys(KINDS, zeros), dict.fromkeys(_FIGURES, zeros)
        return state._replace(optimizer=SharedState._make([*state.optimizer, *own]))

    def advantages(self, state: Any, played: Trajectory, rewards: tf.Tensor, hyper: Hyper) -> Any:
        """Return (A + Σ w·remainder − their mean) / (σ + floor + Σ w·σ_remainder / 10).

        Each w and σ runs over many batches. If it were this one's, a rare reward would shrink
        itself, and count for less than it is worth.
        """
        steady, remainders = split(self.advantage, state.critic, played, rewards, hyper)
        weights = self.remainder_weights(state, hyper)
        advantages = steady + sum(along(weights[kind], x) * x for kind, x in remainders.items())
        if not self.standardizes:
            return advantages
        deviation = _deviation_so_far(state.optimizer, held_constant(steady), played.acted)
        divisor = deviation + along(hyper.deviation_floor, deviation)
        for kind, variance in _variances_with(state.optimizer, remainders, played, hyper).items():
            divisor += _REMAINDER_SHARE * weights[kind] * tf.sqrt(variance)
        return tf.math.divide_no_nan(centred(advantages, played.acted), along(divisor, advantages))

    def remainder_weights(self, state: Any, hyper: Hyper) -> dict[str, tf.Tensor]:
        """Return each remainder's w, as `[replica, agent]`."""
        return {
            kind: tf.gather(held_constant(x.weight(hyper)), self.policy.network.owners, axis=1)
            for kind, x in state.optimizer.evidence.items()
        }

    def step(
        self,
        state: Any,
        played: Trajectory,
        rewards: tf.Tensor,
        hyper: Hyper,
        advantages: tf.Tensor | None = None,
    ) -> Any:
        """Learn, and then enter this batch into the evidence, the deviation and the diagnostics."""
        learned = super().step(state, played, rewards, hyper, advantages)
        weights, before, rewards = held_constant((state.policy, state.optimizer, rewards))
        steady, remainders = split(self.advantage, state.critic, played, rewards, hyper)
        acted, watched = played.acted, last_layer(weights)

        with tf.GradientTape(persistent=True) as tape:
            tape.watch(watched)
            log_probs = self.policy.log_prob(weights, played)
        evidence = {
            kind: before.evidence[kind].added(tape.gradient(log_probs, watched, centred(x, acted)))
            for kind, x in remainders.items()
        }

        variance = _deviation_so_far(before, steady, acted) ** 2
        deviation = tf.sqrt(variance + _AVERAGING * (_variance(steady, acted) - variance))

        whole = _variance(discounted_from_each_step(rewards, hyper.gamma, played), acted)
        left = _variance(sum(remainders.values(), steady), acted)
        latest = {f"{kind}_weight": x for kind, x in self.remainder_weights(state, hyper).items()}
        latest["explained_variance"] = tf.maximum(tf.math.divide_no_nan(whole - left, whole), -1)
        figures = learned.optimizer.figures | _averaged(before, latest)
        variances = _variances_with(before, remainders, played, hyper)
        own = SharedState._make([*learned.optimizer[:3], deviation, evidence, variances, figures])
        return learned._replace(optimizer=own)

    def improve(self, state: Any, played: Trajectory, advantages: tf.Tensor, hyper: Hyper) -> Any:
        weights, own, advantages = held_constant((state.policy, state.optimizer, advantages))
        epsilon, hyper = exploration_rate(hyper), warmed_up(hyper)
        behaviour = self.policy.likelihood(weights, played, epsilon).log_prob

        def learn(before: tuple[Weights, Moments, Any], part: Trajectory, targets: Any) -> Any:
            (weights, moments, _), (advantages, behaviour) = before, targets
            with tf.GradientTape() as tape:
                tape.watch(weights)
                likelihood = self.policy.likelihood(weights, part, epsilon)
                each = ppo_loss(likelihood, behaviour, advantages, hyper)
                each += barrier(likelihood, part.legal, hyper)
                loss = masked_mean(each, part.acted) + self.policy.penalty(weights, part)
            moved = _movement(likelihood.log_prob - behaviour * part.acted, part.acted, hyper)
            return *self.descended(weights, moments, tape.gradient(loss, weights), hyper), moved

        start = weights, Moments(*own[:3]), _movement(0 * behaviour, played.acted, hyper)
        policy, moments, latest = over_minibatches(
            learn, start, played, (advantages, behaviour), self.epochs, self.minibatches
        )
        latest["advantage_size"] = tf.sqrt(masked_mean(advantages**2, played.acted))
        own = own._replace(**moments._asdict(), figures=own.figures | _averaged(own, latest))
        return state._replace(policy=policy, optimizer=own)

    def diagnose(self, state: Any, played: Trajectory) -> dict[str, tf.Tensor]:
        has_learned = state.optimizer.steps[:, None] > 0
        figures = tree_map(
            lambda x: tf.where(has_learned, x, float("nan")), state.optimizer.figures
        )
        return super().diagnose(state, played) | dict(figures)


def warmed_up(hyper: Hyper) -> Hyper:
    """Raise the policy's rate from 0, so that a choice is not given up before its rare result.

    A giver's lookahead keeps the full rate, so that its gradient has a steady size.
    """
    done = tf.cast(hyper.iteration + 1, hyper.lr_actor.dtype) / hyper.warmup_iterations
    factor = along(tf.minimum(done, 1) ** 2, hyper.lr_actor)
    return with_numbers(hyper, lr_actor=factor * hyper.lr_actor)


def barrier(likelihood: Likelihood, legal: tf.Tensor, hyper: Hyper) -> tf.Tensor:
    """Return w·meanₐ (1 − √x)², where x = min(π(a)/π_rare, 1), in the shape of a log_prob.

    An agent goes on trying every action now and then, and notices when one has come to pay. A
    costly action is tried at a rate of 1/cost², so its trials add no more noise than a cheap one's.
    """
    logs = likelihood.log_policy
    log_x = tf.minimum(logs - along(tf.math.log(hyper.rare_below), logs), 0)
    each = tf.reduce_sum(tf.where(legal, (1 - tf.exp(log_x / 2)) ** 2, 0), axis=-1)
    choices = tf.reduce_sum(tf.cast(legal, each.dtype), axis=-1)
    return along(hyper.barrier_weight, each) * tf.math.divide_no_nan(each, choices)


def _movement(log_ratio: tf.Tensor, acted: tf.Tensor, hyper: Hyper) -> dict[str, tf.Tensor]:
    """How far the policy has moved from the one that played."""
    change = tf.exp(log_ratio) - 1
    is_clipped = tf.cast(tf.abs(change) > along(hyper.ppo_clip, change), change.dtype)
    return {
        "policy_kl": masked_mean(change - log_ratio, acted),
        "clip_fraction": masked_mean(is_clipped, acted),
    }


def _averaged(own: SharedState, latest: dict[str, tf.Tensor]) -> dict[str, tf.Tensor]:
    """Move the running means of these diagnostics."""
    rate = tf.where(own.steps > 0, tf.cast(_AVERAGING, own.steps.dtype), 1)[:, None]
    return {name: own.figures[name] + rate * (x - own.figures[name]) for name, x in latest.items()}


def _variance(x: tf.Tensor, acted: tf.Tensor) -> tf.Tensor:
    return masked_mean(centred(x, acted) ** 2, acted)


def _variances_with(
    own: SharedState, remainders: dict[str, tf.Tensor], played: Trajectory, hyper: Hyper
) -> dict[str, tf.Tensor]:
    """Return each remainder's mean variance over the run, this batch included."""
    batches = tf.cast(hyper.iteration + 1, played.acted.dtype)[:, None]
    return {
        kind: mean + (_variance(held_constant(remainders[kind]), played.acted) - mean) / batches
        for kind, mean in own.variances.items()
    }


def _deviation_so_far(own: SharedState, advantages: tf.Tensor, acted: tf.Tensor) -> tf.Tensor:
    """Until the advantages of some batch have varied, this one's must serve."""
    return tf.where(own.deviation > 0, own.deviation, tf.sqrt(_variance(advantages, acted)))
