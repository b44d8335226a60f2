import json

import numpy as np
import pandas as pd
import pytest
import yaml
from scipy import stats

from lio.errors import RunError
from lio.plot import curves
from lio.plot.crossplay import mean_and_interval
from lio.plot.roles import roles
from lio.plot.statistics import interval


def write_run(folder, finals, planned=20, alg=None):
    """A run folder whose seeds score 0 at iteration 10 and `finals` at 20."""
    folder.mkdir(parents=True)
    game = {"optimum": 9, "success_above": 8.55}
    (folder / "run.json").write_text(json.dumps({"format": 1, "game": game}))
    config = {"run": {"iterations": planned}, "env": {}, "alg": alg or {}}
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    lines = ["seed,iteration,episodes,collective_return,incentives_given,diverged_at"]
    lines += [f"{seed},10,20,0,1,0" for seed in range(len(finals))]
    lines += [f"{seed},20,40,{x},1,{15 * np.isnan(x)}" for seed, x in enumerate(finals)]
    (folder / "metrics.csv").write_text("\n".join(lines) + "\n")
    return folder


def test_the_interval_agrees_with_scipy():
    values = np.random.default_rng(1).exponential(size=(3, 20))
    rng = np.random.default_rng(2)
    expected = stats.bootstrap([values], np.mean, axis=1, method="percentile", rng=rng)
    np.testing.assert_allclose(interval(values), expected.confidence_interval, atol=0.04)


def test_the_summary_counts_every_seed(tmp_path, capsys):
    curves([write_run(tmp_path / "run", [9, 8, np.nan, 1], planned=30)])
    printed = capsys.readouterr().out
    for fact in ["4 seeds at iteration 20 (unfinished)", "mean 6.00", "median 8.00"]:
        assert fact in printed
    for fact in ["worst 1.00 (seed 3)", "1 of 4 succeed", "seed 2 at iteration 15"]:
        assert fact in printed


def test_names_stay_text(tmp_path, capsys):
    folder = write_run(tmp_path / "_$\\nosuch{$ [red]\x1b[2J", [1, 2])
    figure = curves([folder], out=tmp_path / "figure.svg").read_text()
    assert "_$\\nosuch{$ [red]\\x1b[2J (2 seeds)" in figure
    assert "\x1b" not in capsys.readouterr().out


def test_mistakes_are_named(tmp_path):
    folder = write_run(tmp_path / "run", [1, 2])
    with pytest.raises(RunError, match="no column 'retrun'"):
        curves([folder], ["retrun"])
    with pytest.raises(RunError, match="must end in"):
        curves([folder], out=folder / "metrics.csv")
    (folder / "run.json").write_text('{"format": 2}')
    with pytest.raises(RunError, match="upgrade lio"):
        curves([folder])


def test_roles():
    columns = ["apples_0", "apples_1", "waste_cleared_0", "waste_cleared_1"]
    table = pd.DataFrame([[0, 39, 38, 0], [20, 2, 1, 9], [0.2, 0.4, 0.5, 0]], columns=columns)
    assert roles(table) == {"cleaners": ["0", "1", "none"], "harvesters": ["1", "0", "none"]}


@pytest.mark.parametrize("cross", [False, True])
def test_crossplay_intervals_cover_the_truth_about_as_often_as_they_say(cross):
    qualities = np.random.default_rng(0).normal(size=(200, 20))
    bounds = [mean_and_interval(q[:, None] + q, cross)[1:] for q in qualities]
    assert 0.88 < np.mean([low < 0 < high for low, high in bounds]) < 0.99
