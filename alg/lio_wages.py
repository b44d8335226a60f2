"""LIO with real pay: a giver pays out of its own reward, for the sake of its own payoff.

Pay has two parts. A *share* is a part of what the giver earns. A *wage* is a part of what the
recipient's action gained for the giver. docs/lio_wages.md has the equations.

Pay is `[replica, giver, recipient, episode, step]`, and tables have one more axis, of the
recipient's options. Rewards arrive divided by their typical size (`TypicalReward`).
"""

import warnings
from typing import Annotated, Any, NamedTuple, Self

import tensorflow as tf
from pydantic import Field

from lio.alg import choose
from lio.alg.core.actor import Choice, Past
from lio.alg.core.hyper import Hyper, with_numbers
from lio.alg.core.optimizers import Moments, PPOAdam, follow
from lio.alg.core.recording import report_gradient
from lio.alg.core.tensors import Weights, along, later, sums_so_far, total, tree_map
from lio.alg.core.trajectory import Steps, Trajectory, given
from lio.alg.giving.impacts import Impact, Impacts, ImpactState
from lio.alg.giving.settings import PaySettings
from lio.alg.giving.standing import Standing
from lio.alg.learners.advantage import Critic
from lio.alg.learning_method import LearningMethod
from lio.alg.method import Metrics, Play
from lio.alg.nets.network import Network
from lio.env.base_settings import Number, Probability, Rate
from lio.env.game import GameSpec, View

_UNPAID_TEMPERATURE = 0.1  # of the choice that an agent is taken to make without pay
_EAGER_SHARE = 0.25  # of a recipient's policy that a giver pictures as having caught up
_LEAST_SWAY = 0.25  # of the largest impact on a giver; below that, an agent is a bystander
_HIGHEST_RATE = 3.0  # a logit; a rate that had run on beyond it would be slow to come down
_GAME_LAMBDA = 0.5  # a short trace, because noise in a game impact would be paid for


class WagesSettings(PaySettings):
    constants = ("first_rate", "first_keep")
    always_used = ("gae_lambda", "lr_critic", "max_grad_norm", "deviation_floor", "rare_below")
    defaults = {"normalize_rewards": True}

    lr_incentive: Rate = 6e-3
    """Adam's rate for the wage rates. With 0, they and the shares stay where they start."""
    share_pace: Rate = 0.1
    """The shares' rate, as a part of `lr_incentive`. They must last until the wages take over."""
    lr_impact: Rate = 5e-4
    """Adam's rate for the networks that estimate impacts."""
    impact_pull: Rate = 0.02
    """A pull towards zero on each impact, per unit of variance, so that noise is not paid for."""
    first_rate: Annotated[Number, Field(le=_HIGHEST_RATE)] = 1.5
    """The logit of every wage rate at the start."""
    first_keep: Number = 0.0
    """The logit of the share that a giver keeps at the start. With 0, it splits equally."""
    price: Probability = 1.0
    """What a unit of pay counts for with its giver, beside a unit of reward."""
    price_iterations: Annotated[Rate, Field(ge=1)] = 1500.0
    """The iterations over which the price rises from 0."""
    dead_zone: Rate = 0.2
    """A gain earns no wage below this many standard deviations of the giver's advantage."""
    eager_temperature: Annotated[Rate, Field(gt=0)] = 0.12
    """How soon a giver fears that a recipient will stop working. It sets the margin of a wage."""
    trial_iterations: Rate = 100.0
    """The iterations at the start without pay, which show what each agent would get unpaid."""

    def completed(self, iterations: int, eval_every: int) -> Self:
        if iterations <= self.trial_iterations:
            message = "the run ends within alg.trial_iterations, so nobody pays; raise run.steps"
            warnings.warn(message, stacklevel=2)
        return self


class Terms(NamedTuple):
    """η, which the givers learn. Both are `[replica, giver, recipient]` logits."""

    shares: tf.Tensor  # the diagonal is what the giver keeps
    rates: tf.Tensor


class State(NamedTuple):
    policy: Weights
    critic: Any  # of payoffs
    optimizer: Any
    game_critic: Critic  # of the game's rewards alone
    impacts: ImpactState
    terms: Terms
    moments: Moments
    standing: Standing
    first_policy: Weights  # to which the agents return after the trial


class WageWeights(NamedTuple):
    """The weights that the agents need in order to act and pay."""

    policy: Weights
    impacts: Weights
    terms: Terms
    standing: Standing
    dead_zone: tf.Tensor  # [replica, giver]
    pays: tf.Tensor  # [replica]: 0 during the trial, and then 1


class TermsAdam(PPOAdam):
    epsilon = 1e-12  # the gradient of a rate that is nearly 0 is tiny, and must still move it


class LIOWages(LearningMethod):
    label = "LIO-wages"
    Settings = WagesSettings
    settings: WagesSettings
    needs_results = True

    def __init__(self, settings: WagesSettings, spec: GameSpec) -> None:
        super().__init__(settings, spec)
        self.reach = choose.reach(settings, spec)
        self.impacts = Impacts(settings, spec)
        self.game_advantage = self.parts.game_critic(Network("game value", self.value_model, spec))

    def init(self, seed: tf.Tensor) -> State:
        learner, own = self.learner.init(seed), tf.eye(self.spec.n_agents, batch_shape=seed.shape)
        terms = Terms(self.settings.first_keep * own, self.settings.first_rate + 0 * own)
        judges = self.game_advantage.init(seed), self.impacts.init(seed)
        standing = Standing.start(*own.shape[:2])
        return State(*learner, *judges, terms, TermsAdam().init(terms), standing, learner.policy)

    # One iteration

    def update(
        self, state: State, first: Trajectory, play: Play, hyper: Hyper
    ) -> tuple[State, Metrics]:
        weights = self.weights(state, hyper)
        played = first.with_pay(self.transfers(weights, first.steps))
        chances = self.impacts.policy_chances(self.policy, state.policy, played)

        # 1. Each giver changes its terms for the sake of its own payoff.
        with tf.GradientTape() as tape:
            tape.watch(state.terms)
            losses = self.giver_loss(weights, played, chances, hyper)
        gradient = tape.gradient(losses, state.terms)
        report_gradient(losses, state.terms, gradient)
        terms, moments = TermsAdam().step(state.moments, state.terms, gradient, hyper.lr_incentive)
        shares = follow(state.terms.shares, terms.shares, hyper.share_pace)
        terms = Terms(shares, tf.minimum(terms.rates, _HIGHEST_RATE))

        # 2. The agents estimate what each one's actions do to every other.
        short = with_numbers(hyper, gae_lambda=_GAME_LAMBDA + 0 * hyper.gae_lambda)
        advantages = [
            self.game_advantage.estimate(state.game_critic, played, played.reward, short),
            self.advantage.estimate(state.critic, played, played.payoffs, hyper),
        ]
        impacts = self.impacts.fit(state.impacts, played, chances, advantages, hyper)
        game_critic = self.game_advantage.fit(state.game_critic, played, played.reward, hyper)
        standing = state.standing.observed(played, advantages, weights.pays < 1)

        # 3. Each agent learns from its payoff. When the trial ends, its policy starts afresh.
        state = self.learner.step(state, played, played.payoffs, hyper)
        restarts = self.pays(hyper, after=1) > weights.pays
        policy = tree_map(
            lambda fresh, x: tf.where(along(restarts, x), fresh, x),
            state.first_policy,
            state.policy,
        )
        state = state._replace(policy=policy, game_critic=game_critic, impacts=impacts)
        return state._replace(terms=terms, moments=moments, standing=standing), {}

    def giver_loss(
        self, weights: WageWeights, played: Trajectory, chances: tf.Tensor, hyper: Hyper
    ) -> tf.Tensor:
        """Return a `[replica, giver]` loss, whose gradient estimates −T times its payoff's.

        A recipient settles at π(a) ∝ exp(Q(a)/T). So a unit of pay for a moves π by π(a)/T towards
        a, which is worth a's impact on the giver's payoff, and it costs the giver π(a) units.
        """
        on_rewards, on_payoffs = self.impacts(weights.impacts, played)
        cost = self.price_of_pay(weights.standing, on_rewards, played, hyper)[..., None, None]
        movable, has_choice = self.impacts.movable(chances, hyper)
        chose = has_choice * played.acted
        effect = (on_payoffs.taken - on_payoffs.mean(movable)) * chose[:, None]
        so_far = self.trace(effect, played, hyper)
        stake = weights.standing.stake()[:, :, None, None, None]
        shares = self.shares(weights, played) * (stake * so_far - cost)

        own = on_payoffs.on_actor
        eager = self.impacts.chances(own / along(hyper.eager_temperature, own), played)
        pictured, usual = (x + _EAGER_SHARE * (eager - x) for x in (chances, movable))
        benefit = on_payoffs.options + (so_far - effect - on_payoffs.mean(usual))[..., None]
        worth = benefit - cost[..., None]
        wages = Impact(self.wages(weights, on_rewards, played).options * worth, ()).mean(pictured)
        return -tf.reduce_sum(total(shares + wages), axis=2) / total(tf.ones_like(effect[0, 0, 0]))

    def trace(self, effect: tf.Tensor, played: Trajectory, hyper: Hyper) -> tf.Tensor:
        """Sum a recipient's effects so far, because pay also reinforces what led up to it."""
        decay = along(hyper.gamma * hyper.gae_lambda, played.acted)
        links = tf.where(later(played.acted) > 0, decay, 1) * played.turns.stays
        return sums_so_far(effect, links[:, None])

    def price_of_pay(
        self, standing: Standing, on_rewards: Impact, played: Trajectory, hyper: Hyper
    ) -> tf.Tensor:
        """Return price·T, by `[replica, giver, recipient]`.

        Pay is cheap to one who is about to quit, if the giver would miss its work. It is a gain
        only to a giver that has a stake in the deal.
        """
        sway = total(self.impacts.size(on_rewards, played) * self.reach.payable(played.steps))
        matters = sway > _LEAST_SWAY * tf.reduce_max(sway, axis=2, keepdims=True)
        risen = tf.cast(hyper.iteration, hyper.price.dtype) / hyper.price_iterations
        deviation = standing.payoff_noise + hyper.deviation_floor[:, None]
        price = (hyper.price * tf.minimum(risen, 1) * hyper.entropy_coeff)[:, None] * deviation
        comfort = tf.where(matters, standing.comfort()[:, None], 1)
        return price[:, None] * comfort * tf.where(comfort < 0, standing.stake()[..., None], 1)

    # Paying

    def pay(self, weights: WageWeights, steps: Steps) -> tf.Tensor:
        on_rewards, _ = self.impacts(weights.impacts, steps.results)
        wages = self.wages(weights, on_rewards, steps.results)
        return self.shares(weights, steps.results) + wages.taken

    def charge(self, weights: WageWeights, steps: Steps, incentives: tf.Tensor) -> tf.Tensor:
        return given(incentives)

    def shares(self, weights: WageWeights, played: Trajectory) -> tf.Tensor:
        """Return u[i→j]·earningsᵢ, where u is a softmax over the giver and those it may pay."""
        earnings = weights.standing.earnings(played)[:, :, None]
        paid = self.split(weights.terms)[..., None, None] * earnings
        return paid * self.reach.linked(played.steps) * along(weights.pays, paid)

    def split(self, terms: Terms) -> tf.Tensor:
        allowed = self.reach.graph | tf.eye(self.spec.n_agents, dtype=tf.bool)
        return tf.nn.softmax(tf.where(allowed, terms.shares, terms.shares.dtype.min))

    def wages(self, weights: WageWeights, on_rewards: Impact, played: Trajectory) -> Impact:
        """Return rate[i→j]·max(0, gain − dead zone), for each option and for the one taken.

        The gain is an option's impact on the giver, less that of what j would do unpaid.
        """
        unpaid = self.impacts.chances(on_rewards.on_actor / _UNPAID_TEMPERATURE, played)
        bar = on_rewards.mean(unpaid) + weights.dead_zone[:, :, None, None, None]
        rate = tf.sigmoid(weights.terms.rates)[..., None, None] * self.reach.payable(played.steps)
        rate *= along(weights.pays, rate)
        return tree_map(lambda x: along(rate, x) * tf.nn.relu(x - along(bar, x)), on_rewards)

    def pays(self, hyper: Hyper, after: int = 0) -> tf.Tensor:
        dtype = hyper.trial_iterations.dtype
        return tf.cast(tf.cast(hyper.iteration + after, dtype) >= hyper.trial_iterations, dtype)

    def diagnose(self, state: State, played: Trajectory, hyper: Hyper) -> Metrics:
        allowed = tf.constant(self.reach.graph, state.terms.rates.dtype)
        rates = tf.reduce_sum(tf.sigmoid(state.terms.rates) * allowed, axis=2)
        return self.learner.diagnose(state, played) | {
            "share": 1 - tf.linalg.diag_part(self.split(state.terms)),
            "wage_rate": tf.math.divide_no_nan(rates, tf.reduce_sum(allowed, axis=1)),
            "unpaid_return": state.standing.unpaid,
        }

    # Playing

    def weights(self, state: State, hyper: Hyper) -> WageWeights:
        dead_zone = hyper.dead_zone[:, None] * state.standing.game_noise
        paying = state.impacts.weights, state.terms, state.standing, dead_zone, self.pays(hyper)
        return WageWeights(state.policy, *paying)

    def act(self, weights: WageWeights, view: View, past: Past, noise: Any, epsilon: Any) -> Choice:
        return self.policy.act(weights.policy, view, past, noise, epsilon)
