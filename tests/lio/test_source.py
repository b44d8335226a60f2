"""A run knows the code that made it."""

import importlib
import io
import shutil
import sys
import types
import zipfile

import gymnasium
import pandas as pd
import pytest

import lio
from lio.analysis.experiments import pooled
from lio.config.resolve import resolve
from lio.runs import sources
from lio.runs.archive import source_archive
from tests.helpers import ROOT, run_python, start_python

TINY = {"run.seeds": 1, "run.iterations": 1, "run.compile": False, "run.final_eval_episodes": 10}
GAME = """
from pathlib import Path
from lio.env.matrix.repeated import MatrixGame
from lio.env.matrix.settings import MatrixGameSettings

def game(folder=Path(__file__).parent):
    from prizes.rates import FACTOR
    prize = FACTOR * int((folder / "prize.txt").read_text())
    return MatrixGame(MatrixGameSettings(payoffs=[[[prize, 0]]], max_steps=1))

def by_relative_path():
    return game(Path())
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A game whose return is 6: a helper's 2, times a data file's 3."""
    (tmp_path / "prizes").mkdir()
    files = {"fair.py": GAME, "prize.txt": "3", "prizes/rates.py": "from .base import FACTOR"}
    files |= {"prizes/base.py": "FACTOR = 2", "unused.py": "", ".env": "", "other.txt": ""}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield tmp_path
    for name in [name for name in sys.modules if name.startswith(("fair", "prizes", "unused"))]:
        del sys.modules[name]


def test_the_archive_holds_the_helpers_and_the_data_and_nothing_else(project):
    config = resolve("outside/pg", ["env.factory=fair:game"])  # the helpers are not yet loaded
    importlib.import_module("unused")  # as the user's script might
    names = zipfile.ZipFile(io.BytesIO(source_archive([config], 10))).namelist()
    own = {name for name in names if not name.startswith("lio/")}
    assert own == {"fair.py", "prize.txt", "prizes/rates.py", "prizes/base.py"}
    assert {"lio/alg/lio.py", "lio/plot/style.py", "lio/presets/ipd.yaml"} < set(names)
    with pytest.warns(match="leaves out large data, such as prize.txt"):
        source_archive([config], 0)


def test_a_game_that_gymnasium_makes_is_followed_through_its_id_and_entry_point(project):
    (project / "fair_ids.py").write_text(
        "import gymnasium\ngymnasium.register('Fair-v0', 'prizes.rates:Game')"
    )
    (project / "prizes" / "rates.py").write_text(
        "from .base import FACTOR\nfrom gymnasium.envs.classic_control import CartPoleEnv as Game"
    )
    config = resolve("outside", ["env.factory=gymnasium:make", "env.kwargs.id=fair_ids:Fair-v0"])
    gymnasium.make(**config.env.kwargs)
    own = {name for name in sources.files_of([config]) if not name.startswith("lio/")}
    assert own == {"fair_ids.py", "prizes/rates.py", "prizes/base.py"}


def test_a_pattern_names_its_data_and_a_scripts_own_output_is_none(project):
    script = "\ndef level(k): open(f'level_{k}.map')\nif __name__ == '__main__': open('other.txt')"
    (project / "fair.py").write_text(GAME + script)
    (project / "level_1.map").write_text("@")
    named = sources.files_of([resolve("outside/pg", ["env.factory=fair:game"])])
    assert "level_1.map" in named and "other.txt" not in named


def test_a_run_rests_on_its_own_method_learner_and_game():
    named = sources.files_of([resolve("coin_2/mate", ["alg.learner=monte_carlo"])])
    used = {"alg/baselines/mate.py", "alg/learners/monte_carlo.py", "env/grid/coin.py"}
    others = {"alg/lio_wages.py", "alg/learners/shared/learner.py", "env/rooms/escape.py"}
    assert {name.removeprefix("lio/") for name in named} & (used | others) == used


@pytest.mark.slow
def test_an_edit_to_a_helper_is_named_and_the_runs_own_code_still_evaluates(project):
    run = lio.train("outside/pg", TINY | {"env.factory": "fair:by_relative_path"}, out="run")
    (project / "prize.txt").write_text("7")
    (project / "prizes" / "base.py").write_text("FACTOR = 50")
    (project / "unused.py").write_text("changed = True")
    with pytest.warns(match=r"before these changed: prize\.txt, prizes/base\.py;"):
        lio.load(run)
    with pytest.raises(lio.InputError, match=r"source has changed \(prize\.txt, prizes/base\.py\)"):
        lio.train(None, ["run.iterations=2"], out=run.path, resume=True)

    lio.train(None, ["run.iterations=2"], out=run.path, resume=True, force=True)
    result = run_python("-m", "lio", "evaluate", "run", "--own-code", "--iteration", "1")
    assert result.returncode == 0, result.stderr
    assert pd.read_csv("run/evaluation.csv")["collective_return"].tolist() == [6]


EDITING = """
import pathlib, sys, lio
settings = ["run.seeds=1", "run.compile=false", "run.final_eval_episodes=1"]
for iterations, name in enumerate(sys.argv[1:], start=1):
    with pathlib.Path(name).open("a") as file:
        file.write("# edited\\n")
    try:
        lio.train("ipd", [*settings, f"run.iterations={iterations}"], out="run", resume=True)
    except lio.InputError as error:
        print("refused:", error)
"""


@pytest.mark.slow
def test_only_an_edit_to_code_that_the_run_uses_blocks_resuming(tmp_path):
    copy = shutil.copytree(ROOT / "lio", tmp_path / "lio")
    (tmp_path / "script.py").write_text(EDITING)
    unrelated = [
        "lio/alg/.#lio.py",
        "lio/alg/baselines/mate.py",
        "lio/env/grid/coin.py",
        "script.py",
    ]
    edits = [*unrelated, "lio/alg/meta/cost.py"]
    result = run_python("script.py", *edits, cwd=tmp_path, env={"PYTHONPATH": str(copy.parent)})
    (refusal,) = [line for line in result.stdout.splitlines() if line.startswith("refused")]
    assert "the source has changed (alg/meta/cost.py)" in refusal


def test_two_classes_from_a_notebook_stay_apart_and_load(tmp_path, monkeypatch):
    notebook = types.ModuleType("__main__")
    monkeypatch.setitem(sys.modules, "__main__", notebook)

    def defined(factor):
        cell = f"""
import lio
FACTOR = {factor}
class Mine(lio.alg.LIO):
    def give(self, *arguments):
        return FACTOR * super().give(*arguments)
"""
        exec(cell, vars(notebook))
        return vars(notebook).pop("Mine")

    runs = [
        lio.train(
            "ipd", TINY | {"run.first_seed": seed}, method=defined(factor), out=tmp_path / str(seed)
        )
        for seed, factor in enumerate([1, 0, 1])
    ]
    assert [len(experiment.runs) for experiment in pooled(runs)] == [2, 1]
    with pytest.raises(lio.InputError, match=r"lio\.load\(run, method=Mine\)"):
        lio.load(runs[1])
    seen = [[0, 0, 0, 0, 1]] * 2
    assert not lio.load(runs[1], method=defined(0)).compute_incentives(seen, [0, 0]).any()
    with pytest.warns(match="before these changed: Mine"):
        lio.load(runs[1], method=defined(1))


@pytest.mark.slow
def test_an_edit_does_not_reach_the_jobs_of_a_sweep_that_has_started(project):
    settings = [f"{key}={value}" for key, value in TINY.items()]
    command = ["-m", "lio", "sweep", "--config", "outside/pg", "--out", "sweep", "--job", "1/1"]
    command += ["env.factory=fair:game", *settings, "--vary", "alg.lr_actor=[0]"]
    with start_python(*command, cwd=project) as driver:
        assert "1 combinations" in driver.stdout.readline()
        (project / "prizes" / "base.py").write_text("FACTOR = 50")
        (project / "prize.txt").write_text("7")
        assert driver.wait() == 0, driver.stderr.read()
    (result,) = project.glob("sweep/metrics/*.csv")
    assert pd.read_csv(result)["collective_return"].tolist() == [6, 6]


@pytest.mark.parametrize("factory", ["fair:game", "fair:by_relative_path"])
def test_an_edit_to_a_games_data_blocks_resuming_and_pooling(project, factory):
    def train(out, seed, **options):
        settings = TINY | {"env.factory": factory, "run.first_seed": seed}
        return lio.train("outside/pg", settings, out=out, **options)

    runs = [train("a", 0), train("b", 1)]
    (project / "other.txt").write_text("never read")
    train("a", 0, resume=True)
    (project / "prize.txt").write_text("4")
    with pytest.raises(lio.InputError, match=r"has changed \(prize\.txt\)"):
        train("a", 0, resume=True)
    assert [len(each.runs) for each in pooled([*runs, train("c", 2)])] == [2, 1]
