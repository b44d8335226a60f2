"""LIO without units: a giver passes on a learned share of what each step was worth to it.

θ are the policies' weights and η the incentive functions'. δ, the surprise, is the TD error of an
agent's game reward. Rewards arrive divided by a measure of their size (`ScaledRewards`).
docs/lio_auto.md has the equations.
"""

from functools import cached_property, partial
from typing import Any, NamedTuple

import keras
import tensorflow as tf

from lio.alg.core.hyper import Hyper
from lio.alg.core.optimizers import PPOAdam
from lio.alg.core.tensors import Weights, along, masked_mean, total
from lio.alg.core.trajectory import Steps, Trajectory, given
from lio.alg.learners.advantage import Critic
from lio.alg.learners.settings import ClippingSettings, TraceSettings
from lio.alg.learning_method import LearningMethod
from lio.alg.meta.cost import CostState, RealPay, RelativeCost
from lio.alg.meta.gradients import Passes, RotatingGradients, all_at_once, in_rotation
from lio.alg.meta.incentive import IncentiveFunction
from lio.alg.method import Metrics, Play
from lio.alg.nets.models import default_model
from lio.alg.nets.network import Network, Sizes
from lio.alg.pay import PaySettings
from lio.alg.settings import Layers
from lio.env.base_settings import Rate
from lio.env.game import GameSpec


class AutoSettings(PaySettings, ClippingSettings, TraceSettings):
    rollouts = 2

    normalize_rewards: bool = True
    lr_incentive: Rate = 3e-3
    """Adam's rate for the incentive function. With 0, the shares stay where they start."""
    incentive_layers: Layers = (32, 32)
    """Hidden widths of the incentive function."""
    cost_weight: Rate = 1.5e-3
    """The cost of a unit of pay, as a share of the usual size of ∂M/∂g."""
    real_pay: bool = False
    """Take what a giver pays, and the size of its fines, from the reward that it learns from."""


class SharesOfSurprise(IncentiveFunction):
    """Its steps hold each observation beside the giver's reward and surprise, as features."""

    own_features = 2

    def inputs(self, steps: Steps) -> tuple[Any, tf.Tensor]:
        observation, own = steps.observation
        return observation, tf.concat([self.seen_by_each(steps), own], axis=-1)


class State(NamedTuple):
    policy: Weights  # θ
    critic: Any  # of the rewards and the pay together
    optimizer: Any
    incentive: Weights  # η
    game_critic: Critic  # of the game's rewards alone
    cost: CostState


class AutoWeights(NamedTuple):
    """The weights that the agents need in order to act and give."""

    policy: Weights
    incentive: Weights
    game_value: Any
    numbers: dict[str, tf.Tensor]  # as in a `Hyper`


class LIOAuto(LearningMethod):
    Settings = AutoSettings
    settings: AutoSettings
    needs_results = True
    never_calls = {"give": "pay"}

    def __init__(self, settings: AutoSettings, spec: GameSpec) -> None:
        super().__init__(settings, spec)
        network = Network("incentive", self.incentive_model, spec)
        self.incentive = SharesOfSurprise(network, settings.reach(spec))
        self.game_advantage = self.parts.game_critic(Network("game value", self.value_model, spec))
        self.cost = self.make_cost()

    def init(self, seed: tf.Tensor) -> State:
        incentive, game_critic = self.incentive.network.init(seed), self.game_advantage.init(seed)
        return State(*self.learner.init(seed), incentive, game_critic, self.cost.init(incentive))

    # One iteration

    def update(
        self, state: State, first: Trajectory, play: Play, hyper: Hyper
    ) -> tuple[State, Metrics]:
        game_critic = self.game_advantage.observed(state.game_critic, first, first.reward, hyper)
        state = state._replace(game_critic=game_critic)
        weights = self.weights(state, hyper)

        with tf.GradientTape(persistent=True) as tape:
            tape.watch(state.incentive)

            # 1. What was paid on the first batch, τ, is a function of η.
            paid = self.pay(weights, first.steps)
            due = in_rotation(self.incentive.reach.graph, hyper.iteration, paid.dtype)
            givers = RotatingGradients(tape, self.passes, paid, due)

            # 2. Each agent learns from that pay, so its new policy θ̂ is a function of η too.
            rewards = self.cost.learned_rewards(first, givers.paid)
            learned = self.learner.differentiable_step(state, first, rewards, hyper)

            # 3. The agents play a second batch, τ̂, with θ̂.
            second = play(weights._replace(policy=learned.policy))

            # 4. Each giver judges its recipient's new behaviour by its own game rewards.
            log_probs = self.policy.log_prob(learned.policy, second)[:, None]
            advantages = self.giver_advantages(state.game_critic, second, hyper)
            losses = self.incentive_loss(log_probs, advantages, hyper)

            # 5. Giving has a cost.
            costs = total(given(givers.incentives))
            penalties = self.incentive.penalty(state.incentive, self.seen(weights, first.steps)[0])

        # 6. Each giver descends its own loss and cost, through θ̂.
        gradient = partial(givers.gradient, state.incentive, losses, costs, penalties=penalties)
        incentive, cost = self.cost.step(state.cost, state.incentive, gradient, hyper)
        square = givers.mean_square(self.incentive.payable(first.steps))
        cost = self.cost.observed(cost, square, hyper)
        state = learned._replace(incentive=self.incentive.network.constrained(incentive), cost=cost)

        # 7. The agents learn from τ̂ as well, paid by the new η.
        state = self.with_game_critic_fitted(state, first, hyper)
        paid = self.pay(self.weights(state, hyper), second.steps)
        state = self.learner.step(state, second, self.cost.learned_rewards(second, paid), hyper)
        return self.with_game_critic_fitted(state, second, hyper), self.cost.metrics(cost, hyper)

    def pay(self, weights: AutoWeights, steps: Steps) -> tf.Tensor:
        """Return g[i→j] = u[i→j]·δᵢ, as `[replica, giver, recipient, episode, step]`."""
        steps, surprise = self.seen(weights, steps)
        return self.incentive.shares(weights.incentive, steps) * surprise[:, :, None]

    def seen(self, weights: AutoWeights, steps: Steps) -> tuple[Steps, tf.Tensor]:
        """Return the steps as the incentive functions see them, and δ = r + γV(o′) − V(o)."""
        results, hyper = steps.results, Hyper(weights.numbers, None)
        errors = self.game_advantage.errors(weights.game_value, results, results.reward, hyper)
        surprise = results.turns.by_decision(errors)
        own = self.game_advantage.as_features(weights.game_value, results, surprise)
        return steps._replace(observation=(steps.observation, own)), surprise

    def giver_advantages(self, game_critic: Critic, second: Trajectory, hyper: Hyper) -> tf.Tensor:
        """Return Â less its mean over the batch, as `[replica, giver, 1, episode, step]`."""
        advantages = self.game_advantage.for_giver(game_critic, second, hyper)
        return (advantages - along(masked_mean(advantages, second.acted), advantages))[:, :, None]

    def incentive_loss(self, log_probs: tf.Tensor, advantages: tf.Tensor, hyper: Hyper) -> Any:
        """Return the terms of Mᵢ = −Σⱼ Σₜ log π(θ̂ⱼ; âₜ)·Âᵢ,ₜ, as `[replica, giver, recipient]`."""
        return -total(log_probs * advantages)

    def with_game_critic_fitted(self, state: State, played: Trajectory, hyper: Hyper) -> State:
        fitted = self.game_advantage.fit(state.game_critic, played, played.reward, hyper)
        return state._replace(game_critic=fitted)

    def diagnose(self, state: State, played: Trajectory, hyper: Hyper) -> Metrics:
        steps, _ = self.seen(self.weights(state, hyper), played.steps)
        shares = self.incentive.shares(state.incentive, steps)
        summed, count = (
            tf.reduce_sum(total(x), 2) for x in (shares, self.incentive.payable(steps))
        )
        return {
            "share": tf.math.divide_no_nan(summed, count),
            **self.learner.diagnose(state, played),
            **state.cost.gradients.figures(),
        }

    def after_evaluation(self, state: State, collective_return: tf.Tensor) -> State:
        return state._replace(cost=self.cost.after_evaluation(state.cost, collective_return))

    def taken_over(self, fresh: State, saved: State) -> State:
        game_critic = fresh.game_critic._replace(value=saved.game_critic.value)
        learned: State = super().taken_over(fresh, saved)
        return learned._replace(incentive=saved.incentive, game_critic=game_critic)

    # Playing

    def weights(self, state: State, hyper: Hyper) -> AutoWeights:
        return AutoWeights(state.policy, state.incentive, state.game_critic.value, hyper.numbers)

    def charge(self, weights: AutoWeights, steps: Steps, incentives: tf.Tensor) -> tf.Tensor:
        return self.cost.charge(incentives)

    def models(self, state: State, agent: int) -> dict[str, keras.Model]:
        return super().models(state, agent) | self.incentive.models(state.incentive, agent)

    # The parts. `LearningMethod` has those of the learner.

    def incentive_model(self, sizes: Sizes) -> keras.Model:
        """Build a giver's network from [observation, actions, r and δ] to a logit per agent."""
        settings, extra = self.settings, sizes.seen_actions + SharesOfSurprise.own_features
        return default_model(settings, sizes, settings.incentive_layers, sizes.agents, extra)

    def make_cost(self) -> RelativeCost:
        kind = RealPay if self.settings.real_pay else RelativeCost
        return kind(PPOAdam(), self.incentive.reach.givers)

    @cached_property
    def passes(self) -> Passes:  # type: ignore[override]
        return all_at_once(self.cost.pairs)
