"""Pay in its one form: who gives what to whom, the giver's charge, and the payoff."""

import numpy as np
import pytest
import tensorflow as tf

from lio.alg.core.measures import measure
from lio.alg.core.tensors import map_named
from tests.alg.test_baselines import Replaying
from tests.helpers import assert_close, built, fresh_weights, hyper_for, play


def one_round(name, **settings):
    """Agent 0 cooperates and gets −3, and agent 1 defects and gets 0. All networks put out 0."""
    game, method = built(f"ipd/{name}", env__max_steps=1, **settings)
    state = tf.nest.map_structure(tf.zeros_like, method.init(tf.constant([0])))
    method.act = Replaying(tf.reshape([0, 1], [1, 2, 1, 1])).act
    return game, play(game, method, method.weights(state, hyper_for(method.settings)))


PLAIN = {"alg__learner": "actor_critic"}


@pytest.mark.parametrize(
    ("name", "settings", "incentives", "charges"),
    [
        # Only agent 1 is content. It asks, and agent 0 refuses.
        ("mate", PLAIN, [[0, -1], [1, 0]], [0, 0]),
        # Agent 1 asks with 0, and agent 0 answers with its mean less that.
        ("drive", PLAIN, [[0, -3], [0, 0]], [-3, 0]),
        ("exchange", PLAIN | {"alg__self_interest": 0.75}, [[0, -0.75], [0, 0]], [-0.75, 0]),
        # Each pays half of R = 3.
        ("lio", {}, [[0, 1.5], [1.5, 0]], [0, 0]),
        ("lio", {"alg__cost": "chain_rule", "alg__givers": [1]}, [[0, 0], [1.5, 0]], [0, 1.5]),
        ("designer", {}, [[1.5, 0], [0, 1.5]], [0, 0]),
        # Against rewards that are doubled, a token or an amount is worth half as much.
        ("mate", PLAIN | {"alg__reward_scale": 2}, [[0, -0.5], [0.5, 0]], [0, 0]),
        ("lio", {"alg__reward_scale": 2}, [[0, 0.75], [0.75, 0]], [0, 0]),
        ("drive", PLAIN | {"alg__reward_scale": 2}, [[0, -3], [0, 0]], [-3, 0]),
    ],
)
def test_one_round_as_worked_by_hand(name, settings, incentives, charges):
    game, played = one_round(name, **settings)
    assert_close(played.incentives[0, :, :, 0, 0], incentives)
    figures = {name: np.ravel(x) for name, x in measure(game, played).items()}
    assert_close(figures["charged"], charges)
    assert_close(figures["net_return"], np.sum(incentives, axis=0) - charges - [3, 0])
    assert_close(figures["given"], np.abs([incentives[0][1], incentives[1][0]]))
    assert_close(figures["incentives_given"], [np.abs(incentives).sum()])


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("exchange", PLAIN),
        ("lase", PLAIN),
        ("pg_c", {}),
        ("lola_d", {}),
        ("lio", {"alg__cost": "chain_rule"}),
    ],
)
def test_where_givers_bear_their_pay_the_payoffs_add_up_to_the_collective_return(name, settings):
    game, method = built(f"er_3_2/{name}", **settings)
    played = play(game, method, fresh_weights(method, (0, 1)), seeds=(0, 1), episodes=8)
    figures = measure(game, played)
    assert np.any(figures["net_return"] != figures["return"])
    assert_close(np.sum(figures["net_return"], axis=1), figures["collective_return"])


@pytest.mark.parametrize("name", ["mate", "drive", "exchange", "lase", "pg_d", "pg_c"])
def test_agents_learn_from_the_payoffs_that_are_logged(name):
    game, method = built(f"er_3_2/{name}", **PLAIN)
    state, hyper, learned = method.init(tf.constant([0])), hyper_for(method.settings), []
    played = play(game, method, method.weights(state, hyper), episodes=4)
    method.learner.step = lambda state, _, rewards, *rest: learned.append(rewards) or state
    method.update(state, played, None, hyper)
    assert np.any(played.incentives)
    assert_close(np.sum(learned[0], axis=-1), measure(game, played)["net_return"])


def test_pay_that_is_learned_in_other_units_is_reported_in_the_games():
    game, scaled = built(
        "ipd/mate", env__max_steps=1, alg__token=0.25, alg__normalize_observations=False
    )
    state = map_named(  # every value is 0
        lambda path, x: x if path.endswith("scale") else 0 * x, scaled.init(tf.constant([0]))
    )
    state, hyper = state._replace(largest=tf.constant([3.0])), hyper_for(scaled.settings)
    scaled.act = Replaying(tf.reshape([0, 1], [1, 2, 1, 1])).act
    played = play(game, scaled, scaled.weights(state, hyper))
    assert_close(played.incentives[0, :, :, 0, 0], [[0, -0.75], [0.75, 0]])
    figures = scaled.diagnose(state, played, hyper)
    assert_close(figures["transfers"], [1.5])
    assert_close(figures["tokens"], [[0.75, -0.75]])
