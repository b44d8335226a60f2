"""What lio 0.1.0 offered and wrote keeps working. The expected values were made by that release."""

import importlib
import shutil

import numpy as np
import pandas as pd
import pytest
import tensorflow as tf

import lio
from lio.cli import main
from lio.sweep.plan import Plan
from tests.helpers import ROOT

RELEASED = ROOT / "tests" / "data" / "released"
pytestmark = pytest.mark.filterwarnings("ignore:.*lio 0.1.0")


@pytest.fixture
def run(tmp_path):
    return shutil.copytree(RELEASED / "run", tmp_path / "run")


def assert_same_table(actual, expected):
    actual, expected = (
        pd.read_csv(actual),
        pd.read_csv(expected).drop(columns="seconds", errors="ignore"),
    )
    pd.testing.assert_frame_equal(actual[expected.columns], expected, rtol=1e-3, atol=1e-5)


def test_every_module_function_and_class_imports():
    lines = [line.split() for line in (RELEASED / "names.txt").read_text().splitlines()]
    missing = [
        f"{module}:{name}"
        for module, *names in lines
        for name in set(names) - set(dir(importlib.import_module(module)))
    ]
    assert missing == []


def test_an_outcome_takes_its_old_field():
    outcome = lio.env.Outcome(1, 2, occasions={"near": 3})
    assert outcome.conditions == outcome.occasions == {"near": 3}
    assert outcome._replace(occasions={}).conditions == {}


def test_a_grid_game_on_the_old_base():
    from lio.env.grid.game import GridGame
    from lio.env.settings import GridSettings

    class Plenty(GridGame):
        def spawn(self, state, noise):
            return state._replace(apples=state.apples | self.vacant_orchard(state))

    game = Plenty(GridSettings(map=["PB", "PB"]), spawn_noise=0)
    state = game.example_state()
    _, outcome = game.step(state, tf.constant([[1, 4]]), None, tf.fill([1, 4], 0.5))
    np.testing.assert_array_equal(outcome.reward, [[1, 0]])


def test_its_run_loads_and_evaluates_as_it_did(run, tmp_path):
    assert main(["evaluate", str(run), "--out", str(tmp_path / "again.csv")]) == 0
    assert_same_table(tmp_path / "again.csv", run / "evaluation.csv")
    with np.load(run / "checkpoints" / "000000010.npz") as saved:
        kernel = lio.load(run, 1).policy_model(2).get_weights()[0]
        np.testing.assert_array_equal(kernel, saved["method/policy/0"][1, 2])


def test_its_run_resumes_into_the_same_curve(run):
    with pytest.warns(UserWarning, match="lio 0.1.0"):
        lio.train(None, ["run.iterations=20"], out=run, resume=True)
    assert_same_table(run / "metrics.csv", RELEASED / "metrics_of_20_iterations.csv")


def test_its_sweeps_keep_the_names_of_their_jobs():
    plan = Plan({"base": "er_2_1"}, {}, [{"alg.lr_actor": 1e-4}, {"alg.lr_actor": 1e-3}])
    assert [job.name for job in plan.jobs(512)] == ["3e692de1de"]
