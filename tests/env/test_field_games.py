"""What the recordings leave out: the dilemma, POLA's Coin, first states and the metrics."""

import numpy as np
import pytest
import tensorflow as tf
from numpy.testing import assert_allclose, assert_array_equal

import lio
from lio.alg import Choice
from lio.alg.core.evaluation import evaluate
from lio.alg.core.noise import FRESH, Stream
from lio.config.resolve import resolve
from lio.env.grid.coin import Floor
from lio.env.grid.world import AGENT_COLOURS
from tests.alg.test_conformance import Counter
from tests.env.test_small_games import game_of
from tests.helpers import ROOT, built, compiled


def test_the_dilemma_shows_only_the_others_last_action():
    game = game_of("ipd_150")
    start = game.reset(tf.zeros([2, 0]))
    state, outcome = game.step(start, tf.constant([[0, 1], [1, 1]]), None, None)
    assert_array_equal(game.observe(start).observation, np.zeros((2, 2, 2)))
    assert_array_equal(game.observe(state).observation, [[[0, 1], [1, 0]], [[0, 1], [0, 1]]])
    assert_array_equal(outcome.reward, [[-3, 0], [-2, -2]])


def test_the_dilemmas_metrics():
    class Follower(Counter):
        """Agent 0 always cooperates, and agent 1 does once it has seen that."""

        def act(self, weights, view, past, noise, epsilon):
            return Choice(tf.cast(1 - view.observation[..., 0], "int32") * [[0], [1]], noise)

    game, _ = built("ipd_150", env__max_steps=4)
    stream = Stream(tf.constant([0]), tf.constant([0]), FRESH)
    means = evaluate(game, Follower(Counter.Settings(), game.spec), (), stream, tf.constant(2), 2)
    assert means["cooperation"] == 3 / 4
    assert means["efficiency"] == (-3 - 2 * 3) / 4


def test_metrics_divide_an_evaluations_totals():
    means = {
        "return": [[6.0, 2.0, 0.0]],
        "collective_return": [8.0],
        "apples": [[7.0, 3.0, 0.0]],
        "unfrozen": [[20.0, 20.0, 10.0]],
        "episode_length": [20.0],
    }
    metrics = game_of("harvest_6").summarize_means({k: tf.constant(x) for k, x in means.items()})
    expected = {"efficiency": 8, "sustainability": 0.5, "peace": 2.5}
    assert {name: float(x[0]) for name, x in metrics.items()} == expected


def test_a_run_reports_its_games_own_metric(tmp_path, capsys):
    short = {"run.seeds": 1, "run.iterations": 1, "env.max_steps": 2, "run.compile": False}
    run = lio.train("ipd_150/drive", short | {"run.final_eval_episodes": 10}, out=tmp_path / "run")
    assert f"cooperation: mean {run.metrics['cooperation'].iloc[-1]:.3f}" in capsys.readouterr().out


def test_coins_agents_and_coin_start_apart_and_everywhere():
    state = game_of("coin_2").reset(np.random.default_rng(0).random((900, 10), np.float32))
    cells = np.column_stack([state.position, state.coin])
    assert all(len(set(row)) == 3 for row in cells)
    assert min(np.bincount(column).min() for column in cells.T) > 70


def test_polas_coin_wraps_and_alternates():
    game = game_of("coin_pola")
    # Agent 0 goes right from (0, 2), and agent 1 up from (1, 0), onto agent 1's coin at (0, 0).
    before = Floor(tf.constant([[2, 3]]), tf.constant([0]), tf.constant([1]))
    after, outcome = game.step(before, tf.constant([[0, 3]]), None, tf.fill([1, 2], 0.01))
    assert [x.numpy().tolist() for x in after] == [[[0, 0]], [1], [0]]
    assert_array_equal(outcome.reward, [[1, -1]])
    for seen in game.observe(before).observation[0]:
        assert np.flatnonzero(seen).tolist() == [2, 9 + 3, 27 + 0]


def test_polas_coins_appear_evenly_where_no_agent_stands():
    game, rng = game_of("coin_pola"), np.random.default_rng(0)
    state = game.reset(rng.random((9000, 10), np.float32))
    assert np.mean(state.position[:, 0] == state.position[:, 1]) == pytest.approx(1 / 9, abs=0.015)
    assert not np.any(state.position == state.coin[:, None])
    for position, vacant in [([4, 4], [0, 1, 2, 3, 5, 6, 7, 8]), ([8, 2], [0, 1, 3, 4, 5, 6, 7])]:
        noise = (np.arange(len(vacant), dtype="f")[:, None] + 0.5) / len(vacant)
        there = Floor(tf.constant([position] * len(vacant)), None, 0)
        assert game.next_coin(there, noise)[0].numpy().tolist() == vacant


def test_a_chain_of_tags_is_settled_in_turn():
    """In a row of agents that each tag the next, every second one loses its turn."""
    game = game_of("harvest_6")
    state = game.example_state()._replace(position=tf.constant([[0, 3, 6, 9, 12, 15]]))
    state, outcome = compiled(game.act)(state, tf.fill([1, 6], 8), tf.range(6)[None])
    assert_array_equal(state.frozen, [[0, 24] * 3])
    assert_allclose(outcome.reward, [[-0.01, 0] * 3])


@pytest.mark.parametrize("preset", ["coin_4", "harvest_12", "ssd_harvest"])
def test_whole_episodes_agree_with_plain_python(preset, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    import game_speed

    compiled_play, plain_play, _ = game_speed.players(preset, episodes=4, steps=100)
    game_speed.assert_same(compiled_play(), plain_play())


@pytest.mark.parametrize(
    ("preset", "setting", "message"),
    [
        ("harvest_12", {"env.map": ["A A", "   "]}, "4 cells without apples for 12 agents"),
        ("harvest_6", {"env.map": ["A@", "  "]}, "row 1, column 2"),
        ("coin_pola", {"env.n_agents": 3}, "env.n_agents"),
        ("ipd_150", {"env.payoffs": np.zeros((2, 2, 2, 3))}, "two players"),
    ],
)
def test_games_that_cannot_be_played_are_refused(preset, setting, message):
    with pytest.raises(lio.InputError, match=message):
        resolve(preset, setting)


@pytest.mark.parametrize("preset", ["coin_pola", "harvest_12", "ssd_cleanup", "ssd_harvest"])
def test_a_picture_shows_an_agent_where_it_stands(preset):
    game = game_of(preset)
    noise = np.random.default_rng(1).random((1, game.spec.reset_noise), np.float32)
    board = game.board(game.reset(tf.constant(noise)))
    colours = getattr(game, "agent_colours", AGENT_COLOURS * 2)
    top = game.spec.n_agents - 1  # it is drawn last, so nobody hides it
    assert tuple(board.cells[tuple(board.agents[top])]) == colours[top]
