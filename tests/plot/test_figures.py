import json

import numpy as np
import pandas as pd
import pytest
import yaml
from matplotlib.figure import Figure
from matplotlib.text import Text
from scipy import stats

from lio.analysis.crossplay import mean_and_interval
from lio.analysis.roles import roles
from lio.analysis.statistics import band
from lio.cli import main
from lio.errors import InputError, RunError
from lio.plot import curves, figure
from lio.plot.drawing import cut_off_below


def write_run(folder, finals, planned=20, alg=None, env=None):
    """A run folder whose seeds score 0 at iteration 10 and `finals` at 20."""
    folder.mkdir(parents=True)
    game = {"optimum": 9, "success_above": 8.55}
    (folder / "run.json").write_text(json.dumps({"format": 1, "game": game}))
    config = {"run": {"iterations": planned}, "env": env or {}, "alg": alg or {}}
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    lines = ["seed,iteration,episodes,env_steps,collective_return,incentives_given,diverged_at"]
    lines += [f"{seed},10,20,100,0,1,0" for seed in range(len(finals))]
    lines += [f"{seed},20,40,200,{x},1,{15 * np.isnan(x)}" for seed, x in enumerate(finals)]
    (folder / "metrics.csv").write_text("\n".join(lines) + "\n")
    return folder


def test_the_interval_agrees_with_scipy():
    values = np.random.default_rng(1).exponential(size=(3, 20))
    values[1, :4] = np.nan
    expected = stats.ttest_1samp(values, 0, axis=1, nan_policy="omit").confidence_interval()
    np.testing.assert_allclose(band(values), expected)


def test_the_summary_counts_every_seed(tmp_path, capsys):
    curves([write_run(tmp_path / "run", [9, 8, np.nan, 1], planned=30)])
    printed = capsys.readouterr().out
    for fact in ["4 seeds at iteration 20 (unfinished)", "mean 6.00", "median 8.00"]:
        assert fact in printed
    for fact in ["worst 1.00 (seed 3)", "1 of 4 succeed", "seed 2 at iteration 15"]:
        assert fact in printed


def test_names_stay_text(tmp_path, capsys):
    folder = write_run(tmp_path / "_$\\nosuch{$ [red]\x1b[2J", [1, 2])
    drawn = curves([folder], out=tmp_path / "figure.svg").read_text()
    assert "_$\\nosuch{$ [red]\\x1b[2J (2 seeds)" in drawn
    assert "\x1b" not in capsys.readouterr().out


def test_mistakes_are_named(tmp_path):
    folder = write_run(tmp_path / "run", [1, 2])
    with pytest.raises(RunError, match="no column 'retrun'"):
        curves([folder], ["retrun"])
    with pytest.raises(RunError, match="must end in"):
        curves([folder], out=folder / "metrics.csv")
    (folder / "run.json").write_text('{"format": 4}')
    with pytest.raises(RunError, match="upgrade lio"):
        curves([folder])


@pytest.fixture
def two_runs(tmp_path):
    many = write_run(tmp_path / "many", [2, 4, 6, 8, 10], alg={"name": "lio"})
    return [many, write_run(tmp_path / "few", [1, 3], alg={"name": "mate"})]


def legend_of(drawn):
    (legend,) = drawn.legends
    return [text.get_text() for text in legend.get_texts()]


def test_the_defaults_fit_a_paper(two_runs, tmp_path):
    drawn = figure(two_runs, "collective_return")
    assert legend_of(drawn) == ["LIO (5 seeds)", "MATE (2 seeds)", "optimum"]
    assert (drawn.get_figwidth(), figure(two_runs).get_figwidth()) == (3.25, 6.75)
    assert len(drawn.axes[0].collections) == 1  # a band for five seeds, and none for two
    drawn.savefig(tmp_path / "own.pdf")
    fonts = (tmp_path / "own.pdf").read_bytes()
    assert b"/FontFile2" in fonts and b"/Type3" not in fonts
    assert min(text.get_size() for text in drawn.findobj(Text) if text.get_text()) >= 7
    assert drawn._repr_png_().startswith(b"\x89PNG")


def test_every_option_shows(two_runs):
    options = {"labels": ["a", "$b$"], "colours": ["red", "teal"], "order": ["few"], "size": "5x2"}
    drawn = figure(two_runs, ["collective_return"], x="steps", smooth=3, title="T", **options)
    assert legend_of(drawn)[:2] == ["$b$", "a"]
    assert (drawn.get_suptitle(), *drawn.get_size_inches()) == ("T", 5, 2)
    (line,) = [line for line in drawn.axes[0].lines if line.get_label() == "a"]
    assert line.get_color() == "red"
    assert line.get_xydata().tolist() == [[100, 3], [200, 3]]  # the means are 0 and 6


def test_it_draws_on_given_axes(two_runs):
    mine = Figure()
    left, right = mine.subplots(1, 2)
    assert figure(two_runs, axes=right) is mine
    assert not left.lines and right.get_ylabel() == "collective return" and right.get_legend()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"labels": ["one"]}, "1 labels for 2 curves"),
        ({"labels": {"many": "a", "few": "b"}}, "not dicts"),
        ({"colours": ["red", "blu"]}, "'blu' is no colour"),
        ({"order": ["fwe"]}, "no curve 'fwe'"),
        ({"size": "5"}, "a size is column, page"),
        ({"size": (5, 1e9)}, "a size is column, page"),
        ({"x": "hours"}, "cannot show 'hours'"),
        ({"smooth": 0.9}, "whole number"),
        ({"font": "No Such Font"}, "no font file or installed font"),
    ],
)
def test_a_wrong_option_is_named(two_runs, options, message):
    with pytest.raises(InputError, match=message):
        figure(two_runs, **options)


def test_a_name_that_the_font_lacks_draws_one_warning_with_the_remedy(tmp_path, capsys):
    run = str(write_run(tmp_path / "実験", [1, 2]))
    assert main(["plot", run]) == 0
    (warning,) = capsys.readouterr().err.splitlines()
    assert "--font" in warning
    # Matplotlib ships STIX, which has this Japanese letter; its default font does not.
    assert main(["plot", run, "--label", "の", "--font", "STIXGeneral"]) == 0
    assert capsys.readouterr().err == ""


def test_roles():
    columns = ["apples_0", "apples_1", "waste_cleared_0", "waste_cleared_1"]
    table = pd.DataFrame([[0, 39, 38, 0], [20, 2, 1, 9], [0.2, 0.4, 0.5, 0]], columns=columns)
    assert roles(table) == {"cleaners": ["0", "1", "none"], "harvesters": ["1", "0", "none"]}


@pytest.mark.parametrize("members", [5, 20])
@pytest.mark.parametrize("cross", [False, True])
def test_crossplay_intervals_cover_the_truth_about_as_often_as_they_say(cross, members):
    qualities = np.random.default_rng(0).normal(size=(1000, members))
    bounds = [mean_and_interval(q[:, None] + q, cross)[1:] for q in qualities]
    assert 0.93 < np.mean([low < 0 < high for low, high in bounds]) < 0.99


@pytest.mark.parametrize(
    ("entropies", "final", "finding"),
    [
        ([0.69, 0.69, 0.685], 1, "stayed as random as they began"),
        ([0.69, 0.001, 0.001], 1, "collapsed onto single actions by iteration 10"),
        ([0.69, 0.001, 0.001], 9, None),
        ([0.69, 0.4, 0.001], 1, None),
    ],
)
def test_the_summary_says_why_a_run_is_stuck(tmp_path, capsys, entropies, final, finding):
    folder = write_run(tmp_path / "run", [final], planned=200)
    rows = {"iteration": [0, 10, 200], "collective_return": final, "policy_entropy_0": entropies}
    table = pd.DataFrame(rows).assign(seed=0, episodes=1, env_steps=1, diverged_at=0)
    table.to_csv(folder / "metrics.csv", index=False)
    curves([folder], ["collective_return"])
    printed = capsys.readouterr().out
    assert finding in printed if finding else "the policies" not in printed


@pytest.mark.parametrize(("floor", "shown"), [(-9, (-5, 5)), (0, (0, 5)), (9, (-5, 5))])
def test_a_floor_neither_widens_a_panel_nor_turns_it_over(floor, shown):
    axes = Figure().add_subplot(ylim=(-5, 5))
    cut_off_below(axes, floor)
    assert axes.get_ylim() == shown


def test_what_is_cut_off_adds_nothing_to_the_margin_above():
    axes = Figure().add_subplot(ymargin=0.1)
    axes.plot([-1000, 10])
    cut_off_below(axes, 0)
    assert axes.get_ylim() == pytest.approx((0, 11))
