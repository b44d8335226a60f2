import json
import shutil

import numpy as np
import pytest
import tensorflow as tf

import lio
from lio import InputError
from lio.analysis.experiments import pooled
from lio.cli import main
from lio.compute.runtime import HOST, Device
from lio.config.resolve import resolve
from lio.runs.checkpoints import Checkpoints
from lio.runs.folder import claim, default_path
from lio.training import loop
from lio.training.workers import Workers
from tests.helpers import assert_close
from tests.lio.conftest import SMALL, rows


@pytest.fixture
def copy(small_run, tmp_path):
    return shutil.copytree(small_run.path, tmp_path / "copy")


def test_the_run_folder(small_run):
    metrics = small_run.metrics
    assert list(metrics.columns[:8]) == [
        *["seed", "iteration", "episodes", "env_steps", "seconds"],
        *["collective_return", "incentives_given", "equality"],
    ]
    assert metrics["iteration"].tolist() == np.repeat([0, 100, 200, 300, 400, 450], 5).tolist()
    assert metrics["seed"].tolist() == list(range(5)) * 6
    assert (metrics["episodes"] == 2 * metrics["iteration"]).all()
    assert (metrics["env_steps"] == 5 * metrics["episodes"]).all()
    for name, pay in [("return", 0), ("net_return", metrics["incentives_given"])]:
        summed = metrics[f"{name}_0"] + metrics[f"{name}_1"]
        np.testing.assert_allclose(summed, metrics["collective_return"] + pay, atol=1e-3)
    assert metrics["cost_weight"].max() > 0
    assert Checkpoints(small_run.path).iterations() == [0, 200, 400, 450]
    assert (small_run.path / "curves.png").read_bytes().startswith(b"\x89PNG")
    assert small_run.record["starts"][0]["versions"]["tensorflow"] == tf.__version__


@pytest.mark.slow
def test_extending_a_run_gives_the_unbroken_run_whatever_the_chunks_and_threads(
    small_run, tmp_path, monkeypatch
):
    monkeypatch.setattr(loop, "CHUNK_SECONDS", 0)
    lio.train(SMALL, ["run.iterations=200", "run.threads=1"], out=tmp_path, resume=True)
    lio.train(None, ["run.iterations=450", "run.threads=3"], out=tmp_path, resume=True)
    assert rows(tmp_path) == rows(small_run.path)


@pytest.mark.parametrize(
    ("shards", "threads", "seconds"), [(2, 2, 1), (24, 1, 6), (24, 2, 3), (512, 2, 10)]
)
def test_chunks_are_longer_where_many_shards_share_a_thread(shards, threads, seconds):
    workers = Workers(None, [None] * shards, Device((HOST,), "CPU", threads), inline=False)
    assert loop.chunk_seconds(workers.turns) == seconds


@pytest.mark.slow
def test_a_seed_alone_and_eager_matches_itself_among_twenty_compiled(tmp_path):
    short = {"run.iterations": 4, "run.eval_every": 2, "run.final_eval_episodes": 10}
    alone = short | {"run.seeds": 1, "run.first_seed": 3, "run.compile": False}
    runs = [
        lio.train("er_2_1", settings, out=tmp_path / name)
        for name, settings in [("twenty", short), ("alone", alone)]
    ]
    start = Checkpoints(runs[1].path).load(0)
    twenty, one = (Checkpoints(run.path).load(4) for run in runs)
    for name in (name for name in one if name.startswith(("method/policy", "method/incentive"))):
        assert np.abs(one[name] - start[name]).max() > 1e-5
        assert_close(one[name][0], twenty[name][3], 1e-4, name)
    among = runs[0].metrics.query("seed == 3").drop(columns="seconds")
    np.testing.assert_allclose(runs[1].metrics.drop(columns="seconds"), among, rtol=1e-4)


def test_resuming_a_finished_run_changes_nothing(copy):
    before = (copy / "metrics.csv").read_bytes()
    lio.train(SMALL, out=copy, resume=True)
    assert (copy / "metrics.csv").read_bytes() == before


@pytest.mark.slow
def test_resuming_restores_lost_final_rows(small_run, copy):
    lines = (copy / "metrics.csv").read_text().splitlines(keepends=True)
    (copy / "metrics.csv").write_text("".join(lines[:-2]))
    lio.train(SMALL, out=copy, resume=True)
    assert rows(copy) == rows(small_run.path)


@pytest.mark.parametrize(
    ("change", "force", "message"),
    [
        ("alg.lr_actor=0.5", False, r"alg.lr_actor was 0.001 and is now 0.5.*--force"),
        ("run.iterations=300", False, "at iteration 450, past run.iterations"),
        ("run.iterations=300", True, "at iteration 450, past run.iterations"),
        ("alg.lr_actor=0.5", True, "is finished"),
        ("run.seeds=6", True, "other seeds"),
        ("alg.policy_layers=[4,4] run.iterations=500", True, "does not fit this method"),
    ],
)
def test_resuming_as_another_experiment_is_refused(copy, change, force, message):
    before = {path: path.read_bytes() for path in copy.rglob("*.*") if path.name != ".lock"}
    with pytest.raises(InputError, match=message):
        lio.train(SMALL, change.split(), out=copy, resume=True, force=force)
    assert before == {path: path.read_bytes() for path in before}


@pytest.mark.slow
def test_changed_source_is_named_and_can_be_forced(copy):
    record = json.loads((copy / "run.json").read_text())
    record["source"]["alg/lio.py"] = "as it was"
    (copy / "run.json").write_text(json.dumps(record))
    with pytest.raises(InputError, match=r"the source has changed \(alg/lio.py\)"):
        lio.train(SMALL, out=copy, resume=True)
    frozen = ["run.iterations=500", "alg.lr_actor=0"]
    run = lio.train(SMALL, frozen, out=copy, resume=True, force=True)
    assert len(run.record["forced"]) == 2
    assert Checkpoints(copy).iterations() == [0, 200, 400, 450, 500]
    then, now = (
        Checkpoints(path).load(i)["method/policy/0"] for path, i in [(copy, 400), (copy, 500)]
    )
    assert (then != now).any()
    assert not Checkpoints(copy).load(500)["numbers/lr_actor"].any()


def test_a_run_never_overwrites_or_shares_a_folder(copy, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="already holds a run"):
        lio.train(SMALL, out=copy)
    with pytest.raises(InputError, match="is not a run folder"):
        lio.train(SMALL, out=tmp_path, resume=True)
    with claim(copy, resume=True), pytest.raises(InputError, match="another process is writing"):
        lio.train(SMALL, out=copy, resume=True)
    with pytest.raises(InputError, match="cannot write to"):
        lio.train(SMALL, out=copy / "run.json" / "inside")
    monkeypatch.chdir(tmp_path)
    assert [default_path("ipd/lio").name for _ in range(2)] == ["ipd_lio", "ipd_lio-2"]
    shutil.copytree(copy, "results/ipd_lio", dirs_exist_ok=True)
    assert default_path("ipd/lio", resolve(SMALL)).name == "ipd_lio"
    assert default_path("other", resolve(SMALL)).name == "other"


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:999]), "is damaged"),
        (lambda path: np.savez(path, format=1, seed=np.array([{}])), "is damaged"),  # a pickle
        (lambda path: np.savez(path, format=2), "has format 2"),
    ],
)
def test_unreadable_checkpoints_are_named(copy, damage, message):
    damage(Checkpoints(copy).path(450))
    with pytest.raises(InputError, match=message):
        Checkpoints(copy).load(450)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (["env.n_agents=100", "alg.policy_layers=[4096, 4096]", "run.seeds=1e5"], "GiB of memory"),
        (["env.max_steps=1e4", "alg.episodes_per_update=1e5"], "GiB of memory"),
        (["alg.givers=[2]"], "alg.givers names agent 2"),
    ],
)
def test_impossible_runs_are_refused_and_leave_nothing(tmp_path, settings, message):
    with pytest.raises(InputError, match=message):
        lio.train("er_2_1", settings, out=tmp_path / "run")
    assert not (tmp_path / "run").exists()


@pytest.mark.skipif(bool(tf.config.list_physical_devices("GPU")), reason="there is a GPU")
def test_asking_for_a_missing_gpu_is_an_error(tmp_path):
    with pytest.raises(InputError, match="sees no GPU"):
        lio.train("quick", ["run.device=gpu"], out=tmp_path)


class Exploding(lio.alg.LIO):
    """One entry of the second replica's policy overflows in the third iteration."""

    def update(self, state, first, play, hyper):
        state, metrics = super().update(state, first, play, hyper)
        fault = np.zeros(state.policy[2].shape, np.float32)
        fault[1, 0, 3, 2] = np.inf
        state.policy[2] += tf.where(hyper.iteration[0] == 2, fault, 0)
        return state, metrics


@pytest.mark.slow
def test_a_non_finite_seed_is_named_and_the_others_go_on(tmp_path, capsys):
    settings = {"run.seeds": 2, "run.first_seed": 7, "run.iterations": 300}
    run = lio.train(SMALL, settings, out=tmp_path, method=Exploding)
    assert run.metrics["diverged_at"].tolist() == [0, 0] + [0, 3] * 3
    assert run.metrics["collective_return"].isna().tolist() == [False] * 2 + [False, True] * 3
    printed = capsys.readouterr().out
    assert "seed 8 went non-finite at iteration 3" in printed
    assert "1 went non-finite and have no return: seed 8 at iteration 3" in printed
    assert "of 2 succeed" in printed


def test_folders_that_differ_only_in_their_seeds_are_pooled(small_run, copy, tmp_path):
    more = lio.train(SMALL, ["run.first_seed=5", "run.seeds=2"], out=tmp_path / "more")
    other = shutil.copytree(more.path, tmp_path / "other")
    text = (other / "config.yaml").read_text()
    (other / "config.yaml").write_text(text.replace("gamma: 0.99", "gamma: 0.9"))
    experiments = pooled([small_run, other, copy, more])
    seeds = [sorted(set(experiment.metrics["seed"])) for experiment in experiments]
    assert seeds == [list(range(7)), [5, 6], list(range(5))]


@pytest.mark.slow
def test_tensorboard_gets_the_mean_over_seeds(tmp_path):
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    run = lio.train(SMALL, ["run.tensorboard=true", "run.iterations=200"], out=tmp_path)
    events = EventAccumulator(str(tmp_path / "tensorboard")).Reload().Tensors("incentives_given")
    logged = {event.step: float(tf.make_ndarray(event.tensor_proto)) for event in events}
    assert logged == pytest.approx(
        dict(run.metrics.groupby("iteration")["incentives_given"].mean())
    )


def test_the_diagnostics_figure_says_whose_incentives_have_died(small_run, tmp_path, capsys):
    shutil.copytree(small_run.path, tmp_path / "run")
    table = small_run.metrics.assign(saturated_low=0.5)
    table.loc[(table["seed"] == 1) & (table["iteration"] != 200), "saturated_low"] = 1
    table.loc[(table["seed"] == 2) & (table["iteration"] < 450), "saturated_low"] = 1
    table.to_csv(tmp_path / "run" / "metrics.csv", index=False)
    assert main(["plot", str(tmp_path / "run"), "--diagnostics"]) == 0
    assert "the incentives of 1 have died: seed 1 by iteration 300\n" in capsys.readouterr().out
    assert (tmp_path / "run" / "diagnostics.png").exists()

    table.assign(collective_return=9).to_csv(tmp_path / "run" / "metrics.csv", index=False)
    curves = (tmp_path / "run" / "curves.png").read_bytes()
    assert main(["plot", str(tmp_path / "run"), "--metric", "equality"]) == 0
    assert "harmless in 1 of them" in capsys.readouterr().out
    assert (tmp_path / "run" / "curves.png").read_bytes() == curves


class Greedy(lio.alg.LIO):
    def update(self, state, first, play, hyper):
        return super().update(state, play(self.weights(state, hyper)), play, hyper)


def test_a_method_that_plays_more_than_it_declares_is_told_so(tmp_path):
    short = {"seeds": 1, "steps": 10, "compile": False, "final_eval_episodes": 1}
    with pytest.warns(match="give its Settings `rollouts = 3`"):
        run = lio.train({"base": "ipd", "run": short}, method=Greedy, out=tmp_path)
    assert run.record["label"] == "Greedy"


def test_steps_count_at_a_time_limit_that_only_the_game_knows_and_can_be_raised(tmp_path):
    short = {"seeds": 1, "steps": 4, "compile": False, "final_eval_episodes": 1}
    lio.train({"base": "two_step/pg", "run": short}, out=tmp_path)
    run = lio.train(None, ["run.steps=6"], out=tmp_path, resume=True)
    assert run.metrics[["iteration", "env_steps"]].iloc[-1].tolist() == [3, 6]
    assert run.record["label"] == "independent learners"
