import json
import os
import signal
import time
from contextlib import suppress

import numpy as np
import pandas as pd
import psutil
import pytest

import lio
from lio.cli import main
from tests.helpers import run_python, start_python

pytestmark = pytest.mark.slow

SHORT = ["run.seeds=3", "run.iterations=20", "run.eval_every=10", "run.final_eval_episodes=10"]
GAME = """
import os, pathlib, time
from lio.env.rooms.escape import EscapeRoom
from lio.env.rooms.settings import EscapeRoomSettings

def room(name, signals):
    '''Notes each start of a job, and waits there while a file holds it back.'''
    pathlib.Path(signals, f"start-{name}-{os.getpid()}").touch()
    while pathlib.Path(signals, f"hold-{name}").exists():
        time.sleep(0.1)
    if name == "broken":
        raise RuntimeError("no such room")
    return EscapeRoom(EscapeRoomSettings(max_steps=2))
"""


def metrics_of(folder):
    return pd.concat(map(pd.read_csv, (folder / "metrics").glob("*.csv")))


def test_each_combination_equals_its_own_run(tmp_path, capsys):
    out, vary = (
        tmp_path / "sweep",
        ["--vary=alg.lr_actor=[1e-3,1e-2]", "--vary=alg.max_incentive=[1,2]"],
    )
    command = ["sweep", "--config", "er_2_1", "--out", str(out), *vary, *SHORT, "run.shard_size=3"]
    assert main(command) == 0
    assert "4 combinations in 1 job" in capsys.readouterr().out
    swept = metrics_of(out)
    for number, (rate, most) in [(1, (1e-3, 2)), (2, (1e-2, 1))]:
        own = [*SHORT, "run.shard_size=3", f"alg.lr_actor={rate}", f"alg.max_incentive={most}"]
        alone = lio.train("er_2_1", own, out=tmp_path / str(number)).metrics.drop(columns="seconds")
        ours = swept.query(f"combination == {number} and seed < 3")[alone.columns]
        np.testing.assert_allclose(ours, alone, rtol=1e-5)

    best = pd.read_csv(out / "ranking.csv").iloc[0]
    winner = lio.train(out / "winner.yaml", ["run.first_seed=3"], out=tmp_path / "winner")
    assert winner.config["alg"]["lr_actor"] == best["alg.lr_actor"]
    fresh = winner.metrics["collective_return"].tail(3).mean()
    assert pd.read_csv(out / "winner.csv")["mean"][0] == pytest.approx(fresh, rel=1e-4)

    assert main([*command, "alg.gamma=0.5"]) == 2
    assert "holds another sweep" in capsys.readouterr().err


class Rooms:
    """A sweep with a job per name, whose game lives outside the package."""

    def __init__(self, folder, names):
        self.signals, self.folder, self.out = folder / "signals", folder, folder / "sweep"
        self.signals.mkdir()
        (folder / "rooms.py").write_text(GAME)
        (folder / "sweep.yaml").write_text(
            "base: er_2_1/pg\n"
            "run: {seeds: 1, iterations: 1, final_eval_episodes: 1, compile: false}\n"
            f"env: {{factory: 'rooms:room', kwargs: {{signals: '{self.signals}'}}}}\n"
            f"sweep:\n  vary: {{env.kwargs.name: {names}}}\n"
        )

    def start(self, *flags):
        command = ["-m", "lio", "sweep", "--config", "sweep.yaml", "--out", "sweep", *flags]
        return start_python(*command, cwd=self.folder)

    def starts(self, name):
        files = sorted(self.signals.glob(f"start-{name}-*"), key=os.path.getmtime)
        return [int(file.name.rpartition("-")[2]) for file in files]


def wait_until(condition, driver=None):
    deadline = time.monotonic() + 240
    while not condition():
        assert driver is None or driver.poll() is None, driver.communicate()
        assert time.monotonic() < deadline
        time.sleep(0.2)


def is_gone(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    return True


def test_a_job_array_shares_the_jobs_and_a_failure_stops_no_other(tmp_path):
    rooms = Rooms(tmp_path, ["broken", "a", "b"])
    shares = [rooms.start("--job", f"{index}/2", "--processes", "1") for index in (1, 2)]
    errors = [share.communicate()[1] for share in shares]
    assert [share.returncode for share in shares] == [1, 0], errors
    assert "1 of 3 combinations failed" in errors[0]
    assert "RuntimeError: no such room" in errors[0]
    assert [len(rooms.starts(name)) for name in ("broken", "a", "b")] == [1, 1, 1]
    assert sorted(metrics_of(rooms.out).query("iteration > 0")["combination"]) == [1, 2]


@pytest.fixture
def two_nodes(monkeypatch):
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # keeps Ray on loopback
    monkeypatch.delenv("PYTHONPATH", raising=False)
    from ray.cluster_utils import Cluster

    node = {"num_cpus": 1, "object_store_memory": 10**8, "node_ip_address": "127.0.0.1"}
    cluster = Cluster(initialize_head=True, head_node_args=node | {"include_dashboard": False})
    cluster.add_node(**node)
    yield cluster.address
    cluster.shutdown()


def test_on_ray_a_sweep_outlives_a_killed_worker_and_a_killed_driver(two_nodes, tmp_path):
    rooms = Rooms(tmp_path, ["a", "held", "b"])
    (rooms.signals / "hold-held").touch()
    with rooms.start("--ray", two_nodes) as driver:
        wait_until(lambda: rooms.starts("held"), driver)
        psutil.Process(rooms.starts("held")[0]).parent().kill()
        wait_until(lambda: len(rooms.starts("held")) == 2, driver)
        wait_until(lambda: len(list(rooms.out.glob("metrics/*.csv"))) == 2, driver)
        driver.send_signal(signal.SIGKILL)
    wait_until(lambda: all(map(is_gone, rooms.starts("held"))))

    (rooms.signals / "hold-held").unlink()
    driver = rooms.start("--ray", two_nodes)
    printed, errors = driver.communicate()
    assert driver.returncode == 0, errors
    assert "2 of 3 jobs are done" in printed
    # All three are the same game, so the first wins, and starts once more on fresh seeds.
    assert [len(rooms.starts(name)) for name in ("a", "held", "b")] == [2, 3, 1]
    assert len(pd.read_csv(rooms.out / "ranking.csv")) == 3
    assert not (rooms.out / "unfinished").exists()


def test_on_ray_a_study_trains_a_users_game_and_its_run_finds_that_game(two_nodes, tmp_path):
    (tmp_path / "rooms.py").write_text(GAME)
    game = {"factory": "rooms:room", "kwargs": {"name": "a", "signals": str(tmp_path)}}
    (tmp_path / "game.json").write_text(json.dumps({"base": "er_2_1", "env": game}))
    command = [
        "-m",
        "lio",
        "study",
        "--config",
        "game.json",
        "--methods",
        "no_incentives",
        "--out",
        "out",
        "--ray",
    ]
    settings = ["run.seeds=1", "run.iterations=1", "run.compile=false"]
    result = run_python(*command, two_nodes, *settings, cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    (path,) = (tmp_path / "out").glob("runs/*/no_incentives")
    assert lio.Run(path).finished
    assert [(path / x).resolve() for x in lio.Run(path).record["factory_folders"]] == [tmp_path]
