import itertools

import numpy as np
import pytest
import tensorflow as tf

from lio.assembly import build_game
from lio.config.resolve import resolve


def game_of(preset, **settings):
    return build_game(resolve(preset, {f"env.{key}": value for key, value in settings.items()}))


def first_step(game, actions, gift=0.0):
    n, nothing = game.spec.n_agents, tf.zeros([len(actions), 0])
    gifts = tf.tile(gift * (1 - tf.eye(n))[None], [len(actions), 1, 1])
    state, outcome = game.step(game.reset(nothing), tf.constant(actions), gifts, nothing)
    return game.observe(state).observation.numpy(), outcome


@pytest.mark.parametrize(("n", "m"), [(2, 1), (3, 1), (3, 2), (5, 3), (6, 5)])
def test_no_first_step_of_escape_room_beats_the_optimum(n, m):
    game = game_of("er_2_1", n_agents=n, min_at_lever=m)
    actions = np.array(list(itertools.product(range(3), repeat=n)), np.int32)
    _, outcome = first_step(game, actions)
    assert np.sum(outcome.reward, axis=1).max() == game.spec.optimum == 10 * (n - m) - m
    opens = ((actions == 0).sum(axis=1) >= m) & (actions == 2).any(axis=1)
    np.testing.assert_array_equal(outcome.terminated, opens)


def test_random_starts_are_uniform():
    noise = np.random.default_rng(0).uniform(size=(6000, 2)).astype(np.float32)
    position = game_of("er_2_1", random_start=True).reset(noise).position.numpy()
    np.testing.assert_allclose(np.bincount(position @ [3, 1]) / 6000, 1 / 9, atol=0.015)


def test_asymmetric_room():
    seen, outcome = first_step(game_of("er_asymmetric"), [[0, 0], [1, 0], [0, 1], [1, 1]], gift=0.5)
    np.testing.assert_array_equal(outcome.reward, [[-1, 0], [-1, 0], [-1, -1], [10, -1]])
    np.testing.assert_array_equal(outcome.terminated, [False, False, False, True])
    np.testing.assert_array_equal(seen[2], [[1, 0, 0, 1, 0.5], [0, 1, 0, 0, 0]])


@pytest.mark.parametrize(
    ("preset", "rewards", "optimum"),
    [
        ("ipd", [[-1, -1], [-3, 0], [0, -3], [-2, -2]], -10),
        ("stag_hunt", [[4, 4], [0, 3], [3, 0], [2, 2]], 40),
    ],
)
def test_matrix_games(preset, rewards, optimum):
    game = game_of(preset)
    seen, outcome = first_step(game, [[0, 0], [0, 1], [1, 0], [1, 1]])
    np.testing.assert_array_equal(outcome.reward, rewards)
    np.testing.assert_array_equal(seen, np.eye(5)[[[0, 0], [1, 1], [2, 2], [3, 3]]])
    start = game.observe(game.reset(tf.zeros([1, 0]))).observation
    np.testing.assert_array_equal(start[0], np.eye(5)[[4, 4]])
    assert game.spec.optimum == optimum


def test_a_table_for_three_unequal_players():
    table = np.arange(2 * 3 * 4 * 3).reshape(2, 3, 4, 3)
    _, outcome = first_step(game_of("ipd", payoffs=table.tolist()), [[1, 2, 0], [0, 1, 3]])
    np.testing.assert_array_equal(outcome.reward, [table[1, 2, 0], table[0, 1, 3]])


@pytest.mark.parametrize(("offset", "factor"), [(0, 1), (100, 1), (1, 1), (-1e4, 1000)])
def test_success_is_the_top_twentieth_of_a_matrix_games_range(offset, factor):
    """An episode of the dilemma earns from −20 to −10."""
    payoffs = np.array([[[-1, -1], [-3, 0]], [[0, -3], [-2, -2]]]) * factor + offset
    game = game_of("stag_hunt", payoffs=payoffs.tolist())
    assert game.spec.success_above == pytest.approx(-10.5 * factor + 10 * offset)
