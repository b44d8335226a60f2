"""Machines that the tests do not have, imitated where lio meets them."""

import errno
import fcntl
import gc
import json
import ntpath
import os
import shutil
import signal
import time
from pathlib import Path
from types import SimpleNamespace

import keras
import numpy as np
import pytest
import tensorflow as tf
from tensorflow.python.client import device_lib
from tensorflow.python.eager import context

import lio
from lio.cli import main
from lio.compat.checkpoints import upgraded
from lio.compute import compile_cache, runtime
from lio.compute.memory import ALLOWANCE, memory_limit, refuse_if_out_of_mappings
from lio.config.settings import RunSettings
from lio.errors import RunError
from lio.files import locks
from lio.files.writing import path_from
from lio.jobs import executors, launch
from lio.jobs.executors import Local
from lio.runs.checkpoints import Checkpoints
from lio.runs.folder import claim
from lio.training.interrupts import interrupts_kept
from lio.training.loop import Training
from tests.helpers import built, run_python
from tests.lio.conftest import SMALL

TINY = ["run.seeds=1", "run.iterations=1", "run.compile=false", "run.final_eval_episodes=1"]


@pytest.fixture
def gpus(monkeypatch):
    """TensorFlow's own bookkeeping of devices, in a context that has found two GPUs."""
    fresh = context.Context()
    fresh.list_physical_devices()
    found = [context.PhysicalDevice(f"/physical_device:GPU:{k}", "GPU") for k in range(2)]
    fresh._physical_devices += found
    fresh._visible_device_list += found
    fresh._memory_growth_map |= dict.fromkeys(found)
    monkeypatch.setattr(context, "context", lambda: fresh)
    monkeypatch.setattr(tf.config, "list_logical_devices", lambda kind: [])
    return found


def test_gpu_memory_grows_unless_the_user_has_set_a_limit(gpus):
    tf.config.set_visible_devices(gpus[1], "GPU")
    runtime.share_gpus()
    assert tf.config.experimental.get_memory_growth(gpus[1])

    tf.config.set_visible_devices(gpus[0], "GPU")
    limit = [tf.config.LogicalDeviceConfiguration(memory_limit=100)]
    tf.config.set_logical_device_configuration(gpus[0], limit)
    runtime.share_gpus()
    assert not tf.config.experimental.get_memory_growth(gpus[0])


def test_hidden_gpus_stay_hidden_and_the_cpu_hides_them(gpus):
    assert runtime.start(RunSettings(device="cpu")).description.startswith("CPU")
    assert tf.config.get_visible_devices("GPU") == []
    assert runtime.start(RunSettings()).description.startswith("CPU")


def test_a_job_without_gpus_sees_none(tmp_path, monkeypatch):
    seen, popen = [], launch.subprocess.Popen

    def watched(_, env, **streams):
        seen.append(env["CUDA_VISIBLE_DEVICES"])
        return popen(["true"], **streams)

    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0")
    monkeypatch.setattr(launch.subprocess, "Popen", watched)
    for gpus in (0.5, 0):
        with launch.started(tmp_path, "{}", launch.Allowance(1, 2**30, gpus), []):
            pass
    assert seen == ["0", ""]


def test_each_model_of_gpu_has_its_own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    models = []
    for name in ("H100", "A100"):
        (tmp_path / "nvidia-smi").write_text(f"#!/bin/sh\necho {name}, 550")
        (tmp_path / "nvidia-smi").chmod(0o700)
        models.append(compile_cache._gpu_models()[0])
    assert models == [b"H100, 550", b"A100, 550"]


COMPILING = """
import sys, lio, tensorflow as tf
if "late" in sys.argv:
    tf.constant(1) + 1
lio.prepare()
tf.function(lambda x: x * x, jit_compile=True)(tf.ones(3))
"""


@pytest.mark.slow
def test_the_cache_takes_any_path_and_says_when_it_comes_too_late(tmp_path):
    env = {
        "LIO_CACHE_DIR": str(folder := tmp_path / """Ann's "new" \\ cache"""),
        "TF_XLA_FLAGS": "",
    }
    assert "the compile cache is off" in run_python("-c", COMPILING, "late", env=env).stderr
    result = run_python("-c", COMPILING, env=env)
    assert (result.stderr, len(list(folder.rglob("*.pb")))) == ("", 1)


def test_a_run_that_moves_to_another_device_is_sized_afresh(small_run, tmp_path):
    def shard_size_after_moving(name, **record):
        run = shutil.copytree(small_run.path, tmp_path / name)
        record = small_run.record | record
        record["starts"] = [record["starts"][0] | {"device": "1 GPU (H100)"}]
        (run / "run.json").write_text(json.dumps(record))
        more = ["run.iterations=451", "run.compile=false", "run.final_eval_episodes=1"]
        return lio.train(SMALL, more, out=run, resume=True, force=True).config["run"]["shard_size"]

    assert shard_size_after_moving("chosen by the user") == 2
    assert shard_size_after_moving("chosen by lio", sizes_shards=True) == 3


def test_the_replay_holds_floats_and_reads_the_bits_of_old_checkpoints():
    _, method = built("two_step/iql")
    assert method.init(tf.constant([0])).replay.rows.dtype == tf.float32
    old = upgraded({"method/replay/rows": np.int32([0x3FC00000])}, {})
    assert old["method/replay/rows"].tolist() == [1.5]


def test_another_backend_is_refused_in_a_line(tmp_path):
    result = run_python(
        "-m", "lio", "train", "--config", "ipd", env={"KERAS_BACKEND": "jax"}, cwd=tmp_path
    )
    (line,) = result.stderr.splitlines()
    assert "set KERAS_BACKEND=tensorflow" in line


def test_the_private_names_of_keras_mean_what_we_take_them_to():
    with keras.StatelessScope():
        inner = keras.Sequential(
            [keras.Input((1,)), layer := keras.layers.Dense(1, None, False, "ones")]
        )
        model = keras.Model(x := keras.Input((1,)), inner(x))
        assert isinstance(layer.kernel._initializer, keras.initializers.Ones)
    assert layer in model._flatten_layers()
    assert model._run_through_graph([tf.ones([1, 1])], lambda _: lambda x, **_: 7 * x) == 7


def test_a_lock_is_not_left_behind(small_run):
    assert not list(small_run.path.glob(".lock*"))


def no_flock(*_):
    raise OSError(errno.ENOSYS, "not implemented")


def test_without_flock_a_live_lease_holds_and_a_dead_one_expires(tmp_path, monkeypatch):
    monkeypatch.setattr(fcntl, "flock", no_flock)
    monkeypatch.setattr(locks, "LEASE_SECONDS", 0.6)
    with claim(tmp_path, resume=True):
        (marker,) = tmp_path.iterdir()
        left_by_a_dead_node = marker.read_text().replace(os.uname().nodename, "another")
        with pytest.raises(lio.InputError, match="another process"), claim(tmp_path, resume=True):
            pass
    tmp_path.mkdir(exist_ok=True)
    marker.write_text(left_by_a_dead_node)
    with claim(tmp_path, resume=True):
        assert marker.read_text() != left_by_a_dead_node


def test_a_path_across_drives_is_absolute(monkeypatch):
    class OnDriveC(str):
        def resolve(self):
            return self

    monkeypatch.setattr(os.path, "relpath", ntpath.relpath)
    assert path_from(OnDriveC("C:/results/run"), "D:/games") == "D:/games"


def test_a_terminal_without_unicode_can_list_the_presets_and_the_version():
    result = run_python("-m", "lio", "presets", env={"PYTHONIOENCODING": "ascii"})
    assert (result.returncode, result.stderr) == (0, "")
    assert run_python("-m", "lio", "--version").stdout == f"lio {lio.__version__}\n"


@pytest.mark.parametrize(
    ("line", "file"),
    [
        ("0::/slurm/job/step", "slurm/job/memory.max"),
        ("4:cpu,memory:/job", "memory/job/memory.limit_in_bytes"),
    ],
)
def test_limits_of_control_groups_and_slurm(tmp_path, monkeypatch, line, file):
    files = {
        "proc/self/cgroup": line,
        "sys/fs/cgroup/memory.max": "max",
        f"sys/fs/cgroup/{file}": str(2**23),
    }
    for name, text in files.items():
        Path(tmp_path, name).parent.mkdir(parents=True, exist_ok=True)
        Path(tmp_path, name).write_text(text + "\n")
    assert memory_limit(tmp_path) == 2**23
    monkeypatch.setenv("SLURM_MEM_PER_CPU", "2")
    monkeypatch.setenv("SLURM_CPUS_ON_NODE", "3")
    assert memory_limit(tmp_path) == 6 * 2**20


@pytest.mark.parametrize(
    "error", [MemoryError(), tf.errors.ResourceExhaustedError(None, None, "OOM")]
)
def test_running_out_of_memory_names_the_settings(tmp_path, monkeypatch, error, capsys):
    def failing(*_):
        raise error

    monkeypatch.setattr(Training, "__init__", failing)
    assert main(["train", "--config", "ipd", "--out", str(tmp_path), *TINY]) == 1
    assert "lower run.seeds, run.shard_size" in capsys.readouterr().err


def test_a_run_that_loses_its_lease_writes_no_more(tmp_path, monkeypatch):
    def lose_it(_):
        (tmp_path / ".lock-lease").unlink()
        time.sleep(0.6)

    monkeypatch.setattr(fcntl, "flock", no_flock)
    monkeypatch.setattr(locks, "LEASE_SECONDS", 0.6)
    with pytest.raises(RunError, match="lost its lease"):
        lio.train(SMALL, out=tmp_path, callback=lose_it)
    assert Checkpoints(tmp_path).iterations() == [0]
    assert set(lio.Run(tmp_path).metrics["iteration"]) == {0}


def test_a_share_of_a_gpu_limits_its_memory(gpus):
    runtime.limit_gpu_memory(0.25)
    runtime.share_gpus()
    options = context.context().config.gpu_options
    assert (options.per_process_gpu_memory_fraction, options.allow_growth) == (0.25, True)


def test_asking_a_gpus_size_starts_no_hidden_one(gpus, monkeypatch):
    def listed(config=None):
        assert config.gpu_options.visible_device_list == "1"
        return [SimpleNamespace(name="/device:GPU:0", memory_limit=7)]

    tf.config.set_visible_devices(gpus[1], "GPU")
    logical = [SimpleNamespace(name="/device:GPU:0")]
    monkeypatch.setattr(tf.config, "list_logical_devices", lambda kind: logical)
    monkeypatch.setattr(tf.config.experimental, "get_device_details", lambda gpu: {})
    monkeypatch.setattr(device_lib, "list_local_devices", listed)
    assert runtime.start(RunSettings()).memory == 7


def test_our_compiler_flags_reach_no_other_program(small_run):
    assert "ynn" not in os.environ.get("XLA_FLAGS", "")


def test_ctrl_c_inside_a_garbage_callback_is_not_lost(request):
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, usual))

    def interrupted(phase, _):
        gc.callbacks.remove(interrupted)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), interrupts_kept():
        gc.callbacks.append(interrupted)
        gc.collect(0)
        for _ in range(500):
            time.sleep(0.01)


def test_jobs_that_do_not_fit_side_by_side_run_later_with_fewer(tmp_path, monkeypatch):
    rounds = []

    def together(jobs, at_once, *_):
        rounds.append((at_once, [job.name for job in jobs]))
        return [(job, launch.Outcome(needed=int(job.share * at_once > 1))) for job in jobs]

    monkeypatch.setattr(executors, "_together", together)
    monkeypatch.setattr(executors, "memory_limit", lambda: 2**40)
    shares = {"a": 0.1, "b": 0.4, "c": 0.5, "d": 2}
    jobs = [SimpleNamespace(name=name, share=x) for name, x in shares.items()]
    no_source = b"PK\x05\x06" + bytes(18)
    ended = {job.name: x.needed for job, x in Local(4).run(jobs, no_source, None, tmp_path)}
    assert rounds == [(4, [*"abcd"]), (2, [*"bcd"]), (1, ["d"])]
    assert ended == {"a": 0, "b": 0, "c": 0, "d": 1}
    monkeypatch.setenv(ALLOWANCE, "4096")
    assert memory_limit() == 4096


def test_a_process_that_can_hold_no_more_programs_says_so(tmp_path):
    refuse_if_out_of_mappings(tmp_path)  # as on a system without /proc
    limit, maps = tmp_path / "proc/sys/vm/max_map_count", tmp_path / "proc/self/maps"
    for file, text in [(limit, "65530\n"), (maps, "r-xp\n" * 60_000)]:
        file.parent.mkdir(parents=True)
        file.write_text(text)
    refuse_if_out_of_mappings(tmp_path)
    maps.write_text("r-xp\n" * 64_000)
    with pytest.raises(OSError, match="max_map_count is 65,530"):
        refuse_if_out_of_mappings(tmp_path)
