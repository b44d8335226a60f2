"""`lio_wages`: its pay is real and starts from nothing, and its givers follow their own payoffs."""

import numpy as np
import pytest
import tensorflow as tf
from scipy.special import softmax

import lio
from lio.alg import LIOWages, WagesSettings
from lio.alg.core.hyper import with_numbers
from lio.alg.core.iteration import iterate
from lio.alg.core.measures import measure
from lio.alg.core.recording import recording
from lio.alg.registry import METHODS, Assumes
from lio.alg.wages import overtime
from lio.alg.wages.critic import Accounts, _opening
from lio.alg.wages.regression import Regression
from lio.alg.wages.shares import Shares
from lio.alg.wages.tables import Tables
from lio.alg.wages.wage import wage
from lio.errors import InputError
from lio.inspection.pay import PayMeter
from lio.runs.checkpoints import Checkpoints
from lio.trained.saved import Saved
from tests.helpers import ROOT, assert_close, built, core_state, episode, hyper_for, play

RIVALS = [k for k, x in METHODS.items() if x.assumes is Assumes.REAL_PAY and k != "lio_wages"]
SMALL = {"alg__batch_steps": 24, "alg__policy_layers": [4], "alg__trifle": 0}
GAMES = {
    "a graph": ("er_3_2", {"alg__may_pay": {0: [1], 1: [0, 2]}}),
    "memory and models": ("ipd", {"alg__memory": "gru", "alg__recipient_model": "opponent_model"}),
    "turns": ("outside", {"env__factory": "tests.outside.games:Alternating", "env__max_steps": 6}),
    "continuous": ("outside", {"env__factory": "tests.outside.games:Aiming", "env__max_steps": 2}),
}


def trusting(method, state):
    """The state, with full trust in the tables, and shares of about a tenth."""
    core = core_state(method, state)
    ones = tf.ones_like(core.tables.forecasts.xx)
    tables = core.tables._replace(forecasts=Regression(ones, ones, 0 * ones))
    core = core._replace(
        tables=tables, shares=core.shares._replace(weights=core.shares.cost * 0 + 1.2)
    )

    def put(method, state):
        if method is method.core:
            return core
        return method.around(state, put(method.inner, method.inside(state)))

    return put(method, state)


@pytest.mark.parametrize("name", GAMES)
def test_pay_starts_at_zero_is_never_negative_and_leaves_its_giver(name):
    preset, settings = GAMES[name]
    game, method = built(f"{preset}/lio_wages", **SMALL, **settings)
    seed, hyper = tf.constant([0]), hyper_for(method.settings)
    state = iterate(method, game, method.init(seed), seed, hyper).state
    unlearned = method.around(state, method.inside(state)._replace(inner=method.core.init(seed)))
    assert not np.any(play(game, method, method.weights(unlearned, hyper), episodes=5).incentives)

    played = play(game, method, method.weights(trusting(method, state), hyper), episodes=20)
    assert np.min(played.incentives) >= 0
    assert_close(np.sum(played.payoffs, axis=(1, 3)), np.sum(played.reward, axis=(1, 3)), 1e-5)
    graph = method.settings.reach(game.spec).graph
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


def wage_of(gains, loss, cost, margin=0.5, tip=0.1):
    """For one option of one actor."""
    gains = tf.reshape(np.float32(gains), [1, -1, 1, 1, 1, 1])
    loss, cost = (tf.fill([1] * 5, np.float32(x)) for x in (loss, cost))
    return np.ravel(wage(gains, loss, cost, tf.constant([margin]), tf.constant([tip])))


@pytest.mark.parametrize(
    ("gains", "loss", "cost", "wages"),
    [
        ([2, 0, 0], 1, 1, [1.5, 0, 0]),  # the cost, and half of a surplus of 1
        ([6, 2, 0], 1.9, 1.9, [2.56875, 0.85625, 0]),  # 1.9 + 6.1/4, borne three to one
        ([6, 2, 0], 1.9, 3, [3.39375, 1.13125, 0]),  # later wages raise the cost to 3
        ([6, 2, 0], 1.9, -5, [2.56875, 0.85625, 0]),  # and never lower it
        ([1, 0.5, 0], 2, 2, [1, 0.5, 0]),  # it is not worth its cost, which nobody covers
        ([0, 5, 0], 0, 0, [0, 0.1, 0]),  # a free action earns the tip
        ([0, 0, 0], 1, 1, [0, 0, 0]),
    ],
)
def test_the_wage_by_hand(gains, loss, cost, wages):
    assert_close(wage_of(gains, loss, cost), wages)


def test_a_wage_covers_the_loss_where_it_can_and_is_never_above_the_gain():
    rng = np.random.default_rng(0)
    gains = np.float32(rng.exponential(size=(2, 3, 3, 4, 5, 2)))
    loss, cost = np.float32(rng.exponential(2, size=(2, *gains[:, 0].shape)))
    paid = wage(*map(tf.constant, (gains, loss, cost, [0.5, 0.2], [0.1, 0.0]))).numpy()
    assert np.all(paid <= gains * 1.00001)
    assert np.all(paid.sum(axis=1) >= 0.99999 * np.minimum(loss, gains.sum(axis=1)))
    with pytest.raises(ValueError, match="rank"):
        wage(*map(tf.constant, (gains, loss[0], cost, [0.5, 0.2], [0.1, 0.0])))


def test_a_slope_counts_only_beyond_doubt():
    """y = 2x in 16 samples, so t is 4."""
    x, acted = tf.reshape([1.0, -1.0] * 8, [1, 1, 1, 1, 16, 1]), tf.ones([1, 1, 1, 16])
    sums = Regression.start(1, 1, 1, 1).added(x, 2 * x[..., 0], acted, kept=1)
    slopes = [sums.slope(tf.constant([doubt])).numpy().item() for doubt in (0.0, 2.0, 4.0, 5.0)]
    assert slopes == pytest.approx([2, 1.5, 0, 0])


def test_overtime_begins_where_most_episodes_end():
    """This episode goes on into step 1 but not into step 2, and says nothing of step 3."""
    played = episode(np.zeros((3, 2, 1)), [[0, 0]] * 2, [[0, 0]] * 2, 2, padding=2)
    chances = overtime.going_on(tf.constant([[1, 0.9, 0.4, 0.4]]), played)
    assert_close(chances, [[1, 0.905, 0.38, 0.4]])
    weights = overtime.step_weights(chances, tf.constant([0.8]), played)
    assert_close(weights[0, 1, 0], [1, 1, 0.475, 0.2375])


def test_a_share_moves_by_what_it_brings_against_what_it_costs():
    benefit, cost = tf.constant([[[3.0, 1], [-1, 0]]]), tf.constant([[[1.0, 3], [1, 0]]])
    shares = Shares.start(1, 2)._replace(weights=tf.constant([[[1, 1], [0.05, 1]]]))
    assert_close(
        shares.stepped(benefit, cost, tf.constant([0.1])).weights, [[[1.05, 0.95], [0, 1]]]
    )


def test_a_share_stays_where_it_is_while_its_giver_has_nothing_to_share():
    ones, rate = tf.ones([1, 2, 2]), tf.constant([0.1])
    shares = Shares.start(1, 2).stepped(3 * ones, ones, rate)
    assert_close(shares.stepped(0 * ones, 0 * ones, rate).weights, 0.05 * ones)


def test_a_follower_credits_the_leader_with_the_position_that_it_starts_from():
    """Agent 1 first acts at step 1, from a value of 5 or 1. In the last episode it never acts."""
    acted = tf.constant([[[[1.0, 0, 1]] * 3, [[0, 1, 0], [0, 1, 0], [0, 0, 0]]]])
    values = tf.constant([[[[7.0, 0, 5]] * 3, [[0, 5, 0], [0, 1, 0], [0, 0, 0]]]])
    expected = [[[0, 0, 0]] * 3, [[3, 0, 0], [-1, 0, 0], [-2, -2, -2]]]
    assert_close(_opening(values, acted)[0], expected)


class Exact(LIOWages):
    """Agent 1's work earns agent 0 `GAIN`, and costs it `COST`. Each step is a game of its own."""

    GAIN, COST, WAGE, ETA = 0.4, 0.06, 0.04, 0.8

    def __init__(self, settings, spec, work):
        super().__init__(settings, spec)
        self.work = work
        share = self.share(self.ETA)
        income = np.zeros((1, 2, 2, 1, 1, 2), np.float32)
        income[0, :, 1, 0, 0, 1] = (1 - share) * self.GAIN, share * self.GAIN - self.COST

        class Known(type(self.tables)):
            def __call__(self, weights, played):
                return Tables(tf.constant(income), tf.constant(income[:, 1:]))

        def advantages(state, played, accounts, hyper):
            centred = Accounts(*(x - tf.reduce_mean(x, -1, keepdims=True) for x in accounts))
            return centred._replace(payoff=0 * centred.payoff + 0.95), centred

        self.tables.__class__, self.accounts.advantages = Known, advantages
        self.options.chances = lambda *_: tf.tile([[[[[1 - work, work]]]]], [1, 2, 1, 4, 1])

    @staticmethod
    def share(eta):
        odds = 0.007 * (10**eta - 1)
        return odds / (1 + odds)

    def wages(self, weights, tables, played):
        return self.WAGE * np.float32(np.arange(8) == 3).reshape(1, 2, 2, 1, 1, 2) * tf.ones([4, 1])


@pytest.mark.parametrize("entropy_coeff", [0, 0.012])
def test_the_gradient_of_the_loss_and_cost_is_that_of_the_givers_payoff(entropy_coeff):
    """Agent 1 settles at softmax(Q/T). T is chosen so that it works at one step in four."""

    def advantage(eta):
        return Exact.share(eta) * Exact.GAIN + Exact.WAGE - Exact.COST

    temperature = advantage(Exact.ETA) / np.log(1 / 3)

    def givers_payoff(eta):
        work = softmax([0, advantage(eta) / temperature])[1]
        return 4 * work * ((1 - Exact.share(eta)) * Exact.GAIN - Exact.WAGE)

    game, usual = built("ipd/lio_wages", env__max_steps=4, alg__entropy_coeff=entropy_coeff)
    method = Exact(usual.settings, game.spec, work=0.25)
    state = method.init(tf.constant([0]))
    eta = tf.constant([[[0, Exact.ETA], [0, 0]]])
    rewards = [[0, 0]] * 3 + [[Exact.GAIN, -Exact.COST]]
    played = episode(np.zeros((5, 2, 5)), [[0, 0]] * 3 + [[0, 1]], rewards, 2)
    hyper = with_numbers(
        hyper_for(method.settings), temperature=np.float32([temperature]) * tf.ones(1)
    )
    with recording() as record:
        method.update(
            state._replace(shares=state.shares._replace(weights=eta)), played, None, hyper
        )
    loss, cost = (x.gradient[0, 0, 1].numpy() for x in record.gradients)
    slope = (givers_payoff(Exact.ETA + 1e-6) - givers_payoff(Exact.ETA - 1e-6)) / 2e-6
    assert cost > 0
    assert -(loss + cost) == pytest.approx(slope, rel=1e-3)


class Budgeted(LIOWages):
    def pay(self, weights, steps):
        return tf.minimum(super().pay(weights, steps), 1e-3)


def test_a_budget_in_pay_holds_in_play_and_in_learning():
    game, method = built("stag_hunt/lio_wages", alg__factory=f"{__name__}:Budgeted", **SMALL)
    method, seed = method.core, tf.constant([0])
    hyper, state = hyper_for(method.settings), trusting(method, method.init(seed))
    state = state._replace(shares=state.shares._replace(least_reward=tf.zeros([1, 2])))
    weights = method.weights(state, hyper)
    played = play(game, method, weights, episodes=8)
    assert np.max(played.incentives) == pytest.approx(1e-3)

    shares, wages = method.honoured(weights, played)
    taken = method.options.taken(played)[:, None]
    honoured = shares + tf.reduce_sum(wages * taken, axis=-1)
    assert_close(np.sum(honoured, axis=(3, 4)), np.sum(played.incentives, axis=(3, 4)))
    with recording() as record:
        method.update(state, played, None, hyper)
    _, costs = record.gradients
    assert_close(costs.loss, np.sum(played.incentives, axis=(2, 3, 4)))
    assert not np.any(costs.gradient)  # a larger share would not be paid


def test_a_cut_in_pay_does_not_pass_for_a_cost_of_the_work():
    """Whatever part of a wage is paid, q's targets differ by the game's own cost of working."""
    game, usual = built("ipd/lio_wages", env__max_steps=4)
    rewards = [[0, 0]] * 3 + [[Exact.GAIN, -Exact.COST]]
    played = episode(np.zeros((5, 2, 5)), [[0, 0]] * 3 + [[0, 1]], rewards, 2)
    for part in (1.0, 0.5, 0.0):
        method = Exact(usual.settings, game.spec, work=0.25)
        method.pay = lambda *given, x=part, pay=method.pay: x * pay(*given)
        method.accounts.advantages = lambda state, played, accounts, hyper: (accounts, accounts)
        method.tables.fit = lambda state, played, chances, targets, *_: targets
        state, _ = method.update(
            method.init(tf.constant([0])), played, None, hyper_for(usual.settings)
        )
        rests, *_, works = state.tables.own[0, 1, 0].numpy()
        assert works - rests == pytest.approx(-Exact.COST)


def test_with_opponent_models_the_givers_read_nobodys_weights():
    game, method = built("stag_hunt/lio_wages", alg__recipient_model="opponent_model", **SMALL)
    method, hyper = method.core, hyper_for(method.settings)
    state = trusting(method, method.init(tf.constant([0])))
    played = play(game, method, method.weights(state, hyper), episodes=8)
    hidden = state._replace(policy=[np.nan * x for x in state.policy])
    learned = [method.update(x, played, None, hyper)[0][3:] for x in (state, hidden)]
    for seen, blind in zip(*map(tf.nest.flatten, learned), strict=True):
        assert np.isfinite(blind).all()
        np.testing.assert_array_equal(seen, blind)


@pytest.mark.parametrize(
    ("name", "hook"),
    [
        ("lio_wages", "give"),
        ("lio_wages", "incentive_loss"),
        ("lio_auto", "give"),
        ("mate", "give"),
    ],
)
def test_an_override_that_would_change_nothing_is_refused(name, hook):
    game, method = built(f"ipd/{name}")
    edited = type("Edited", (type(method.core),), {hook: lambda *_: None})
    with pytest.raises(InputError, match=f"Edited overrides `{hook}`.*instead"):
        edited(method.settings, game.spec)


def test_a_setting_of_the_former_method_names_the_upgrade():
    with pytest.raises(InputError, match="dead_zone; it has been removed"):
        built("ipd/lio_wages", alg__dead_zone=0.1)


@tf.custom_gradient
def with_wrong_sign(x):
    return tf.identity(x), lambda upstream: -upstream


class Backwards(LIOWages):
    def giver_loss(self, weights, played, prime, hyper):
        return with_wrong_sign(super().giver_loss(weights, played, prime, hyper))


@pytest.mark.slow
def test_the_check_passes_the_method_and_finds_a_wrong_sign():
    settings = WagesSettings(batch_steps=200, policy_layers=[4])
    game, _ = built("er_3_2/lio_wages")
    lio.alg.check(LIOWages(settings, game.spec), game)
    with pytest.raises(AssertionError, match="disagrees with finite differences"):
        lio.alg.check(Backwards(settings, game.spec), game)


@pytest.mark.slow
def test_the_agents_at_the_lever_are_paid_more_than_it_costs_them(tmp_path):
    settings = ["run.seeds=3", "run.first_seed=1000"]
    run = lio.train("er_3_2/lio_wages", settings, out=tmp_path / "run")
    last = run.metrics.tail(3)
    assert (last["collective_return"] > 7.6).all()
    assert (last.filter(like="net_return_") > 0).all(axis=None)

    # An agent that goes on learning keeps its policy, however long the run.
    seat = {"alg.seats": {0: {"runs": [str(run.path)], "learning": True}}, "alg.lr_actor": 0}
    short = {"run.seeds": 1, "run.iterations": 150, "run.eval_every": 150}
    seated = lio.train("er_3_2/lio_wages", seat | short, out=tmp_path / "seated")
    ended, saved = Checkpoints(seated.path).load(150), Saved(run.path).arrays
    kernels = ended["method/inner/inner/inner/policy/0"], saved["method/inner/inner/policy/0"]
    np.testing.assert_array_equal(*(x[0, 0] for x in kernels))


@pytest.mark.slow
def test_in_the_basin_only_the_fishery_pays_and_only_the_mill(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples")
    settings = {"env.factory": "basin:Basin", "run.seeds": 1, "run.first_seed": 1000}
    run = lio.train("outside/lio_wages", settings | {"run.final_eval_episodes": 2000}, out=tmp_path)
    assert run.metrics["collective_return"].iloc[-1] == pytest.approx(165, abs=1.5)
    saved = Saved(run)
    paid = PayMeter(saved, 0, 500).at(saved.iteration).paid
    assert 5 < paid[1, 0] < 20
    assert paid.sum() - paid[1, 0] < 0.1


@pytest.mark.slow
def test_a_rare_disaster_is_paid_to_be_avoided(tmp_path, monkeypatch):
    """Reckless work has a collective return of −80."""
    monkeypatch.syspath_prepend(ROOT / "examples")
    settings = {"env.factory": "economies:Disaster", "run.seeds": 3, "run.first_seed": 1000}
    run = lio.train("outside/lio_wages", settings | {"run.final_eval_episodes": 5000}, out=tmp_path)
    last = run.metrics.tail(3)
    assert last["collective_return"].median() > -8
    assert 20 < last["incentives_given"].median() < 100
