"""LIO: agents learn to pay each other, by differentiating through each other's learning steps.

θ are the policies' weights and η the incentive functions'. docs/method.md has the equations.
"""

from functools import cached_property, partial
from typing import Any, NamedTuple

import keras
import tensorflow as tf

from lio.alg import choose
from lio.alg.core.actor import Choice, Past
from lio.alg.core.hyper import Hyper
from lio.alg.core.tensors import Weights, along, total
from lio.alg.core.trajectory import Steps, Trajectory
from lio.alg.giving import diagnostics
from lio.alg.giving.cost import CostState
from lio.alg.giving.gradients import GiverGradients, Passes
from lio.alg.giving.incentive import IncentiveFunction
from lio.alg.giving.recipients import RecipientModel
from lio.alg.learners.policy import entropy, prime_policy
from lio.alg.method import Method, Metrics, Play
from lio.alg.nets.models import default_model
from lio.alg.nets.network import Network, Sizes
from lio.alg.settings import LIOSettings
from lio.env.game import GameSpec, View


class State(NamedTuple):
    policy: Weights  # θ
    incentive: Weights  # η
    critic: Any
    models: Any  # the givers' models of their recipients
    cost: CostState


class PlayWeights(NamedTuple):
    """What it takes to play."""

    policy: Weights
    incentive: Weights
    max_incentive: tf.Tensor  # R, [replica]


class LIO(Method):
    Settings = LIOSettings
    settings: LIOSettings

    def __init__(self, settings: LIOSettings, spec: GameSpec) -> None:
        super().__init__(settings, spec)
        givers = choose.givers(settings, spec)
        self.policy = choose.policy(settings, self.policy_model, spec)
        self.memory_size = self.policy.network.memory_size
        self.incentive = IncentiveFunction(Network("incentive", self.incentive_model, spec), givers)
        self.funds = choose.funds(settings)
        self.needs_income = self.funds.needs_income
        estimator = choose.advantage(settings, self.value_model, spec)
        self.advantage = choose.centred(settings, estimator)
        self.cost = choose.cost(settings, givers)
        self.cost_norm = choose.cost_norm(settings)

    # These two follow from the parts above, so they wait until a subclass has set its own.

    @cached_property
    def recipients(self) -> RecipientModel:
        return choose.recipient_model(self.settings, self.policy, self.advantage, self.cost.pairs)

    @cached_property
    def passes(self) -> Passes:
        return choose.passes(self.settings, self.recipients, self.cost.pairs)

    def init(self, seed: tf.Tensor) -> State:
        incentive = self.incentive.network.init(seed)
        return State(
            policy=self.policy.init(seed),
            incentive=incentive,
            critic=self.advantage.init(seed),
            models=self.recipients.init(seed),
            cost=self.cost.init(incentive),
        )

    # One iteration

    def update(
        self, state: State, first: Trajectory, play: Play, hyper: Hyper
    ) -> tuple[State, Metrics]:
        agents = self.weights(state, hyper)
        models = self.recipients.fit_policies(state.models, first, hyper)

        with tf.GradientTape(persistent=True) as tape:
            tape.watch(state.incentive)

            # 1. On τ, what each agent learns from is a function of η.
            incentives = self.incentives_on(first, agents)
            gradients = GiverGradients(tape, self.passes, incentives)
            rewards = self.cost.learned_rewards(first, gradients.paid)

            # 2. Each agent steps to its prime policy θ̂(η), under a tape inside this one.
            advantages = self.advantage.estimate(state.critic, first, rewards, hyper)
            prime = prime_policy(self.policy, state.policy, first, advantages, hyper)
            critic = self.advantage.fit(state.critic, first, rewards, hyper)

            # 3. They play τ̂ with θ̂.
            second = play(agents._replace(policy=prime))

            # 4. Each giver judges the others' new behaviour by its own returns.
            log_probs = self.recipients.log_probs(
                models, prime, first, gradients.paid, second, hyper
            )
            losses = self.incentive_loss(
                log_probs, self.giver_advantages(critic, second, hyper), hyper
            )

            # 5. Giving has a cost.
            costs = self.incentive_cost(incentives, first, hyper)

        # 6. Each giver descends its own loss and cost, through θ̂. Then θ ← θ̂.
        gradient = partial(gradients.gradient, state.incentive, losses, costs)
        incentive, cost = self.cost.step(state.cost, state.incentive, gradient, hyper)

        models = self.recipients.fit_critics(models, first, incentives, hyper)
        models = self.recipients.fit_policies(models, second, hyper)
        metrics = {"incentive_cost": costs, **self.cost.metrics(state.cost, hyper)}
        return State(prime, incentive, critic, models, cost), metrics

    def incentives_on(self, played: Trajectory, agents: PlayWeights) -> tf.Tensor:
        """What was paid, computed again so that a tape sees it."""
        return self.give(agents, played.steps, tf.zeros_like(played.reward[..., 0]))

    def giver_advantages(self, critic: Any, second: Trajectory, hyper: Hyper) -> tf.Tensor:
        """Â, as `[replica, giver, 1, episode, step]`."""
        valued = self.cost.valued_rewards(second)
        return self.advantage.estimate(critic, second, valued, hyper)[:, :, None]

    def incentive_loss(
        self, log_probs: tf.Tensor, advantages: tf.Tensor, hyper: Hyper
    ) -> tf.Tensor:
        """The terms of Mᵢ = −Σⱼ Σₜ log π(θ̂ⱼ; âₜ)·Âᵢ,ₜ, as `[replica, giver, recipient]`.

        Both arguments broadcast to `[replica, giver, recipient, episode, step]`. Term [i, j] may
        depend on anything of giver i's and on recipient j's prime policy, but on no other's.
        """
        return -total(log_probs * advantages)

    def incentive_cost(self, incentives: tf.Tensor, played: Trajectory, hyper: Hyper) -> tf.Tensor:
        """Cᵢ: `[replica, giver, recipient, episode, step]` → `[replica, giver]`."""
        shares = tf.math.divide_no_nan(incentives, along(hyper.max_incentive, incentives))
        return self.cost_norm(shares, played, hyper)

    def diagnose(self, state: State, played: Trajectory, hyper: Hyper) -> Metrics:
        payable = self.incentive.payable(played.steps)
        most = self.funds.limit(hyper.max_incentive, played.steps)
        return {
            **entropy(self.policy, state.policy, played),
            **diagnostics.saturation(played.incentives, payable, most),
            **state.cost.gradients.figures(),
            **self.recipients.diagnose(state.models, played),
        }

    def after_evaluation(self, state: State, collective_return: tf.Tensor) -> State:
        return state._replace(cost=self.cost.after_evaluation(state.cost, collective_return))

    # Playing

    def weights(self, state: State, hyper: Hyper) -> PlayWeights:
        return PlayWeights(state.policy, state.incentive, hyper.max_incentive)

    def act(self, weights: PlayWeights, view: View, past: Past, noise: Any, epsilon: Any) -> Choice:
        return self.policy.act(weights.policy, view, past, noise, epsilon)

    def give(self, weights: PlayWeights, steps: Steps, spent: tf.Tensor) -> tf.Tensor:
        """g[i→j] = R·u[i→j], within i's funds: `[replica, giver, recipient, episode, step]`.

        The rollout and the tape both call this, on one step or on whole episodes. `spent` is
        `[replica, giver, episode]`, what each has given before these steps.
        """
        shares = self.incentive.shares(weights.incentive, steps)
        return self.funds.limit(weights.max_incentive, steps) * shares

    def value(self, state: State, view: View, past: Past) -> tf.Tensor | None:
        return self.advantage.value(state.critic, view.observation, past)

    def models(self, state: State, agent: int) -> dict[str, keras.Model]:
        policy = self.policy.network.exported(state.policy, agent)
        return {"policy": policy, **self.incentive.models(state.incentive, agent)}

    # The networks, each for one agent

    def policy_model(self, sizes: Sizes) -> keras.Model:
        """observation → a logit per action"""
        return default_model(self.settings, sizes, self.settings.policy_layers, sizes.actions)

    def value_model(self, sizes: Sizes) -> keras.Model:
        """observation → [value]"""
        return default_model(self.settings, sizes, self.settings.policy_layers, 1)

    def incentive_model(self, sizes: Sizes) -> keras.Model:
        """[observation, the others' seen actions] → a logit per agent"""
        widths = self.settings.incentive_layers
        return default_model(self.settings, sizes, widths, sizes.agents, sizes.seen_actions, False)
