"""LIO with real pay: it starts from nothing, and a giver pays only for its own gain.

A *wage* covers what an action costs its actor, and adds a part of the surplus. A *share* is a part
of what the giver earns, and η are the shares' weights. docs/lio_wages.md has the equations.

Pay is `[replica, giver, recipient, episode, step]`, and tables have one more axis, of the
recipient's options. Rewards arrive divided by their typical size (`TypicalReward`).
"""

from typing import Any, NamedTuple

import tensorflow as tf

from lio.alg.core.hyper import Hyper
from lio.alg.core.recording import held_constant, report_gradient
from lio.alg.core.tensors import Weights, along, masked_mean, total
from lio.alg.core.trajectory import Steps, Trajectory, given, received
from lio.alg.learners.advantage import Critic
from lio.alg.learning_method import LearningMethod
from lio.alg.method import Metrics, Play
from lio.alg.wages import overtime
from lio.alg.wages.critic import Accounts, AccountsCritic
from lio.alg.wages.options import expected, on_actor, options_of, relative
from lio.alg.wages.settings import WagesSettings
from lio.alg.wages.shares import Shares
from lio.alg.wages.tables import Tables, TablesModel, TablesState, TableWeights, Targets
from lio.alg.wages.wage import wage
from lio.alg.wages.watching import watching
from lio.env.game import GameSpec

_UNPAID_TEMPERATURE = 0.05  # of the choice that an agent is taken to make without pay
_LEAST_DEVIATION = 0.05  # of the advantages by which a recipient is taken to divide its own


class State(NamedTuple):
    policy: Weights
    critic: Any
    optimizer: Any
    shares: Shares
    accounts: Critic
    tables: TablesState
    going_on: tf.Tensor  # [replica, step]: the chance that an episode goes on into that step
    models: Any  # of the actors' policies, if the givers do not read their weights


class WageWeights(NamedTuple):
    """The weights that the agents need in order to act and pay."""

    policy: Weights
    shares: Shares
    tables: TableWeights
    going_on: tf.Tensor
    numbers: dict[str, tf.Tensor]  # as in a `Hyper`


class Offers(NamedTuple):
    shares: tf.Tensor  # in the shape of pay
    wages: tf.Tensor  # a table


class LIOWages(LearningMethod):
    Settings = WagesSettings
    settings: WagesSettings
    needs_results = pays_by_memory = True
    never_calls = {
        **dict.fromkeys(["give", "incentives_on", "incentive_model"], "pay"),
        **dict.fromkeys(["incentive_loss", "giver_advantages"], "giver_loss"),
        **dict.fromkeys(["incentive_cost", "make_cost"], "giver_cost"),
        "learn": "prime_policy",
    }

    def __init__(self, settings: WagesSettings, spec: GameSpec) -> None:
        super().__init__(settings, spec)
        self.reach, self.options = settings.reach(spec), options_of(spec)
        self.accounts = AccountsCritic(settings, spec)
        self.tables = TablesModel(settings, spec, self.options)
        self.watching = watching(self.policy, settings)

    def init(self, seed: tf.Tensor) -> State:
        return State(
            *self.learner.init(seed),
            shares=Shares.start(seed.shape[0], self.spec.n_agents),
            accounts=self.accounts.init(seed),
            tables=self.tables.init(seed),
            going_on=tf.ones([seed.shape[0], self.spec.max_steps]),
            models=self.watching.init(seed),
        )

    # One iteration

    def update(
        self, state: State, first: Trajectory, play: Play, hyper: Hyper
    ) -> tuple[State, Metrics]:
        state = state._replace(shares=state.shares.observed(first))
        weights, eta = self.weights(state, hyper), state.shares.weights
        outputs = self.watching.outputs(state.models, state.policy, first)
        chances = self.options.chances(self.policy, outputs, first)

        with tf.GradientTape(persistent=True) as tape:
            tape.watch(eta)

            # 1. What was paid is a function of η.
            played = first.with_pay(self.transfers(weights, first.steps))

            # 2. The givers see how well each agent did at each step.
            offers = self.honoured(weights, played)
            accounts = self.accounts_of(weights, played, offers.shares)
            advantages, outliers = self.accounts.advantages(state.accounts, played, accounts, hyper)

            # 3. A recipient learns from its pay, so its prime policy π̂ is a function of η too.
            prime = self.prime_policy(chances, played, accounts.earnings, advantages, hyper)

            # 4. Each giver judges π̂ by its tables.
            losses = self.giver_loss(weights, played, prime, hyper)

            # 5. Every unit of pay counts in full.
            costs = self.giver_cost(played)

        # 6. Each giver moves its shares, by what they bring it and what they cost.
        gradients = [tape.gradient(x, eta, unconnected_gradients="zero") for x in (losses, costs)]
        report_gradient(losses, eta, gradients[0])
        report_gradient(costs, eta, gradients[1])
        learned = state.shares.stepped(-gradients[0], gradients[1], hyper.lr_incentive)

        # 7. The givers learn what each action does. q leaves out the wage for the action itself.
        unusual_wage = played.incentives - offers.shares - expected(offers.wages, chances)
        targets = Targets(advantages.income, advantages.payoff - received(unusual_wage))
        rare = Targets(outliers.income, outliers.payoff)
        state = state._replace(
            shares=learned,
            accounts=self.accounts.fit(state.accounts, played, accounts, hyper),
            tables=self.tables.fit(state.tables, played, chances, targets, rare, hyper),
            going_on=overtime.going_on(state.going_on, played),
            models=self.watching.fit(state.models, played, hyper),
        )

        # 8. Each agent learns from its payoff.
        return self.learner.step(state, played, played.payoffs, hyper), {}

    def accounts_of(self, weights: WageWeights, played: Trajectory, shares: tf.Tensor) -> Accounts:
        """Return each agent's three rewards. In overtime they count for less, as wages do."""
        counted = self.counted(weights, played)
        income = played.reward + received(shares) - given(shares)
        earnings, net_wages = weights.shares.earnings(played), played.payoffs - income
        return held_constant(
            Accounts(counted * earnings, counted * income, counted * income + net_wages)
        )

    def prime_policy(
        self,
        chances: tf.Tensor,
        played: Trajectory,
        earnings: tf.Tensor,
        advantages: Accounts,
        hyper: Hyper,
    ) -> tf.Tensor:
        """Return each giver's view of its recipients' policies, in the shape of a table.

        A learner settles at π ∝ exp(Q/T). A share that rises by δu adds δu·Â to Q, where Â is the
        giver's advantage in earnings. So log π̂ = log π + δu·Â/T, here to the first order. δu is
        zero, and only its gradient matters. That is taken through all the pay, so a budget counts.
        """
        share = tf.math.divide_no_nan(total(played.incentives), total(earnings)[:, :, None])
        deviation = tf.sqrt(masked_mean(advantages.payoff**2, played.acted)) + _LEAST_DEVIATION
        rise = (share - held_constant(share)) / (hyper.temperature[:, None] * deviation)[:, None]
        push = rise[..., None, None] * advantages.earnings[:, :, None] * played.acted[:, None]
        return chances[:, None] + push[..., None] * self.options.answer(chances, played)[:, None]

    def giver_loss(
        self, weights: WageWeights, played: Trajectory, prime: tf.Tensor, hyper: Hyper
    ) -> tf.Tensor:
        """Return Mᵢ = −Σⱼ Σₜ Σₐ π̂ⱼ(a)·(gᵢ(a) − wageᵢ(a)), as `[replica, giver]`."""
        worth = self.tables(weights.tables, played).income - self.honoured(weights, played).wages
        return -tf.reduce_sum(prime * worth, axis=[2, 3, 4, 5])

    def giver_cost(self, played: Trajectory) -> tf.Tensor:
        """Return Cᵢ, all that its pay took from each giver, as `[replica, giver]`."""
        return total(played.charges)

    def diagnose(self, state: State, played: Trajectory, hyper: Hyper) -> Metrics:
        share = tf.reduce_sum(state.shares.parts(self.reach.graph), axis=2)
        return self.learner.diagnose(state, played) | {"share": share}

    def taken_over(self, fresh: State, saved: State) -> Any:
        """The tables are learned again, because they are of the other agents too."""
        return super().taken_over(fresh, saved)._replace(shares=saved.shares)

    # Paying

    def pay(self, weights: WageWeights, steps: Steps) -> tf.Tensor:
        """Return `[replica, giver, recipient, episode, step]` pay, for both play and learning."""
        shares, wages = self.offers(weights, steps.results)
        return shares + expected(wages, self.options.taken(steps.results))

    def charge(self, weights: WageWeights, steps: Steps, incentives: tf.Tensor) -> tf.Tensor:
        return given(incentives)

    def without_shares(self, weights: WageWeights) -> Any:
        return weights._replace(shares=weights.shares._replace(weights=0 * weights.shares.weights))

    def offers(self, weights: WageWeights, played: Trajectory) -> Offers:
        tables = self.tables(weights.tables, played)
        return Offers(self.shares(weights, played), self.wages(weights, tables, played))

    def honoured(self, weights: WageWeights, played: Trajectory) -> Offers:
        """Return the offers, scaled by the part of them that `pay` paid to each recipient."""
        shares, wages = self.offers(weights, played)
        offered = total(shares + expected(wages, self.options.taken(played)))
        part = tf.where(offered > 0, tf.math.divide_no_nan(total(played.incentives), offered), 1)
        return held_constant(Offers(along(part, shares) * shares, along(part, wages) * wages))

    def shares(self, weights: WageWeights, played: Trajectory) -> tf.Tensor:
        """Return u[i→j]·earningsᵢ."""
        parts = weights.shares.parts(self.reach.graph)[..., None, None]
        return parts * weights.shares.earnings(played)[:, :, None] * self.reach.linked(played.steps)

    def wages(self, weights: WageWeights, tables: Tables, played: Trajectory) -> tf.Tensor:
        """Return a table of wages. Each option is set against what its actor would do unpaid."""
        hyper = Hyper(weights.numbers, None)
        # Reciprocity shows in q alone, and is too noisy there to be taken at its word.
        liking = (on_actor(tables.income) + tables.own[:, 0]) / 2
        unpaid = self.options.softmax(liking / _UNPAID_TEMPERATURE, played)
        changes = relative(tables.income, unpaid)
        gains = tf.nn.relu(changes - along(hyper.trifle, changes))
        gains *= self.reach.payable(played.steps)[..., None]
        loss, cost = tf.nn.relu(-on_actor(changes)), -relative(tables.own, unpaid)[:, 0]
        counted = self.counted(weights, played)[:, None, ..., None]
        return counted * wage(gains, loss, cost, hyper.margin, hyper.tip)

    def counted(self, weights: WageWeights, played: Trajectory) -> tf.Tensor:
        """Return how much each step counts: 1, or less in overtime."""
        return overtime.step_weights(weights.going_on, weights.numbers["overtime_below"], played)

    # Playing

    def weights(self, state: State, hyper: Hyper) -> WageWeights:
        tables = self.tables.weights(state.tables, hyper)
        return WageWeights(state.policy, state.shares, tables, state.going_on, hyper.numbers)
