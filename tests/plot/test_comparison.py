import io

import numpy as np
import pandas as pd
import pytest

import lio
from lio.analysis.experiments import pooled
from lio.analysis.games import game_names
from lio.cli import main
from lio.plot.paper.sheet import COMMITTED
from lio.plot.style import LOOKS, distinct_looks
from tests.plot.test_figures import write_run


@pytest.fixture
def compare(tmp_path, capsys):
    first = write_run(tmp_path / "first", [1, 2, 3, 4, 5, 6, 9, 90])
    second = write_run(tmp_path / "=5% & a_b", [9, 9, np.nan, 6], alg={"gamma": 0})

    def compare(kind):
        assert main(["compare", str(first), str(second), "--format", kind]) == 0
        return capsys.readouterr().out

    return compare


def test_the_table_as_worked_by_hand(compare):
    first, second = pd.read_csv(io.StringIO(compare("csv"))).to_dict("records")
    assert [first[key] for key in ("mean", "iqm", "worst", "success")] == [15, 4.5, 1, 0.25]
    assert [second[key] for key in ("seeds", "non_finite", "mean", "success")] == [4, 1, 8, 0.5]
    assert first["low"] < 15 < first["high"] and first["metric"] == "collective_return"
    assert (second["difference"], second["values"]) == (-7, "9 9 6")
    assert np.isnan([second[key] for key in ("low", "high", "difference_low", "beats_low")]).all()
    # Each 9 beats six seeds and ties one, the 6 beats five and ties one, and NaN beats none.
    assert second["beats"] == pytest.approx((6.5 + 6.5 + 5.5) / 32, abs=1e-6)
    assert (first["area"], first["reached"], first["steps"]) == (7.5, 0.25, np.inf)
    assert (second["reached"], second["steps"]) == (0.5, np.inf)
    assert second["run"] == "'=5% & a_b"


def test_text_and_latex(compare):
    for fact in ["collective_return", "4 (1 non-finite)", "seeds: 9 9 6", "never"]:
        assert fact in compare("text")
    assert r"=5\% \& a\_b & 4" in compare("latex")


@pytest.mark.parametrize(
    ("other", "warning"),
    [("er_2_1/pg", ""), ("er_3_2/pg", "warning: pg is of another game than the first run\n")],
)
def test_runs_of_different_games_draw_a_warning(other, warning, capsys):
    runs = [str(COMMITTED / "paper" / name) for name in ("er_2_1/lio", other)]
    assert main(["compare", *runs]) == 0
    assert capsys.readouterr().err == warning


def test_a_method_keeps_its_colour_and_no_two_curves_share_one():
    colours = [look.colour for look in distinct_looks([None, "pg", "lio", "lio"])]
    assert colours[1:3] == [LOOKS["ac"].colour, LOOKS["lio"].colour]
    assert len(set(colours)) == 4
    assert len(set(LOOKS.values())) == len(LOOKS.keys() - {"ac", "ac_d", "ac_c"})  # like pg


def test_methods_by_games(tmp_path, capsys):
    """Scores are 2/9 and 8/9 in the room, and 0.5 and 0.5 in the dilemma."""
    finals = {
        ("escape_room", "lio"): [0, 1, 2, 3, 4],
        ("escape_room", "mate"): [6, 7, 8, 9, 10],
        ("matrix", "lio"): [-20, -10] * 3,
        ("matrix", "mate"): [-15] * 5,
    }
    runs = [
        write_run(tmp_path / game / name, x, alg={"name": name}, env={"name": game})
        for (game, name), x in finals.items()
    ]
    with pytest.warns(UserWarning, match="no score of 'incentives_given'"):
        table = lio.compare(runs, ["collective_return", "incentives_given"], threshold=7.5)
    assert list(table["metric"]) == ["collective_return"] * 4 + ["incentives_given"] * 4
    assert list(table["method"][:4]) == ["LIO", "MATE"] * 2
    np.testing.assert_allclose(table["score"][:4], [13 / 36, 25 / 36] * 2)
    rescaled = lio.compare(runs, references={"er_2_1": (-10, 10)})
    np.testing.assert_allclose(rescaled["score"], [0.55, 0.7] * 2)
    np.testing.assert_allclose(table["beats"][:4], [np.nan, 1, np.nan, 0.5])
    assert table["beats_overall"][1] == 0.75
    assert list(table["steps"][:2]) == [np.inf, 200]
    assert table["threshold"][4:].isna().all()

    metrics = ["--metric", "collective_return", "--metric", "incentives_given"]
    assert main(["compare", *map(str, runs), *metrics]) == 0
    _, games, names, first, second = capsys.readouterr().out.splitlines()
    assert games.count("Escape Room (2,1)") == 2 and names.count("incentives_given") == 3
    assert first.split()[:2] == ["LIO", "2.00"] and second.split()[:2] == ["MATE", "8.0"]


def test_rows_follow_the_folders_and_every_game_has_the_same_first_method(tmp_path):
    algs = {
        "mine": {"factory": "mine:Mine"},
        "lio": {"name": "lio"},
        "slow": {"name": "lio", "gamma": 0},
    }
    names = ["matrix/mine", "matrix/lio", "two_step/slow", "two_step/mine"]
    runs = [
        write_run(
            tmp_path / name, [k], alg=algs[name.split("/")[1]], env={"name": name.split("/")[0]}
        )
        for k, name in enumerate(names)
    ]
    table = lio.compare(runs)
    assert list(table["method"]) == ["mine", "LIO", "slow", "mine"]
    np.testing.assert_array_equal(table["difference"], [np.nan, 1, -1, np.nan])


def test_a_setting_that_is_newer_than_a_run_makes_no_other_game(tmp_path):
    envs = [
        {},
        {"n_agents": 2, "success_above": 1},
        {"n_agents": 3, "min_at_lever": 2},
        {"n_agents": 7},
    ]
    runs = [
        write_run(tmp_path / str(k), [1], env={"name": "escape_room"} | env)
        for k, env in enumerate(envs)
    ]
    assert game_names(pooled(runs)) == ["er_2_1", "er_2_1", "er_3_2", "escape_room #1"]


def test_a_run_that_lacks_the_metric_is_named(tmp_path):
    runs = [write_run(tmp_path / name, [1], alg={"gamma": k}) for k, name in enumerate("ab")]
    pd.read_csv(runs[0] / "metrics.csv").assign(luck=1).to_csv(runs[0] / "metrics.csv", index=False)
    with pytest.warns(UserWarning, match="no row of 'luck' for b"):
        assert list(lio.compare(runs, "luck")["run"]) == ["a"]
