"""What each option of an actor does to every agent, as far as past play has shown it.

    table = trust · network(observation) + rare

The network is fitted to advantages whose outliers are clipped. Its trust is the slope of new
advantages on its forecasts, so noise in it is not paid for. What the clip takes off comes too
seldom to train a network, so `rare` is a regression over the whole run, the same in every state.
"""

from typing import Any, NamedTuple

import tensorflow as tf

from lio.alg.core.hyper import Hyper
from lio.alg.core.optimizers import Adam, Moments
from lio.alg.core.tensors import Weights, masked_mean
from lio.alg.core.trajectory import Trajectory
from lio.alg.learners.minibatches import over_minibatches
from lio.alg.learners.shared.settings import TimedCriticSettings
from lio.alg.nets.choose import network_for
from lio.alg.nets.models import default_model
from lio.alg.wages.options import Options
from lio.alg.wages.regression import Regression
from lio.env.game import GameSpec

_TRUST_MEMORY = 0.995  # the share of the evidence that outlasts an iteration


class Tables(NamedTuple):
    """Both are `[replica, row, actor, episode, step, option]` advantages."""

    income: tf.Tensor  # g, with a row for every agent
    own: tf.Tensor  # q, with one row: the actor's payoff, without the wages of this step


class Targets(NamedTuple):
    """The `[replica, agent, episode, step]` advantages to which g and q are fitted."""

    income: tf.Tensor
    own: tf.Tensor

    def by_row(self) -> tf.Tensor:
        """Return `[replica, row, actor, episode, step]`, with g's rows and then q's."""
        own = self.own[:, None]
        return tf.concat([self.income[:, :, None] + tf.zeros_like(own), own], axis=1)


class TablesState(NamedTuple):
    network: Weights
    moments: Moments
    forecasts: Regression
    outliers: Regression


class TableWeights(NamedTuple):
    network: Weights
    trust: tf.Tensor  # [replica, row, actor, 1]
    rare: tf.Tensor  # [replica, row, actor, feature]


class TablesModel:
    """For each actor, a function from its observation to its `Tables`."""

    optimizer = Adam()

    def __init__(self, settings: TimedCriticSettings, spec: GameSpec, options: Options) -> None:
        self.settings, self.options, self.rows = settings, options, spec.n_agents + 1

        def model(sizes: Any) -> Any:
            outputs = self.rows * options.features
            return default_model(settings, sizes, settings.policy_layers, outputs)

        untied = settings.model_copy(update={"policies": {}})  # alike actors affect other agents
        self.network = network_for(untied, "tables", model, spec)

    def init(self, seed: tf.Tensor) -> TablesState:
        network, sizes = self.network.init(seed), (seed.shape[0], self.rows, self.rows - 1)
        sums = Regression.start(*sizes, 1), Regression.start(*sizes, self.options.features)
        return TablesState(network, self.optimizer.init(network), *sums)

    def weights(self, state: TablesState, hyper: Hyper) -> TableWeights:
        trust = tf.clip_by_value(state.forecasts.slope(hyper.doubt), 0, 1)
        # Each slope sets an option against the others, and a table sets it against their mean.
        rare = state.outliers.slope(hyper.doubt) * (1 - 1 / self.options.own_features)[:, None]
        return TableWeights(state.network, trust, rare)

    def __call__(self, weights: TableWeights, played: Trajectory) -> Tables:
        trust, rare = (x[:, :, :, None, None] for x in (weights.trust, weights.rare))
        rows = self.options.table(trust * self._outputs(weights.network, played) + rare, played)
        return Tables(rows[:, :-1], rows[:, -1:])

    def fit(
        self,
        state: TablesState,
        played: Trajectory,
        chances: tf.Tensor,
        clipped: Targets,
        outliers: Targets,
        hyper: Hyper,
    ) -> TablesState:
        """Fit the entry of the option taken, less its mean under `chances`, to the advantages."""
        acted, advantages = played.acted, clipped.by_row()
        choice = self.options.features_of(self.options.taken(played) - chances, played)
        variances = _variances(advantages, acted)

        def forecast(network: Weights, part: Trajectory, choice: tf.Tensor) -> tf.Tensor:
            return tf.reduce_sum(self._outputs(network, part) * choice[:, None], axis=-1)

        def learn(before: tuple[Weights, Moments], part: Trajectory, targets: Any) -> Any:
            (network, moments), (choice, wanted) = before, targets
            with tf.GradientTape() as tape:
                tape.watch(network)
                misses = (wanted.by_row() - forecast(network, part, choice)) ** 2
                loss = masked_mean(misses, part.acted[:, None]) / variances
            gradient = tape.gradient(loss, network)
            return self.optimizer.step(moments, network, gradient, hyper.lr_tables)

        sizes = self.settings.ppo_epochs, self.settings.minibatches
        learned = over_minibatches(learn, state[:2], played, (choice, clipped), *sizes)
        before_fit = forecast(state.network, played, choice)[..., None]
        return TablesState(
            *learned,
            forecasts=state.forecasts.added(before_fit, advantages, acted, _TRUST_MEMORY),
            outliers=state.outliers.added(choice[:, None], outliers.by_row(), acted, kept=1),
        )

    def _outputs(self, network: Weights, played: Trajectory) -> tf.Tensor:
        """Return `[replica, row, actor, episode, step, feature]`."""
        outputs = self.network.over(network, played)
        by_row = tf.reshape(outputs, [*outputs.shape[:-1], self.rows, self.options.features])
        return tf.transpose(by_row, [0, 4, 1, 2, 3, 5])


def _variances(advantages: tf.Tensor, acted: tf.Tensor) -> tf.Tensor:
    """Each row's loss is divided by this, or the noisiest would take the hidden layers."""
    return 1 + masked_mean(advantages**2, acted[:, None])
