import numpy as np
import pytest

import lio
from tests.helpers import ROOT


def final_returns(folder, preset, *settings):
    metrics = lio.train(preset, settings, out=folder).metrics
    return metrics.groupby("seed")["collective_return"].tail(1).fillna(-np.inf)


@pytest.mark.slow
def test_prisoners_learn_to_cooperate_only_when_they_may_give(tmp_path):
    short = ["run.seeds=10", "run.iterations=6000"]
    returns = final_returns(tmp_path / "lio", "ipd", *short)  # mutual defection gives −20
    assert returns.mean() > -15
    assert returns.max() > -10.1
    assert final_returns(tmp_path / "none", "ipd", *short, "alg.givers=[]").max() < -19


@pytest.mark.slow
@pytest.mark.parametrize(("preset", "median"), [("er_2_1", 8.3), ("er_3_2", 7.7)])
def test_escape_room_at_full_length(tmp_path, preset, median):
    assert final_returns(tmp_path, preset).median() >= median


@pytest.mark.slow
def test_nobody_escapes_without_giving(tmp_path):
    assert final_returns(tmp_path, "er_2_1", "alg.givers=[]", "run.seeds=10").median() < 2


@pytest.mark.slow
def test_prisoners_dilemma_at_full_length(tmp_path):
    """docs/results.md reports 14 of 20. Another processor rounds otherwise, and may move a few."""
    assert 11 <= (final_returns(tmp_path, "ipd") > -11).sum() <= 17


@pytest.mark.slow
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


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "iterations", "seeds", "threshold"),
    [("er_5_3", 1500, 8, 16.15), ("cleanup_7x7", 300, 4, 30)],
)
def test_lio_plus_works_early_on_every_seed(tmp_path, game, iterations, seeds, threshold):
    short = f"run.iterations={iterations}", f"run.seeds={seeds}", "run.first_seed=1000"
    assert final_returns(tmp_path, f"{game}/lio_plus", *short).min() > threshold


@pytest.mark.slow
def test_ppo_balances_two_cartpoles(tmp_path):
    config = ROOT / "benchmarks" / "cartpoles.yaml"
    metrics = lio.train(config, out=tmp_path).metrics.query("env_steps <= 200_000")
    solved = metrics[metrics[["return_0", "return_1"]].min(axis=1) >= 475]
    assert solved["seed"].nunique() >= 4
