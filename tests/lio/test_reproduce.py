import json
import re
import shutil
from pathlib import Path

import pandas as pd
import pytest

from lio.cli import main
from lio.config import study_file
from lio.config.resolve import resolve
from lio.errors import RunError
from lio.plot.paper.sheet import Sheet
from lio.runs.published import COMMITTED, FIGURES, runs_in
from lio.studies import paper, publish
from lio.studies.cells import cell, cells
from tests.helpers import ROOT, run_python
from tests.lio.test_processes import WITHOUT_TENSORFLOW
from tests.plot.test_figures import legend_of, write_run


@pytest.mark.slow
def test_the_committed_results_redraw_without_tensorflow(tmp_path):
    names = [*paper.FIGURES, "ssd_cleanup"]
    command = f"reproduce {' '.join(names)} --plot-only --out ."
    result = run_python("-c", WITHOUT_TENSORFLOW, command, cwd=tmp_path)
    assert (result.returncode, result.stderr) == (0, "")
    for kind in ("png", "pdf"):
        assert {path.stem for path in tmp_path.glob(f"*.{kind}")} == set(names)
    assert (tmp_path / "table.txt").read_text() == (FIGURES / "table.txt").read_text()
    assert sum(path.stat().st_size for path in COMMITTED.rglob("*.csv")) < 10e6


@pytest.mark.slow
def test_the_benchmarks_committed_table_follows_from_its_committed_runs(tmp_path):
    assert main(["reproduce", "field", "--plot-only", "--out", str(tmp_path)]) == 0
    drawn, committed = (folder / "field.txt" for folder in (tmp_path, FIGURES))
    assert drawn.read_text(encoding="utf-8") == committed.read_text(encoding="utf-8")


def test_a_figures_script_runs_by_itself(tmp_path):
    assert run_python(ROOT / "plot" / "paper" / "exact.py", cwd=tmp_path).returncode == 0
    assert (tmp_path / "results" / "figures" / "exact.pdf").exists()


def configs_of(figures, quick=False, added=()):
    return {job.name: job.config for job in paper.jobs(paper.figures(figures), added, quick)}


def test_an_added_method_plays_each_game_of_the_figure_and_is_drawn(tmp_path):
    assert set(configs_of(["other_rooms"], added=["svo"])) == {"er_5_3/svo", "er_asymmetric/svo"}
    assert len(configs_of(["field"], added=["lio_plus"])) == 7
    write_run(tmp_path / "runs" / "er_5_3" / "svo", [1], alg={"name": "svo"})
    sheet = Sheet(runs_in(COMMITTED) | runs_in(tmp_path / "runs"), tmp_path)
    with sheet.figure("one", 1, 1) as grid:
        sheet.returns(grid[0, 0], "", ["er_5_3/lio"])
    assert legend_of(grid[0, 0].figure) == ["LIO", "SVO", "optimum"]


def test_the_committed_results_are_never_written(capsys):
    assert main(["reproduce", "--out", str(COMMITTED / "paper")]) == 2
    assert "committed results" in capsys.readouterr().err


@pytest.mark.slow
def test_runs_are_reused_unless_other_source_made_them(tmp_path, capsys):
    def reproduce():
        assert main(["reproduce", "exact", "--quick", "--out", str(tmp_path)]) == 0
        return capsys.readouterr().out

    assert "0 of 1 runs are done" in reproduce()
    assert "1 of 1 runs are done" in reproduce()
    assert "(quick)" in (tmp_path / "table.txt").read_text()
    path = tmp_path / "quick_runs" / "ipd" / "exact_lio" / "run.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"source": {"env/game.py": "0"}}))
    assert "0 of 1 runs are done" in reproduce()
    assert (tmp_path / "set_aside" / "ipd" / "exact_lio-1" / "metrics.csv").exists()


def test_every_method_of_the_benchmark_gets_the_same_steps_and_seeds():
    sizes = {}
    for run, config in (configs := configs_of(["field"])).items():
        episodes = config.alg.rollouts * config.alg.episodes(config.env.max_steps)
        steps = config.run.iterations * episodes * config.env.max_steps
        assert 0.995 * config.run.steps <= steps <= config.run.steps
        size = config.run.steps, config.run.first_seed, config.run.seeds
        assert sizes.setdefault(run.rpartition("/")[0], size) == size
    assert sizes["benchmark/coin_4"] == (1_500_000, 1000, 5)
    assert configs["rewards/decay/drive"].env.reward_drift == "decay"


def test_every_method_of_the_benchmark_plays_every_game():
    asked = study_file.from_file("benchmark")
    pairs = {f"benchmark/{game}/{method}" for game in asked.games for method in asked.methods}
    assert pairs <= set(paper.runs_of(paper.figures(["field"])))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["lio_plus", "reward_scales", "rivals", "baselines"])
def test_the_studies_beside_the_benchmarks_use_every_method_that_they_define(name):
    asked = study_file.from_file(ROOT / "experiments" / f"{name}.yaml")
    assert {cell.method for cell in cells(asked, {})} == set(asked.methods)


@pytest.mark.parametrize(
    ("commits", "reason"),
    [
        (["a" * 40 + "-dirty"], "not trained from a clean checkout"),
        ([None], "not trained from a clean checkout"),
        (["a" * 40], "not on main"),
        (["a" * 40, "b" * 40], "resumed with other code"),
    ],
)
def test_publishing_refuses_a_run_that_traces_to_no_commit(tmp_path, commits, reason):
    folder = write_run(tmp_path / "runs" / "ipd" / "pg", [1])
    record = {"format": 1, "finished": True, "starts": [{"git_commit": c} for c in commits]}
    (folder / "run.json").write_text(json.dumps(record))
    with pytest.raises(RunError, match=reason):
        publish.main("paper", tmp_path)


@pytest.mark.slow
def test_a_partial_row_of_the_benchmark_leaves_the_other_scores_alone(tmp_path):
    """In each game `lio_auto` ends at 3, and MATE at 1. SVO has played only Coin[2]."""
    for game in ["ipd_150", "coin_2"]:
        ends = {"lio_auto": 3, "mate": 1} | ({"svo": 2} if game == "coin_2" else {})
        for method, value in ends.items():
            env = cell(study_file.from_file("benchmark"), game, method, {}).config.as_dict()["env"]
            folder = tmp_path / "runs" / "benchmark" / game / method
            table = write_run(folder, [value] * 5, env=env, alg={"name": method}) / "metrics.csv"
            unpaid = {f"{name}_{k}": 0 for name in ("received", "charged") for k in (0, 1)}
            rows = pd.read_csv(table).assign(net_return_0=3, net_return_1=1, **unpaid)
            own = dict.fromkeys(["cooperation", "own_coin_share"], rows["collective_return"])
            rows.assign(**own).to_csv(table, index=False)
    assert main(["reproduce", "field", "ssd_cleanup", "--plot-only", "--out", str(tmp_path)]) == 0
    scores = pd.read_csv(tmp_path / "field.csv").query("game == 'coin_2'").set_index("method")
    by_hand = {"lio_auto": (3 + 5) / 2, "mate": 1, "svo": float("nan")}
    assert dict(scores["score"]) == pytest.approx(by_hand, nan_ok=True)
    assert scores["assumes"]["svo"] == "changed preferences"
    drawn = {path.stem for path in tmp_path.glob("*.pdf")}
    assert drawn == {"field", "field_curves", "ssd_cleanup"}


def test_a_method_that_only_a_later_panel_draws_keeps_its_place_in_the_legend(tmp_path):
    with Sheet({}, tmp_path).figure("two_panels", 1, 2) as grid:
        for axes, labels in zip(grid[0], ["ac", "abc"], strict=True):
            for label in labels:
                axes.plot([0, 1], label=label)
    assert legend_of(grid[0, 0].figure) == ["a", "b", "c"]


def test_every_committed_run_names_one_clean_commit():
    for path in COMMITTED.glob("paper/**/run.json"):
        (commit,) = {start["git_commit"] for start in json.loads(path.read_bytes())["starts"]}
        assert re.fullmatch("[0-9a-f]{40}", commit), path


def test_plot_only_draws_the_runs_that_its_folder_holds(tmp_path):
    shutil.copytree(COMMITTED / "paper" / "ipd" / "pg", tmp_path / "runs" / "ipd" / "pg")
    assert main(["reproduce", "--plot-only", "--out", str(tmp_path)]) == 0
    assert {path.stem for path in tmp_path.glob("*.pdf")} == set(paper.FIGURES)
    assert list(pd.read_csv(tmp_path / "table.csv")["run"]) == ["ipd/pg"]
    assert main(["reproduce", "ipd", "--plot-only", "--quick", "--out", str(tmp_path)]) == 2


def test_the_committed_results_are_not_drawn_in_place_of_quick_runs(tmp_path, capsys):
    (tmp_path / "quick_runs").mkdir()
    assert main(["reproduce", "ipd", "--plot-only", "--out", str(tmp_path)]) == 2
    assert "add --quick" in capsys.readouterr().err


def test_a_studys_committed_runs_are_found_from_a_relative_path(monkeypatch, tmp_path):
    monkeypatch.chdir(COMMITTED)
    assert Sheet(runs_in(Path()), tmp_path).find("wages/er_2_1/lio_wages").n_agents == 2


@pytest.mark.slow
@pytest.mark.parametrize("quick", [False, True])
def test_every_figures_run_is_trained_with_the_settings_by_which_it_is_later_found(quick):
    for run, config in configs_of(paper.EVERY_FIGURE, quick).items():
        assert resolve(config.with_one_length()).as_dict() == config.as_dict(), run
        assert not quick or config.run.iterations == 4 * config.run.eval_every, run
