"""The command line in real processes: mistakes, signals, kills, a full disk and the cache."""

import os
import resource
import shutil
import signal
import time
from pathlib import Path

import pytest

import lio
from lio.cli import main
from lio.files import yaml_text
from lio.runs.checkpoints import Checkpoints
from tests.helpers import ROOT, run_python, start_python
from tests.lio.conftest import SMALL, rows

ENTRY = ROOT / "train_lio.py"
WITHOUT_TENSORFLOW = """
import sys
from lio.cli import main
for command in sys.argv[1:]:
    print("status", main(command.split()))
assert "tensorflow" not in sys.modules and "this" not in sys.modules
"""


@pytest.fixture
def config(tmp_path):
    path = tmp_path / "small.yaml"
    path.write_text(yaml_text.dump(SMALL))
    return path


def test_mistakes_presets_and_plots_need_no_tensorflow_and_import_no_factory(small_run, tmp_path):
    folder = shutil.copytree(small_run.path, tmp_path / "run")
    text = (folder / "config.yaml").read_text()
    (folder / "config.yaml").write_text(text.replace("factory: null", "factory: this:s"))
    commands = ["presets", "plot run", "train --config quick run.sedes=1", "plot nowhere"]
    result = run_python("-c", WITHOUT_TENSORFLOW, *commands, cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    statuses = [line[-1] for line in result.stdout.splitlines() if line.startswith("status")]
    assert statuses == ["0", "0", "2", "2"]
    assert "lio_auto" in result.stdout
    assert (
        result.stderr.splitlines()[0] == "error: unknown setting run.sedes; did you mean run.seeds?"
    )


def test_help(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["train", "--help"])
    assert "--resume" in capsys.readouterr().out


def wait_for_more_rows(process, path, lines):
    deadline = time.monotonic() + 300
    while not (path.exists() and path.read_bytes().count(b"\n") >= lines):
        assert process.poll() is None, process.communicate()
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.slow
def test_signals_and_kills_lose_nothing(small_run, config, tmp_path):
    out, logged = tmp_path / "run", 0
    command = [ENTRY, "--config", config, "--out", out, "--resume", "run.keep_every=1000"]
    for number in (signal.SIGINT, signal.SIGKILL, signal.SIGTERM):
        process = start_python(*command, "run.iterations=1e6")
        wait_for_more_rows(process, out / "metrics.csv", logged + 80)
        process.send_signal(number)
        _, errors = process.communicate(timeout=60)
        logged = len(rows(out))
        if number == signal.SIGKILL:
            with (out / "metrics.csv").open("a") as file:
                file.write("3,190")  # as if it died in the middle of a row
        else:
            assert process.returncode == 128 + number
            assert f"saved at iteration {Checkpoints(out).iterations()[-1]:,}" in errors

    end = [f"run.iterations={Checkpoints(out).iterations()[-1] + 150}", "run.keep_every=1000"]
    lio.train(
        config, end, out=out, resume=True, force=True
    )  # forced, as it is shorter than planned
    assert rows(out) == rows(lio.train(config, end, out=tmp_path / "unbroken").path)


@pytest.mark.slow
def test_a_full_disk_is_an_error_that_leaves_the_checkpoint_good(small_run, config, tmp_path):
    out = shutil.copytree(small_run.path, tmp_path / "run")
    before = Checkpoints(out).path(450).read_bytes()

    def limit_file_sizes():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) // 2,) * 2)

    command = [ENTRY, "--config", config, "--out", out, "--resume", "run.iterations=500"]
    result = run_python(*command, preexec_fn=limit_file_sizes)
    assert result.returncode == 1
    assert result.stderr.startswith(f"error: cannot write {Checkpoints(out).path(500)}")
    assert len(result.stderr.splitlines()) == 1
    assert Checkpoints(out).path(450).read_bytes() == before
    assert len(list(Checkpoints(out).folder.iterdir())) == 4


@pytest.mark.slow
def test_a_run_compiles_once_despite_a_damaged_cache_and_repeats_exactly(
    small_run, config, tmp_path
):
    cache = shutil.copytree(os.environ["LIO_CACHE_DIR"], tmp_path / "cache")
    entries = list(Path(cache).rglob("*.pb"))
    assert entries
    for entry in entries:
        entry.write_bytes(entry.read_bytes()[:1000])
        entry.with_suffix(".sum").touch()
    command = [ENTRY, "--config", config, "--out", tmp_path / "run"]
    result = run_python(*command, env={"LIO_CACHE_DIR": str(cache)})
    assert (result.returncode, result.stderr) == (0, "")
    assert len(list(Path(cache).rglob("*.pb"))) == 2  # the run, and the tiny one that starts XLA
    assert rows(tmp_path / "run") == rows(small_run.path)
    assert "iteration 450/450" in result.stdout
    assert "\x1b" not in result.stdout
