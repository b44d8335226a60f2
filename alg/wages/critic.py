"""The givers' critic. It learns from what all can see, and values three rewards of each agent."""

from typing import Any, NamedTuple

import tensorflow as tf

from lio.alg.core.hyper import Hyper, with_numbers
from lio.alg.core.tensors import Weights, centred, tree_map
from lio.alg.core.trajectory import Trajectory
from lio.alg.learners.advantage import Critic
from lio.alg.learners.shared.critic import TimedCritic
from lio.alg.learners.shared.remainder import NO_LIMIT
from lio.alg.learners.shared.settings import TimedCriticSettings
from lio.alg.nets.choose import network_for
from lio.alg.nets.models import default_model
from lio.alg.nets.network import Net
from lio.env.game import GameSpec


class Accounts(NamedTuple):
    """Each is `[replica, agent, episode, step]`: rewards, or the advantages in them."""

    earnings: tf.Tensor  # the part of the game's reward that can be shared
    income: tf.Tensor  # the reward after shares
    payoff: tf.Tensor  # the income after wages


_HEADS = len(Accounts._fields)


class AccountsCritic:
    """The shared learner's critic, for which each account is an agent of its own."""

    def __init__(self, settings: TimedCriticSettings, spec: GameSpec) -> None:
        def model(sizes: Any) -> Any:
            return default_model(settings, sizes, settings.policy_layers, 2 * _HEADS)

        heads: Any = _Heads(network_for(settings, "accounts", model, spec))
        self.critic = TimedCritic(heads, settings.ppo_epochs, settings.minibatches, spec.max_steps)

    def init(self, seed: tf.Tensor) -> Critic:
        return self.critic.init(seed)

    def advantages(
        self, state: Critic, played: Trajectory, accounts: Accounts, hyper: Hyper
    ) -> tuple[Accounts, Accounts]:
        """Return each account's GAE, and what its clip took off. Both have a mean of zero."""

        def estimate(limit: tf.Tensor) -> tf.Tensor:
            own = with_numbers(hyper, gae_lambda=hyper.table_lambda, outlier_limit=limit)
            return self.critic.estimate(state, together, rewards, own)

        def apart(x: tf.Tensor) -> Accounts:
            return Accounts(*tf.split(centred(x, together.acted), _HEADS, axis=1))

        together, rewards = _side_by_side(played, accounts)
        clipped = estimate(hyper.outlier_limit)
        opening = _opening(self.critic.values(state.value, together)[..., :-1], together.acted)
        return apart(clipped + opening), apart(estimate(hyper.outlier_limit + NO_LIMIT) - clipped)

    def fit(self, state: Critic, played: Trajectory, accounts: Accounts, hyper: Hyper) -> Critic:
        return self.critic.fit(state, *_side_by_side(played, accounts), hyper)


def _opening(values: tf.Tensor, acted: tf.Tensor) -> tf.Tensor:
    """Return what the steps before an agent's first decision did for it, and 0 at the others.

    Its own advantage misses that, because it starts from a value that already has those moves.
    """
    decisions = tf.cumsum(acted, axis=-1)
    first = tf.reduce_sum(tf.where(decisions == 1, values * acted, 0), axis=-1, keepdims=True)
    return tf.where(decisions == 0, first - tf.reduce_mean(first, axis=2, keepdims=True), 0)


def _side_by_side(played: Trajectory, accounts: Accounts) -> tuple[Trajectory, tf.Tensor]:
    names = "reward", "acted", "terminated", "turns", "unit"
    repeated = tree_map(
        lambda x: tf.concat([x] * _HEADS, axis=1), {name: getattr(played, name) for name in names}
    )
    return played._replace(**repeated), tf.concat(list(accounts), axis=1)


class _Heads:
    """A network whose outputs for each account stand one after another on the agent axis."""

    def __init__(self, network: Net) -> None:
        self.network, self.n_agents = network, _HEADS * network.n_agents
        self.init, self.constrained = network.init, network.constrained

    def over(self, weights: Weights, played: Trajectory, with_last: bool = False) -> tf.Tensor:
        acted, turns = tree_map(
            lambda x: x[:, : self.network.n_agents], (played.acted, played.turns)
        )
        outputs = self.network.over(weights, played._replace(acted=acted, turns=turns), with_last)
        return tf.concat(tf.split(outputs, _HEADS, axis=-1), axis=1)

    def penalty(self, weights: Weights, played: Trajectory) -> float:
        return 0.0
