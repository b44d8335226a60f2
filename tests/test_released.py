"""What earlier releases wrote still opens. The expected values were made by those releases."""

import json
import shutil
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import lio
from lio.analysis.experiments import pooled
from lio.cli import main
from lio.inspection.pay import PayMeter
from lio.runs.checkpoints import Checkpoints
from lio.trained.saved import Saved
from tests.helpers import ROOT, assert_close

RELEASED = ROOT / "tests" / "data" / "released"
pytestmark = pytest.mark.filterwarnings("ignore:.*made by lio")


@pytest.fixture
def run(tmp_path):
    return shutil.copytree(RELEASED / "0.1.0" / "run", tmp_path / "run")


def assert_same_table(actual, expected):
    """A payoff used to be less all that was given. These givers are charged none of it.

    Equality was of the game's returns, and is now of payoffs.
    """
    actual, expected = map(pd.read_csv, (actual, expected))
    expected = expected.drop(columns=["seconds", "equality"], errors="ignore")
    for agent in range(3):
        is_new = actual[f"charged_{agent}"].notna()
        expected[f"net_return_{agent}"] += is_new * expected[f"given_{agent}"]
    pd.testing.assert_frame_equal(actual[expected.columns], expected, rtol=1e-3, atol=1e-5)


def test_its_run_loads_and_evaluates_as_it_did(run, tmp_path):
    assert main(["evaluate", str(run), "--out", str(tmp_path / "again.csv")]) == 0
    assert_same_table(tmp_path / "again.csv", run / "evaluation.csv")
    with np.load(run / "checkpoints" / "000000010.npz") as saved:
        kernel = lio.load(run, 1).policy_model(2).get_weights()[0]
        np.testing.assert_array_equal(kernel, saved["method/policy/0"][1, 2])


@pytest.mark.slow
def test_its_run_resumes_into_the_same_curve(run):
    with pytest.warns(UserWarning, match="lio 0.1.0"):
        lio.train(None, ["run.iterations=20"], out=run, resume=True)
    assert_same_table(run / "metrics.csv", RELEASED / "0.1.0" / "metrics_of_20_iterations.csv")


@pytest.mark.parametrize(
    ("preset", "label"),
    [
        ("lio_ac", "LIO"),
        ("lio_auto", "LIO-auto"),
        ("exchange_field", "reward exchange"),
        ("svo", "SVO"),
        ("mate", "MATE"),
        ("pg_d", "discrete gifts"),
        ("ia", "inequity aversion"),
        ("designer", "incentive designer"),
    ],
)
def test_runs_of_the_second_release_plot_act_and_resume_exactly(
    tmp_path, monkeypatch, preset, label
):
    # That release did not wrap SVO's angle, and on an endless circle nothing wraps.
    monkeypatch.setattr("lio.alg.baselines.svo.math", SimpleNamespace(pi=np.inf))
    run = shutil.copytree(RELEASED / "0.2.0" / preset, tmp_path / "run")
    (line,) = lio.plot.figure(run, "episode_length").axes[0].lines
    assert line.get_label().startswith(label)
    agents = lio.load(run)
    past = {"state": agents.get_initial_state(), "prev_reward": np.zeros(3)}
    assert agents.compute_single_action(np.zeros(11), **past)[0] in range(3)

    assert lio.train(None, ["run.iterations=4"], out=run, resume=True).record["label"] == label
    ours = Checkpoints(run).load(4)
    for name, expected in np.load(RELEASED / "0.2.0" / f"{preset}_after_4.npz").items():
        if "cost/own/" in name and not name.endswith("gradient_square"):
            continue  # the rest of lio_auto's ledger served its rising cost
        assert_close(ours[name.removesuffix("/gradient_square")], expected, 1e-3, name)


def test_old_rows_are_drawn_with_todays_payoff():
    (paid,), (unseen,) = (pooled([RELEASED / "0.2.0" / name]) for name in ("lio_ac", "mate"))
    row = paid.metrics.iloc[-1]
    assert row["net_return_0"] == pytest.approx(row["return_0"] + row["received_0"], rel=1e-5)
    assert unseen.metrics["net_return_0"].isna().all()
    assert (unseen.metrics["incentives_given"] == unseen.metrics["transfers"]).all()


THIRD = RELEASED / "0.3.0"
THIRD_RUNS = ["lio_auto", "drive", "lio_wages", "summed_reward", "blind"]


def assert_answers_as_it_did(agents, name):
    known = dict(np.load(THIRD / f"{name}_answers.npz"))
    asked = {key: known.pop(key) for key in ("obs", "actions", "rewards", "next_obs", "step")}
    memory = np.zeros((12, len(agents.get_initial_state())))
    answers = agents.compute_actions(asked["obs"][:, 0], 0, full_fetch=True, state=memory)[2]
    answers["incentives"] = agents.compute_incentives(**asked)
    for key, expected in known.items():
        for row, right in zip(answers[key], expected, strict=True):
            assert_close(row, right, name=key)


@pytest.mark.filterwarnings("ignore:.*trained before these changed. tests/")
@pytest.mark.parametrize("name", THIRD_RUNS)
def test_runs_of_the_third_release_act_pay_and_evaluate_as_they_did(tmp_path, name):
    run = shutil.copytree(THIRD / name, tmp_path / "run")
    assert_answers_as_it_did(lio.load(run), name)
    assert main(["evaluate", str(run), "--out", str(tmp_path / "again.csv")]) == 0
    again, before = map(pd.read_csv, (tmp_path / "again.csv", run / "evaluation.csv"))
    pd.testing.assert_frame_equal(again[before.columns], before, rtol=1e-4, atol=1e-5)


@pytest.mark.slow
@pytest.mark.parametrize("name", THIRD_RUNS)
def test_they_resume_under_the_present_learner_and_say_so(tmp_path, name):
    run = shutil.copytree(THIRD / name, tmp_path / "run")
    with pytest.warns(UserWarning, match="goes on under the present one") as said:
        resumed = lio.train(None, ["run.iterations=8"], out=run, resume=True, force=name == "blind")
    assert any("starts again from nothing" in str(x.message) for x in said) == (name == "lio_wages")
    last = resumed.metrics.iloc[-1]
    assert (last["iteration"], last["diverged_at"]) == (8, 0) and np.isfinite(last["late_weight_0"])
    assert_answers_as_it_did(lio.load(run, iteration=6), name)

    before, after = (Checkpoints(run).load(k) for k in (6, 8))
    for key in (key for key in before if "/policy/" in key):  # eight Adam steps of 0.03
        assert np.abs(after[key] - before[key]).max() < 0.5


@pytest.mark.slow
def test_the_pay_of_a_run_that_two_releases_trained_is_read_by_each_ones_critic(tmp_path):
    run = shutil.copytree(THIRD / "lio_auto", tmp_path / "run")
    before = PayMeter(Saved(run), 0, 8).at(6)
    typed = {"seeds": 1, "compile": False, "eval_episodes": 4, "final_eval_episodes": 8}
    alg = {"batch_steps": 24, "policy_layers": [4], "incentive_layers": [4]}
    command = {"base": "ipd/lio_auto", "env": {"max_steps": 3}}
    command |= {"run": typed | {"iterations": 8, "eval_every": 6}}
    command |= {"alg": alg | {"lr_actor": 0.03, "lr_critic": 0.03}}
    with pytest.warns(UserWarning, match="goes on under the present one"):
        assert lio.train(command, out=run, resume=True).config["alg"]["gamma"] == 0.97
    meter = PayMeter(Saved(run), 0, 8)
    assert meter.at(8).paid.any()
    assert_close(meter.at(6).paid, before.paid)


@pytest.mark.slow
def test_its_agents_can_be_audited_and_go_on_learning_in_a_seat(tmp_path):
    run = shutil.copytree(THIRD / "lio_wages", tmp_path / "run")
    audit = lio.audit(run, agents=[0], steps=24)
    assert set(audit["incentives"]) == {"on", "off", "halved", "stopped"}

    seat = {"alg.seats": {0: {"runs": [str(run)], "learning": True}}, "run.iterations": 3}
    seated = lio.train(run / "config.yaml", seat, out=tmp_path / "seated")
    began, saved = Checkpoints(seated.path).load(0), Checkpoints(run).load(6)
    kernels = began["method/inner/inner/inner/policy/0"], saved["method/inner/inner/policy/0"]
    np.testing.assert_array_equal(*(x[0, 0] for x in kernels))


def test_its_sweep_is_found_whole_by_the_command_that_began_it(tmp_path, capsys):
    out = shutil.copytree(THIRD / "sweep", tmp_path / "sweep")
    command = ["sweep", "--config", "ipd/no_incentives", "--out", str(out)]
    command += ["--vary", "alg.lr_actor=[1e-3,3e-3]", "run.seeds=2", "run.steps=1200"]
    for _ in range(2):
        assert main([*command, "run.eval_steps=600", "run.final_eval_episodes=10"]) == 0
        assert capsys.readouterr().out.count("1 of 1 jobs are done") == 2
    assert "gamma: 0.97" in (out / "winner.yaml").read_text()
    assert (out / "ranking.csv").read_text() == (THIRD / "sweep" / "ranking.csv").read_text()


def test_another_sweep_is_not_taken_for_it(tmp_path, capsys):
    out = shutil.copytree(THIRD / "sweep", tmp_path / "sweep")
    command = ["sweep", "--config", "ipd/no_incentives", "--out", str(out), "run.steps=1200"]
    assert main([*command, "--vary", "alg.lr_actor=[1e-3,3e-3]", "run.seeds=3"]) == 2
    assert "run.seeds was 2 and is now 3" in capsys.readouterr().err
    assert main([*command, "--vary", "alg.lr_actor=[1e-3,2e-3]", "run.seeds=2"]) == 2
    assert (out / "sweep.json").read_bytes() == (THIRD / "sweep" / "sweep.json").read_bytes()


def test_a_run_of_lio_tuned_goes_on_as_lio_with_its_own_settings(tmp_path):
    settings = ["run.seeds=1", "run.iterations=1", "run.final_eval_episodes=2", "run.compile=false"]
    todays = lio.train("er_5_3", settings, out=tmp_path / "lio")
    run = shutil.copytree(todays.path, tmp_path / "run")
    saved = (run / "config.yaml").read_text()
    assert "name: lio\n" in saved
    (run / "config.yaml").write_text(saved.replace("name: lio\n", "name: lio_tuned\n"))
    assert lio.Run(run).config == todays.config
    assert lio.train(None, out=run, resume=True).method == "lio"
    kernels = (lio.load(x).policy_model(0).get_weights()[0] for x in (run, todays.path))
    np.testing.assert_array_equal(*kernels)


def test_the_command_of_an_earlier_lio_auto_run_keeps_its_givers_rate(tmp_path):
    settings = ["run.seeds=1", "run.final_eval_episodes=2", "run.compile=false"]
    former = ["alg.lr_incentive=2e-3", "run.iterations=1"]
    record = lio.train("ipd/lio_auto", settings + former, out=tmp_path).path / "run.json"
    record.write_text(json.dumps(json.loads(record.read_text()) | {"first_format": 2}))
    run = lio.train("ipd/lio_auto", [*settings, "run.iterations=2"], out=tmp_path, resume=True)
    assert run.config["alg"]["lr_incentive"] == 2e-3
