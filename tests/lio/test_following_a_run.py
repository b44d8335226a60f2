"""Callbacks, loggers, and columns for pairs of agents."""

import json

import pandas as pd
import pytest
import tensorflow as tf
import wandb

import lio
from lio.env.matrix.repeated import MatrixGame
from lio.runs.checkpoints import Checkpoints
from lio.training.tensorboard import TensorBoard
from tests.lio.conftest import SMALL, rows


def test_a_callback_sees_every_row_and_stops_where_resuming_goes_on(small_run, tmp_path):
    seen = []

    def stop_at_200(new):
        seen.append(new)
        return new["iteration"].max() == 200 or len(new)  # a count is no request to stop

    run = lio.train(SMALL, out=tmp_path, callback=stop_at_200)
    pd.testing.assert_frame_equal(
        pd.concat(seen, ignore_index=True), run.metrics, check_dtype=False
    )
    assert run.metrics["iteration"].max() == Checkpoints(tmp_path).iterations()[-1] == 200
    lio.train(SMALL, out=tmp_path, resume=True, callback=seen.append)
    assert rows(tmp_path) == rows(small_run.path)
    assert [new["iteration"][0] for new in seen] == [0, 100, 200, 200, 300, 400, 450]


def test_a_callback_that_fails_loses_nothing(tmp_path):
    with pytest.raises(ZeroDivisionError):
        lio.train(SMALL, out=tmp_path, callback=lambda new: 1 / int(100 - new["iteration"][0]) < 0)
    assert Checkpoints(tmp_path).iterations()[-1] == 100


def test_a_logger_that_fails_does_not_end_training(small_run, tmp_path, monkeypatch):
    monkeypatch.setattr(TensorBoard, "append", lambda *_: 1 / 0)
    with pytest.warns(UserWarning, match="TensorBoard failed.*ZeroDivisionError") as caught:
        lio.train(SMALL, ["run.tensorboard=true"], out=tmp_path)
    assert sum("failed" in str(each.message) for each in caught) == 1
    assert rows(tmp_path) == rows(small_run.path)


def offline_records(path):
    """The records of a .wandb file, which is a LevelDB log behind a header of 7 bytes."""
    from wandb.proto.wandb_internal_pb2 import Record

    data, start, whole, block = path.read_bytes(), 7, b"", 32768
    while start + 7 <= len(data):
        size, kind = int.from_bytes(data[start + 4 : start + 6], "little"), data[start + 6]
        whole, start = whole + data[start + 7 : start + 7 + size], start + 7 + size
        if kind in (1, 4):  # a whole record, or the last part of one
            yield Record.FromString(whole)
            whole = b""
        if -start % block < 7:
            start += -start % block


@pytest.fixture
def offline(tmp_path, monkeypatch):
    """A place for a run, with Weights & Biases writing only to files."""
    monkeypatch.setenv("WANDB_MODE", "offline")
    monkeypatch.setenv("WANDB_ERROR_REPORTING", "false")
    for folder in ("CONFIG", "CACHE", "DATA"):
        monkeypatch.setenv(f"WANDB_{folder}_DIR", str(tmp_path / "home"))
    return tmp_path / "run"


def test_weights_and_biases_gets_a_run_for_each_seed(offline):
    run = lio.train(SMALL, ["run.wandb=trial"], out=offline)
    wandb.teardown()

    groups, logged = set(), {}
    for file in run.path.glob("wandb/offline-*/*.wandb"):
        records = list(offline_records(file))
        first = next(record.run for record in records if record.HasField("run"))
        config = {item.key: json.loads(item.value_json) for item in first.config.update}
        assert (first.project, config["alg"]["cost_schedule"]) == ("trial", "adaptive")
        groups.add(first.run_group)
        items = [item for record in records for item in record.history.item]
        own = [item for item in items if "collective_return" in (item.key, *item.nested_key)]
        logged[config["seed"]] = [json.loads(item.value_json) for item in own]
    assert len(groups) == 1
    for seed, expected in run.metrics.groupby("seed")["collective_return"]:
        assert logged[seed] == pytest.approx(list(expected))


class Meetings(MatrixGame):
    def step(self, state, action, incentives, noise):
        state, outcome = super().step(state, action, incentives, noise)
        met = tf.broadcast_to([[0.0, 1], [2, 3]], [len(action), 2, 2])
        return state, outcome._replace(counts={"met": met})


class Trusting(lio.alg.LIO):
    def update(self, state, first, play, hyper):
        return state, {"trust": tf.constant([[[4.0, 5], [6, 7]]])}


def test_a_number_for_each_pair_of_agents_is_logged_and_drawn(tmp_path):
    sizes = {"seeds": 1, "iterations": 1, "final_eval_episodes": 3, "compile": False}
    config = {"base": "ipd", "run": sizes}
    run = lio.train(config, game=Meetings, method=Trusting, out=tmp_path)
    last = run.metrics.iloc[-1]
    assert list(last[["met_0_1", "met_1_0", "trust_0_1", "trust_1_0"]]) == [5, 10, 5, 6]
    with pytest.warns(UserWarning, match="such as trust_0_1"):
        (line,) = lio.plot.figure(run, "trust").axes[0].lines
    assert line.get_ydata()[-1] == 5.5


def test_a_resumed_run_sends_no_evaluation_twice(tmp_path, monkeypatch):
    sent = []
    monkeypatch.setattr(TensorBoard, "append", lambda _, new: sent.append(new["iteration"][0]))
    settings = {"run.tensorboard": True}
    lio.train(SMALL, settings, out=tmp_path, callback=lambda new: new["iteration"].max() == 200)
    lio.train(SMALL, settings, out=tmp_path, resume=True)
    lio.train(SMALL, settings | {"run.iterations": 500}, out=tmp_path, resume=True)
    assert sent == [0, 100, 200, 300, 400, 450, 500]


def test_a_trial_of_a_weights_and_biases_sweep_is_one_run_and_can_fail(offline, monkeypatch):
    monkeypatch.setenv("WANDB_SWEEP_ID", "search")
    monkeypatch.setenv("WANDB_RUN_ID", "trial")
    with pytest.raises(ZeroDivisionError):
        lio.train(SMALL, ["run.wandb=trial"], out=offline, callback=lambda _: 1 / 0)
    wandb.teardown()
    (file,) = offline.glob("wandb/offline-*/*.wandb")
    records = list(offline_records(file))
    assert [record.exit.exit_code for record in records if record.HasField("exit")] == [1]
    items = [item for record in records for item in record.history.item]
    (logged,) = [x.value_json for x in items if "collective_return" in (x.key, *x.nested_key)]
    assert json.loads(logged) == pytest.approx(lio.Run(offline).metrics["collective_return"].mean())
