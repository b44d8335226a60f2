"""`lio_wages`: its pay is real, and its givers follow the gradient of their own payoffs."""

import numpy as np
import pytest
import tensorflow as tf
from scipy.special import expit, softmax

import lio
from lio.alg.core.measures import measure
from lio.alg.core.turns import Turns
from lio.alg.giving.impacts import Impact, Impacts
from lio.alg.giving.standing import Standing
from lio.alg.gradient_check import check_gradients
from lio.alg.iteration import iterate
from lio.alg.registry import METHODS, Assumes
from lio.analysis.pay import PayMeter
from lio.trained.saved import Saved
from tests.dilemmas import SideBySide
from tests.helpers import assert_close, built, core_state, episode, hyper_for, play

RIVALS = [k for k, x in METHODS.items() if x.assumes is Assumes.REAL_PAY and k != "lio_wages"]
SMALL = {"alg__batch_steps": 12, "alg__policy_layers": [4], "alg__trial_iterations": 0}
GAMES = {
    "a graph": ("er_3_2", {"alg__may_pay": {0: [1], 1: [0, 2]}}),
    "turns": ("outside", {"env__factory": "tests.outside.games:Alternating", "env__max_steps": 6}),
    "continuous": ("outside", {"env__factory": "tests.outside.games:Aiming", "env__max_steps": 2}),
}


@pytest.mark.parametrize("name", GAMES)
def test_pay_is_never_negative_and_payoffs_add_up_to_the_collective_return(name):
    preset, settings = GAMES[name]
    game, method = built(f"{preset}/lio_wages", alg__dead_zone=0, **SMALL, **settings)
    seed, hyper = tf.constant([0]), hyper_for(method.settings)
    state = iterate(method, game, method.init(seed), seed, hyper).state
    played = play(game, method, method.weights(state, hyper), episodes=20)
    assert np.min(played.incentives) >= 0
    assert_close(np.sum(played.payoffs, axis=(1, 3)), np.sum(played.reward, axis=(1, 3)), 1e-5)
    graph = method.settings.graph(game.spec.n_agents)
    np.testing.assert_array_equal(np.any(played.incentives, axis=(0, 3, 4)), graph)


@pytest.mark.parametrize("name", RIVALS)
def test_the_rivals_marked_as_real_pay_keep_to_it(name):
    game, method = built(f"er_3_2/{name}", alg__batch_steps=12, alg__policy_layers=[4])
    seed, hyper = tf.constant([0]), hyper_for(method.settings)
    state = iterate(method, game, method.init(seed), seed, hyper).state  # finds the rewards' unit
    figures = measure(game, play(game, method, method.weights(state, hyper), episodes=20))
    assert np.sum(figures["given"], axis=-1).min() > 0
    assert_close(np.sum(figures["given"]), np.sum(figures["received"]), 1e-5)  # so none is a fine
    assert_close(np.sum(figures["net_return"]), np.sum(figures["collective_return"]), 1e-4)


def exact_gradient(rewards, payoffs, chances, played, **settings):
    """The givers' gradient at T = 0.03, given what agent 1's two actions do to both agents."""
    steps = played.acted.shape[3]

    def exact(table):
        options = np.zeros((1, 2, 2, 1, steps, 2), np.float32)
        options[0, :, 1] = table[:, None, None]
        taken = options[..., np.arange(steps), np.arange(steps)]  # it takes action t at step t
        return Impact(tf.constant(options), tf.constant(taken))

    class Exact(Impacts):
        def __call__(self, weights, played):
            return [exact(rewards), exact(payoffs)]

    settings |= {"entropy_coeff": 0.03, "deviation_floor": 1, "eager_temperature": 0.03}
    game, method = built("ipd/lio_wages", **{f"alg__{key}": x for key, x in settings.items()})
    method, hyper = method.core, hyper_for(method.settings, iteration=10**6)
    weights = method.weights(method.init(tf.constant([0])), hyper)
    weights = weights._replace(standing=weights.standing._replace(lowest=tf.zeros([1, 2])))
    method.impacts = Exact(method.settings, game.spec)
    chances = tf.broadcast_to(np.float32(chances), [1, 2, 1, steps, 2])
    with tf.GradientTape() as tape:
        tape.watch(weights.terms)
        loss = method.giver_loss(weights, played, chances, hyper)
    return tape.gradient(loss, weights.terms)


def test_the_gradient_of_a_wage_is_that_of_the_givers_payoff_in_an_exact_game():
    """Work costs agent 1 0.04, and gives agent 0 0.1. Agent 1 settles at softmax(Q/0.03)."""
    rewards = np.array([[0, 0.1], [0, -0.04]])
    gain = np.maximum(rewards[0] - softmax(rewards[1] / 0.1) @ rewards[0], 0)

    def outcome(logit):
        payoffs = rewards + np.outer([-1, 1], expit(logit) * gain)
        return payoffs, softmax(payoffs[1] / 0.03)

    def givers_payoff(logit):
        payoffs, chances = outcome(logit)
        return payoffs[0] @ chances

    played = episode(np.zeros((2, 2, 5)), [[0, 0]], [[0, 0]], 2)
    gradient = exact_gradient(rewards, *outcome(0.5), played, first_rate=0.5)
    slope = (givers_payoff(0.5 + 1e-6) - givers_payoff(0.5 - 1e-6)) / 2e-6
    assert_close(gradient.rates[0], [[0, -0.03 * slope], [0, 0]])


def test_the_gradient_of_a_share_is_that_of_the_givers_payoff_in_an_exact_game():
    """At an equal split agent 1 is indifferent, so one step of each action is a fair sample."""
    rewards = np.array([[0, 0.4], [0, -0.2]])

    def outcome(logit):
        payoffs = rewards + np.outer([-1, 1], expit(logit) * rewards[0])
        return payoffs, softmax(payoffs[1] / 0.03)

    def givers_payoff(logit):
        payoffs, chances = outcome(logit)
        return payoffs[0] @ chances

    played = episode(np.zeros((3, 2, 5)), [[0, 0], [0, 1]], rewards.T, 2)
    gradient = exact_gradient(rewards, *outcome(0), played, first_rate=-50, gae_lambda=0)
    slope = (givers_payoff(1e-6) - givers_payoff(-1e-6)) / 2e-6
    assert_close(gradient.shares[0], [[0.03 * slope, -0.03 * slope], [0, 0]])


def test_shares_move_at_their_own_pace_and_no_rate_runs_on():
    """Adam's first step moves a logit by its rate. Shares begin an iteration later than wages."""
    settings = {"lr_incentive": 0.5, "share_pace": 0.2, "first_rate": 2.9, "dead_zone": 0}
    settings = SMALL | {f"alg__{key}": x for key, x in settings.items()}
    game, method = built("stag_hunt/lio_wages", **settings)
    seed, hyper = tf.constant([0, 1, 2]), hyper_for(method.settings, 3)
    state = iterate(method, game, method.init(seed), seed, hyper).state
    rates = core_state(method, state).terms.rates
    assert_close([np.min(rates), np.max(rates)], [2.4, 3], 1e-3)
    shares = core_state(method, iterate(method, game, state, seed, hyper).state).terms.shares
    second_correction = np.sqrt(1 - 0.99**2) / (1 - 0.9**2)
    assert_close(np.abs(shares).max(), 0.5 * 0.2 * second_correction, 1e-3)


def test_pay_is_cheap_only_to_a_worker_who_gains_too_little_and_would_be_missed():
    """Agent 0 gains 9. Of the two that gain nothing, agent 1 works for it, and 2 only stands by."""
    _, method = built("er_3_2/lio_wages", alg__entropy_coeff=0.5, alg__deviation_floor=2)
    method, hyper = method.core, hyper_for(method.settings, iteration=10**6)
    standing = Standing.start(1, 3)._replace(payoff=tf.constant([[9.0, 0, 0]]))
    options = np.zeros((1, 3, 3, 1, 1, 2), np.float32)
    options[0, 0, 1:, 0, 0] = [[-1, 1], [-0.1, 0.1]]
    played = episode(np.zeros((2, 3, 1)), [[0] * 3], [[0] * 3], 2)
    prices = method.price_of_pay(standing, Impact(tf.constant(options), ()), played, hyper)
    assert_close(prices[0, 0, 1:], [-1, 1])

    # A giver that gains nothing itself is not drawn to give away what it has.
    standing = standing._replace(payoff=tf.constant([[0.0, 0, 9]]))
    prices = method.price_of_pay(standing, Impact(tf.constant(options), ()), played, hyper)
    assert_close(prices[0, 0, 1:], [0, 1])


@pytest.mark.parametrize(
    ("unpaid", "comfort"),
    [
        ([0, 0], [1, 1 / 9]),  # gains of 7 and 2, where 1.8 is enough
        ([-1, 9], [1, 0]),  # the worker left by luck in the trial, and may claim only −1 + 1
        ([9, -1], [-1, 1]),  # the leaver did, and can keep that by leaving
        ([4, 4], [1, -1]),  # equal claims stand, however much the work costs
        ([5, 5], [1, 1]),  # the group gains nothing
    ],
)
def test_a_lucky_agent_cannot_claim_to_give_up_more_than_the_group_gains(unpaid, comfort):
    figures = {"reward": [10, -1], "payoff": [7, 2], "unpaid": unpaid}
    standing = Standing.start(1, 2)._replace(**{k: np.float32([x]) for k, x in figures.items()})
    assert_close(standing.comfort()[0], comfort)


def test_an_effect_fades_with_the_recipients_own_decisions():
    _, method = built("ipd/lio_wages", alg__gamma=1, alg__gae_lambda=0.5)
    acted = tf.constant([[[[1.0, 0, 0, 1, 1]]]])
    played = episode(np.zeros((6, 1, 1)), [[0]] * 5, [[0]] * 5, 2)
    played = played._replace(acted=acted, turns=Turns.of(tf.ones_like(acted), acted))
    found = method.core.trace(8 * acted[:, None], played, hyper_for(method.settings))
    assert_close(found[0, 0, 0, 0], [8, 8, 8, 12, 14])


@pytest.mark.slow
def test_each_givers_gradient_is_that_of_its_own_loss_alone():
    game, method = built("er_3_2/lio_wages", env__max_steps=2, **SMALL)
    check_gradients(method, game)


@pytest.mark.slow
def test_the_agents_at_the_lever_are_paid_more_than_it_costs_them(tmp_path):
    settings = ["run.seeds=3", "run.first_seed=1000"]
    last = lio.train("er_3_2/lio_wages", settings, out=tmp_path).metrics.tail(3)
    assert (last["collective_return"] > 7.6).all()
    assert (last.filter(like="net_return_") > 0).all(axis=None)


@pytest.mark.slow
def test_strangers_get_under_a_tenth_of_what_partners_get(tmp_path):
    settings = {"run.seeds": 1, "run.steps": 300_000, "run.final_eval_episodes": 10}
    saved = Saved(lio.train("ipd/lio_wages", settings, out=tmp_path, game=SideBySide))
    paid = PayMeter(saved, 0, 100).at(saved.iteration).paid
    to_partners = paid[:2, :2].sum() + paid[2:, 2:].sum()
    assert to_partners > 5
    assert paid[:2, 2:].sum() + paid[2:, :2].sum() < 0.1 * to_partners
