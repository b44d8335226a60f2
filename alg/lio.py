"""LIO: agents learn to pay each other, by differentiating through each other's learning steps.

θ are the policies' weights and η the incentive functions'. docs/method.md has the equations.
"""

from functools import cached_property, partial
from typing import Any, NamedTuple

import keras
import tensorflow as tf

from lio.alg.core.hyper import Hyper
from lio.alg.core.tensors import Weights, along, total
from lio.alg.core.trajectory import Steps, Trajectory
from lio.alg.learning_method import LearningMethod
from lio.alg.meta import choose
from lio.alg.meta.cost import Cost, CostState
from lio.alg.meta.diagnostics import saturation
from lio.alg.meta.gradients import GiverGradients, Passes
from lio.alg.meta.incentive import IncentiveFunction
from lio.alg.meta.recipients import TrueWeights
from lio.alg.meta.settings import LIOSettings
from lio.alg.method import Metrics, Play
from lio.alg.nets.models import default_model
from lio.alg.nets.network import Network, Sizes
from lio.env.game import GameSpec


class State(NamedTuple):
    policy: Weights  # θ
    incentive: Weights  # η
    critic: Any
    models: Any  # the givers' models of their recipients
    cost: CostState
    optimizer: Any = ()  # the learner's


class PlayWeights(NamedTuple):
    """The weights that the agents need in order to act and give."""

    policy: Weights
    incentive: Weights
    max_incentive: tf.Tensor  # R, [replica]
    min_incentive: Any = 0.0  # [replica]


class LIO(LearningMethod):
    Settings = LIOSettings
    settings: LIOSettings

    def __init__(self, settings: LIOSettings, spec: GameSpec) -> None:
        super().__init__(settings, spec)
        network = Network("incentive", self.incentive_model, spec)
        self.incentive = IncentiveFunction(network, settings.reach(spec))
        self.funds = choose.funds(settings, spec)
        self.cost = self.make_cost()
        self.cost_norm = choose.cost_norm(settings)

    def init(self, seed: tf.Tensor) -> State:
        policy, critic, optimizer = self.learner.init(seed)
        incentive = self.incentive.network.init(seed)
        models, cost = self.recipients.init(seed), self.cost.init(incentive)
        return State(policy, incentive, critic, models, cost, optimizer)

    # One iteration

    def update(
        self, state: State, first: Trajectory, play: Play, hyper: Hyper
    ) -> tuple[State, Metrics]:
        weights = self.weights(state, hyper)
        models = self.recipients.fit_policies(state.models, first, hyper)

        with tf.GradientTape(persistent=True) as tape:
            tape.watch(state.incentive)

            # 1. What was paid on the first episodes, τ, is a function of η.
            incentives = self.incentives_on(first, weights)
            givers = GiverGradients(tape, self.passes, incentives)

            # 2. Each agent learns from that pay, so its prime policy θ̂ is a function of η too.
            learned = self.learn(state, first, givers.paid, play, hyper)

            # 3. The agents play new episodes, τ̂, with θ̂.
            second = play(weights._replace(policy=learned.policy))

            # 4. Each giver judges the others' new behaviour by its own returns.
            log_probs = self.recipients.log_probs(
                models, learned.policy, first, givers.paid, second, hyper
            )
            advantages = self.giver_advantages(learned.critic, second, hyper)
            losses = self.incentive_loss(log_probs, advantages, hyper)

            # 5. Giving has a cost.
            costs = self.incentive_cost(incentives, first, hyper)
            penalties = self.incentive.penalty(state.incentive, self.givers_steps(first))

        # 6. Each giver descends its own loss and cost, through θ̂. Then θ ← θ̂.
        gradient = partial(givers.gradient, state.incentive, losses, costs, penalties=penalties)
        incentive, cost = self.cost.step(state.cost, state.incentive, gradient, hyper)
        incentive = self.incentive.network.constrained(incentive)

        models = self.recipients.fit_critics(models, first, incentives, hyper)
        models = self.recipients.fit_policies(models, second, hyper)
        metrics = {"incentive_cost": costs, **self.cost.metrics(state.cost, hyper)}
        return learned._replace(incentive=incentive, models=models, cost=cost), metrics

    def incentives_on(self, played: Trajectory, agents: PlayWeights) -> tf.Tensor:
        """Compute again what was paid, so that a tape can differentiate it."""
        return self.pay(agents, played.steps)

    def givers_steps(self, played: Trajectory) -> Steps:
        """Return what the givers knew of these episodes."""
        return played.steps

    def learn(
        self, state: State, played: Trajectory, paid: tf.Tensor, play: Play, hyper: Hyper
    ) -> State:
        """Let each agent learn from its rewards and `[replica, giver, recipient, ...]` pay."""
        rewards = self.cost.learned_rewards(played, paid)
        learned: State = self.learner.differentiable_step(state, played, rewards, hyper)
        return learned

    def giver_advantages(self, critic: Any, second: Trajectory, hyper: Hyper) -> tf.Tensor:
        """Return Â, as `[replica, giver, 1, episode, step]`."""
        valued = self.cost.valued_rewards(second)
        return self.advantage.estimate(critic, second, valued, hyper)[:, :, None]

    def incentive_loss(
        self, log_probs: tf.Tensor, advantages: tf.Tensor, hyper: Hyper
    ) -> tf.Tensor:
        """Return the terms of Mᵢ = −Σⱼ Σₜ log π(θ̂ⱼ; âₜ)·Âᵢ,ₜ, as `[replica, giver, recipient]`.

        Both arguments broadcast to `[replica, giver, recipient, episode, step]`.
        """
        return -total(log_probs * advantages)

    def incentive_cost(self, incentives: tf.Tensor, played: Trajectory, hyper: Hyper) -> tf.Tensor:
        """Return Cᵢ: `[replica, giver, recipient, episode, step]` → `[replica, giver]`."""
        largest = along(tf.maximum(hyper.max_incentive, -hyper.min_incentive), incentives)
        # An absolute value would do the same, but would round seeded runs without fines otherwise.
        fines = tf.nn.relu(-incentives)
        shares = (tf.math.divide_no_nan(x, largest) for x in (incentives + fines, fines))
        return sum(self.cost_norm(x, played, hyper) for x in shares)

    def diagnose(self, state: State, played: Trajectory, hyper: Hyper) -> Metrics:
        least, most = self.funds.bounds(hyper.min_incentive, hyper.max_incentive, played.steps)
        return {
            **self.learner.diagnose(state, played),
            **saturation(played.incentives, self.incentive.payable(played.steps), most, least),
            **state.cost.gradients.figures(),
            **self.recipients.diagnose(state.models, played),
        }

    def after_evaluation(self, state: State, collective_return: tf.Tensor) -> State:
        return state._replace(cost=self.cost.after_evaluation(state.cost, collective_return))

    def taken_over(self, fresh: State, saved: State) -> Any:
        return super().taken_over(fresh, saved)._replace(incentive=saved.incentive)

    # Playing

    def weights(self, state: State, hyper: Hyper) -> PlayWeights:
        return PlayWeights(state.policy, state.incentive, hyper.max_incentive, hyper.min_incentive)

    def give(self, weights: PlayWeights, steps: Steps, spent: tf.Tensor) -> tf.Tensor:
        """Return g[i→j] = R·u[i→j], as `[replica, giver, recipient, episode, step]`.

        With fines, u spans the range from the least incentive to R. The rollout calls this on one
        step, and the tape on whole episodes. `spent` is `[replica, giver, episode]`, what each
        giver has spent before these steps.
        """
        least, most = self.funds.bounds(weights.min_incentive, weights.max_incentive, steps)
        shares = self.incentive.shares(weights.incentive, steps)
        return least * self.incentive.payable(steps) + (most - least) * shares

    def charge(self, weights: PlayWeights, steps: Steps, incentives: tf.Tensor) -> tf.Tensor:
        return self.cost.charge(incentives)

    def models(self, state: State, agent: int) -> dict[str, keras.Model]:
        return super().models(state, agent) | self.incentive.models(state.incentive, agent)

    # The parts. `LearningMethod` has those of the learner.

    def incentive_model(self, sizes: Sizes) -> keras.Model:
        """Build a giver's network from [observation, others' seen actions] to a logit per agent."""
        widths = self.settings.incentive_layers
        return default_model(self.settings, sizes, widths, sizes.agents, sizes.seen_actions, False)

    def make_cost(self) -> Cost:
        return choose.cost(self.settings, self.incentive.reach.givers)

    @cached_property
    def recipients(self) -> TrueWeights:
        return choose.recipient_model(self, self.cost.pairs)

    @cached_property
    def passes(self) -> Passes:  # type: ignore[override]
        return choose.passes(self.settings, self.recipients, self.cost.pairs)

    @cached_property
    def needs_income(self) -> bool:  # type: ignore[override]
        return self.funds.needs_income
