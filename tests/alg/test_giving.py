"""Fines, the graph of who may pay whom, and each giver's own gradient."""

import re

import numpy as np
import pytest
import tensorflow as tf

import lio
from lio.alg import LIO
from lio.alg.baselines.continuous_gifts import ContinuousGifts
from lio.alg.checks.gradients import check_gradients
from lio.alg.checks.shortcut import verify_shortcut
from lio.alg.core.measures import measure
from lio.alg.meta.gradients import GiverGradients
from tests.helpers import assert_close, built, episode, fresh_weights, hyper_for, play

SHORT = {"env__max_steps": 2, "alg__policy_layers": [4], "alg__incentive_layers": [4]}


def test_a_fine_costs_its_giver_and_its_recipient():
    game, method = built("ipd", alg__min_incentive=-4, alg__max_incentive=2, alg__gamma=0.5)
    played = episode(np.zeros((3, 2, 5)), [[0, 0]] * 2, [[1, 1]] * 2, 2)
    incentives = tf.constant([[[0.0, 0], [-4, 2]], [[-1, 0], [0, 0]]])[None, :, :, None]
    charges = tf.reduce_sum(abs(incentives), axis=2)
    figures = measure(game, played._replace(incentives=incentives, charges=charges))
    expected = {"given": [6, 1], "received": [-1, -2], "net_return": [-5, -1]}
    assert {name: figures[name].numpy().ravel().tolist() for name in expected} == expected
    cost = method.incentive_cost(incentives, played, hyper_for(method.settings))
    assert_close(cost, [[1 + 0.5 * 0.5, 0.25]])


@pytest.mark.parametrize("name", ["lio", "pg_c"])
def test_pay_spans_the_range_from_the_largest_fine(name):
    game, method = built(f"ipd/{name}", alg__min_incentive=-3, alg__max_incentive=-0.0)
    paid = play(game, method, fresh_weights(method), episodes=4).incentives.numpy()
    assert np.all((paid[0, 0, 1] > -3) & (paid[0, 0, 1] < 0))
    assert not paid[0, 0, 0].any()


@pytest.mark.parametrize("name", ["lio", "lio_dec", "pg_c", "pg_d"])
def test_pay_follows_the_graph(name):
    game, method = built(f"er_3_2/{name}", alg__may_pay={0: [1, 2], 2: [1]})
    played = play(game, method, fresh_weights(method), episodes=20)
    paid = np.any(played.real.incentives, axis=(0, 3, 4))
    np.testing.assert_array_equal(paid, [[0, 1, 1], [0, 0, 0], [0, 1, 0]])


@pytest.mark.parametrize(
    ("graph", "message"),
    [({0: [0]}, "pay itself"), ({0: [3]}, "names agent 3"), ([[0, 1]], "each giver's recipients")],
)
def test_a_mistaken_graph_is_named(graph, message):
    with pytest.raises(lio.InputError, match=message):
        built("er_3_2", alg__may_pay=graph)


class Bypassing(LIO):
    """Its recipients learn from the incentives themselves, and not from `GiverGradients.paid`."""

    def learn(self, state, played, paid, play, hyper):
        paid = self.incentives_on(played, self.weights(state, hyper))
        return super().learn(state, played, paid, play, hyper)


class Coupled(LIO):
    """A giver's term for one recipient reads the learning of all of them."""

    def incentive_loss(self, log_probs, advantages, hyper):
        log_probs += tf.reduce_mean(log_probs, axis=2, keepdims=True)
        return super().incentive_loss(log_probs, advantages, hyper)


def made(kind, preset="er_3_2", **settings):
    game, method = built(preset, **SHORT, alg__lr_actor=0.05, **settings)
    return kind(method.settings, game.spec), game


@pytest.mark.parametrize(("kind", "shortcut"), [(LIO, True), (Bypassing, False), (Coupled, False)])
def test_any_loss_gets_its_own_gradient_and_the_published_one_the_shortcut(kind, shortcut):
    method, game = made(kind)
    verify_shortcut(method, method.init(tf.constant([0])), hyper_for(method.settings).numbers)
    assert method.passes.verified == shortcut
    check_gradients(method, game)


@pytest.mark.parametrize(
    "settings",
    [
        {"alg__learner": "ppo", "alg__standardize_advantages": True, "alg__ppo_epochs": 2},
        {"alg__min_incentive": -2, "alg__may_pay": {0: [1], 1: [0, 2]}, "alg__cost": "chain_rule"},
    ],
)
def test_gradients_through_ppo_and_fines(settings):
    check_gradients(*made(LIO, **settings))


class Stopped(LIO):
    def give(self, weights, steps, spent):
        return tf.stop_gradient(super().give(weights, steps, spent))


def test_the_check_names_the_giver_and_the_weight():
    with pytest.raises(AssertionError, match=re.compile("giver 0.*incentive/0")):
        lio.alg.check(*made(Stopped))


def test_the_check_uses_three_agents(monkeypatch):
    """With two agents, the sum of all the losses has the right gradient."""

    def of_the_sum(self, weights, targets, factors):
        by_pay = self.tape.gradient(targets, self.paid, factors, "zero")
        targets, factors = [*targets, self.incentives], [*factors, by_pay]
        return self.tape.gradient(targets, weights, factors, "zero"), by_pay

    monkeypatch.setattr(GiverGradients, "_giver_by_giver", of_the_sum)
    check_gradients(*made(LIO, "er_2_1"))
    with pytest.raises(AssertionError, match="disagrees with finite differences"):
        lio.alg.check(*made(LIO, "er_2_1"))


def test_the_check_covers_gifts_that_are_sampled():
    method, game = made(ContinuousGifts, "er_3_2/pg_c")
    check_gradients(method, game)
    logits = method.incentive.logits
    method.incentive.logits = lambda *given: (logits(*given) + tf.stop_gradient(logits(*given))) / 2
    with pytest.raises(AssertionError, match="policy/gift/"):
        check_gradients(method, game)


@pytest.mark.slow
def test_the_check_of_gradients_can_be_left_out():
    lio.alg.check(*made(Stopped), gradients=False)
