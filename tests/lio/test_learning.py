"""Each method has learned what it should when its run ends."""

import numpy as np
import pytest

import lio
from tests.helpers import ROOT

pytestmark = pytest.mark.slow


def final_returns(folder, preset, *settings):
    metrics = lio.train(preset, settings, out=folder).metrics
    return metrics.groupby("seed")["collective_return"].tail(1).fillna(-np.inf)


def test_prisoners_learn_to_cooperate_only_when_they_may_give(tmp_path):
    short = ["run.seeds=10", "run.iterations=6000"]
    returns = final_returns(tmp_path / "lio", "ipd", *short)  # mutual defection gives −20
    assert returns.mean() > -15
    assert returns.max() > -10.1
    assert final_returns(tmp_path / "none", "ipd", *short, "alg.givers=[]").max() < -19


@pytest.mark.parametrize(("preset", "median"), [("er_2_1", 8.3), ("er_3_2", 7.7)])
def test_escape_room_with_the_released_settings(tmp_path, preset, median):
    assert final_returns(tmp_path, preset, "run.eval_every=10000").median() >= median


def test_nobody_escapes_without_giving(tmp_path):
    assert final_returns(tmp_path, "er_2_1", "alg.givers=[]", "run.seeds=10").median() < 2


def test_prisoners_dilemma_at_full_length(tmp_path):
    """docs/results.md reports 14 of 20. Another processor rounds otherwise, and may move a few."""
    assert 11 <= (final_returns(tmp_path, "ipd") > -11).sum() <= 17


def test_lio_plus_prisoners_cooperate_for_a_fair_price(tmp_path):
    run = lio.train("ipd/lio_plus", ["run.first_seed=1000"], out=tmp_path)
    final = run.metrics.groupby("seed").tail(1).set_index("seed")
    assert (final["collective_return"] > -11).all()
    assert (final[["given_0", "given_1"]] <= 5 * 1.5).all(axis=None)
    observations = np.tile(np.eye(5)[[4, 0], None], [1, 2, 1])  # the start, and after C and C
    for seed in final.index:
        agents = lio.load(run, seed)
        for_c, for_d = (agents.compute_incentives(observations, [[a, a]] * 2) for a in (0, 1))
        assert np.all((for_c - for_d)[:, [0, 1], [1, 0]] > 0.01)


@pytest.mark.parametrize(
    ("game", "iterations", "seeds", "threshold", "least"),
    [("er_5_3", 1500, 8, 16.15, 8), ("cleanup_7x7", 300, 4, 30, 3)],
)
def test_lio_plus_works_early(tmp_path, game, iterations, seeds, threshold, least):
    """On Cleanup, a seed can cooperate early and then collapse."""
    short = f"run.iterations={iterations}", f"run.seeds={seeds}", "run.first_seed=1000"
    assert (final_returns(tmp_path, f"{game}/lio_plus", *short) > threshold).sum() >= least


# Selfish learners get about −1 in the room, −20 in the dilemma and 0 on Coin.
@pytest.mark.parametrize(
    ("preset", "threshold"),
    [
        ("er_3_2/lio_auto", 7.6),
        ("ipd/lio_auto", -11),
        ("er_3_2/summed_reward", 7.6),
        ("er_3_2/exchange", 7.6),
        ("er_3_2/svo", 7.6),
        ("er_3_2/ia", 7.6),
        ("er_3_2/adalign", 7.6),
        ("ipd/drive", -11),
        ("ipd/svo alg.svo_angle=1.571", -11),  # at its default of π/4, one agent is exploited
        ("coin_2/mate", 20),
        ("coin_2/lase", 10),
    ],
)
def test_methods_on_the_shared_learner_find_cooperation(tmp_path, preset, threshold):
    short = "run.seeds=3", "run.first_seed=1000", "run.eval_steps=500000"
    assert final_returns(tmp_path, *preset.split(), *short).median() > threshold


@pytest.mark.parametrize(("game", "most"), [("ipd", -19), ("er_3_2", 0), ("coin_2", 5)])
def test_the_shared_learner_alone_stays_selfish(tmp_path, game, most):
    returns = final_returns(tmp_path, f"{game}/no_incentives", "run.seeds=3", "run.first_seed=1000")
    assert returns.median() < most


def test_ppo_balances_two_cartpoles(tmp_path):
    run = lio.train(ROOT / "experiments" / "cartpoles.yaml", out=tmp_path)
    last = run.metrics.groupby("seed").tail(1)
    assert (last[["return_0", "return_1"]].min(axis=1) >= 475).sum() >= 4
