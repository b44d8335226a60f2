import json
import re
import shutil

import pandas as pd
import pytest

from lio.cli import main
from lio.errors import RunError
from lio.paper import plan, publish
from lio.plot.paper import field_design
from lio.plot.paper.field_tables import rows_of
from lio.plot.paper.sheet import COMMITTED, Sheet
from tests.helpers import ROOT, run_python
from tests.lio.test_processes import WITHOUT_TENSORFLOW
from tests.plot.test_figures import legend_of, write_run


@pytest.mark.slow
def test_the_committed_results_redraw_without_tensorflow(tmp_path):
    names = [*plan.FIGURES, "ssd_cleanup"]
    command = f"reproduce {' '.join(names)} --plot-only --out ."
    result = run_python("-c", WITHOUT_TENSORFLOW, command, cwd=tmp_path)
    assert (result.returncode, result.stderr) == (0, "")
    for kind in ("png", "pdf"):
        assert {path.stem for path in tmp_path.glob(f"*.{kind}")} == set(names)
    assert (tmp_path / "table.txt").read_text() == (COMMITTED / "table.txt").read_text()
    assert sum(path.stat().st_size for path in COMMITTED.rglob("*.csv")) < 10e6


@pytest.mark.slow
def test_the_benchmarks_committed_table_follows_from_its_committed_runs(tmp_path):
    assert main(["reproduce", "field", "--plot-only", "--out", str(tmp_path)]) == 0
    drawn, committed = (folder / "field.txt" for folder in (tmp_path, COMMITTED))
    assert drawn.read_text(encoding="utf-8") == committed.read_text(encoding="utf-8")


def test_a_figures_script_runs_by_itself(tmp_path):
    assert run_python(ROOT / "plot" / "paper" / "exact.py", cwd=tmp_path).returncode == 0
    assert (tmp_path / "results" / "figures" / "exact.pdf").exists()


@pytest.mark.parametrize("jobs", [1, 5, 100])
def test_jobs_share_the_runs_without_gap_or_overlap(jobs):
    presets = plan.presets_of(plan.figures(["2", "other_rooms"]))
    shares = [plan.share(presets, job, jobs) for job in range(1, min(jobs, 9) + 1)]
    assert sorted(preset for share in shares for preset in share) == sorted(presets)


def test_the_committed_results_are_never_written(capsys):
    assert main(["reproduce", "--out", str(COMMITTED / "runs")]) == 2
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


def test_every_method_of_the_field_gets_the_same_steps_and_seeds():
    runs = plan.presets_of(plan.figures(["field"]))
    assert len(runs) == 12 * (5 + 6)
    for run in runs:
        config, game = plan.config_of(run, quick=False), plan.field_game(run)
        episodes = (
            config.run.iterations * config.alg.rollouts * config.alg.episodes(config.env.max_steps)
        )
        assert 0.999 * game.steps <= episodes * config.env.max_steps <= game.steps
        assert (config.run.first_seed, config.run.seeds) == (1000, game.seeds)
    assert plan.config_of("field/coin_2-times_10/mate", quick=False).alg.reward_scale == 10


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
    folder = write_run(tmp_path / "ipd" / "pg", [1])
    record = {"format": 1, "finished": True, "starts": [{"git_commit": c} for c in commits]}
    (folder / "run.json").write_text(json.dumps(record))
    with pytest.raises(RunError, match=reason):
        publish.main(tmp_path)


@pytest.mark.slow
def test_the_benchmarks_table_marks_what_is_not_selfish_and_what_was_not_run(tmp_path):
    """In each game `lio_auto` ends at 3, MATE at 1, and the others at 2."""
    for game, facts in (field_design.GAMES | field_design.OTHER_REWARDS).items():
        others = field_design.METHODS if game in field_design.GAMES else []
        for method, value in (dict.fromkeys(others, 2) | {"lio_auto": 3, "mate": 1}).items():
            table = (
                write_run(
                    tmp_path / "runs" / "field" / game / method, [value] * 5, alg={"name": method}
                )
                / "metrics.csv"
            )
            more = {facts.metric: lambda rows: rows["collective_return"]}
            pd.read_csv(table).assign(**more, net_return_0=3, net_return_1=1).to_csv(
                table, index=False
            )
    assert main(["reproduce", "field", "ssd_cleanup", "--plot-only", "--out", str(tmp_path)]) == 0
    table = pd.read_csv(tmp_path / "field.csv")
    assert set(table["equality"]) == {0.75}
    scores = table.query("game == 'coin_2'").set_index("method")["score"]
    for method, x in {"lio_auto": 3, "mate": 1, "svo": 2}.items():
        by_game = [x, (x - 0.5) / 0.5, (x - 0.25) / 0.75, x / 7.2, x / 17]
        assert scores[method] == pytest.approx(sum(by_game) / 5, rel=1e-4)
    text = (tmp_path / "field.txt").read_text(encoding="utf-8")
    assert "SVO *" in text and "MATE *" not in text and "not run" in text
    drawn = {path.stem for path in tmp_path.glob("*.pdf")}
    assert drawn == {"field", "field_curves", "field_rewards", "ssd_cleanup"}

    sheet = Sheet(tmp_path / "runs", tmp_path)
    shutil.rmtree(sheet.runs / "field" / "harvest_12" / "mate")
    rest = rows_of(sheet, field_design.GAMES).query("game == 'coin_2'").set_index("method")["score"]
    assert pd.isna(rest["mate"])
    assert rest["svo"] == pytest.approx(scores["svo"], rel=1e-4)


def test_a_method_that_only_a_later_panel_draws_keeps_its_place_in_the_legend(tmp_path):
    with Sheet(tmp_path, tmp_path).figure("two_panels", 1, 2) as grid:
        for axes, labels in zip(grid[0], ["ac", "abc"], strict=True):
            for label in labels:
                axes.plot([0, 1], label=label)
    assert legend_of(grid[0, 0].figure) == ["a", "b", "c"]


def test_every_committed_run_names_one_clean_commit():
    for path in COMMITTED.glob("runs/**/run.json"):
        (commit,) = {start["git_commit"] for start in json.loads(path.read_bytes())["starts"]}
        assert re.fullmatch("[0-9a-f]{40}", commit), path


def test_plot_only_draws_the_runs_that_its_folder_holds(tmp_path):
    shutil.copytree(COMMITTED / "runs" / "ipd" / "pg", tmp_path / "runs" / "ipd" / "pg")
    assert main(["reproduce", "--plot-only", "--out", str(tmp_path)]) == 0
    assert {path.stem for path in tmp_path.glob("*.pdf")} == set(plan.FIGURES)
    assert list(pd.read_csv(tmp_path / "table.csv")["run"]) == ["ipd/pg"]
    assert main(["reproduce", "ipd", "--plot-only", "--quick", "--out", str(tmp_path)]) == 2


def test_the_committed_results_are_not_drawn_in_place_of_quick_runs(tmp_path, capsys):
    (tmp_path / "quick_runs").mkdir()
    assert main(["reproduce", "ipd", "--plot-only", "--out", str(tmp_path)]) == 2
    assert "add --quick" in capsys.readouterr().err
