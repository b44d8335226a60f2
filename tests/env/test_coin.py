"""Coin against the recordings of its authors' program."""

import json

import numpy as np
import pytest
import tensorflow as tf
from pettingzoo.test import parallel_api_test

import lio
from lio.alg.core.noise import FRESH, Stream
from lio.alg.evaluation import evaluate
from lio.env.coin import Coin, Floor
from lio.env.settings import CoinSettings
from tests.alg.test_conformance import Counter
from tests.helpers import compiled


@pytest.fixture(params=["mate_coin_2", "mate_coin_4"])
def recorded(request):
    path = request.config.getoption("reference_dir") / "field" / f"{request.param}.npz"
    if not path.exists():
        pytest.skip(f"the reference folder has no {path.name}")
    rows = dict(np.load(path))
    settings = json.loads(str(rows["settings"]))
    return Coin(CoinSettings(**{k: settings[k] for k in ("n_agents", "size", "max_steps")})), rows


def floor(game, rows, prefix=""):
    position, coin = (rows[prefix + name] @ [1, game.size] for name in ("position", "coin"))
    return Floor(
        *(tf.constant(x.astype(np.int32)) for x in (position, coin, rows[prefix + "owner"]))
    )


def test_every_row(recorded):
    game, rows = recorded
    before, after = floor(game, rows), floor(game, rows, "next_")
    # The noise that draws the recorded coin and owner.
    jump = (after.coin - before.coin - 1).numpy() % game.cells
    noise = np.stack(
        [(jump + 0.5) / (game.cells - 1), (after.owner.numpy() + 0.5) / game.spec.n_agents], 1
    )
    state, outcome = game.step(before, rows["action"].astype(np.int32), None, noise.astype("f"))
    tf.nest.map_structure(np.testing.assert_array_equal, state, after)
    np.testing.assert_array_equal(outcome.reward, rows["reward"])
    for name, count in outcome.counts.items():
        np.testing.assert_array_equal(np.sum(count, axis=1), rows[name])
    for prefix in ("", "next_", "start/"):
        seen = game.observe(floor(game, rows, prefix)).observation
        np.testing.assert_array_equal(seen, rows[prefix + "obs"])
    np.testing.assert_array_equal(rows["step"] + 1 == game.spec.max_steps, rows["done"])


def test_random_play(recorded):
    game, rows = recorded
    stream, episodes = Stream(tf.range(20), tf.zeros([20], tf.int32), FRESH), tf.constant(30)
    means = compiled(lambda: evaluate(game, Counter(None, game.spec), (), stream, episodes, 30))()
    means["coins"] = np.sum(means["coins"], axis=1)
    for name in ("coins", "own_coin_share", "collective_return"):
        mean, error = rows[f"random_play/{name}"]
        own_error = np.std(means[name], ddof=1) / np.sqrt(20)
        assert abs(np.mean(means[name]) - mean) < 4 * np.hypot(error, own_error), name


def test_agents_and_the_coin_start_apart_and_everywhere():
    game = Coin(CoinSettings())
    state = game.reset(np.random.default_rng(0).random((900, 10), np.float32))
    cells = np.column_stack([state.position, state.coin])
    assert all(len(set(row)) == 3 for row in cells)
    assert min(np.bincount(column).min() for column in cells.T) > 70


def test_it_conforms_and_is_exported():
    lio.env.check(Coin(CoinSettings(n_agents=4, size=5)), steps=3)
    parallel_api_test(lio.parallel_env("coin_2", {"env.max_steps": 5}), num_cycles=10)
