"""Several devices, a GPU's shards, and the program as StableHLO: all on the CPU."""

import json

import numpy as np
import pytest

from lio.assembly import build
from lio.compute.runtime import Device
from lio.config.resolve import resolve
from lio.training import sizing
from tests.helpers import ROOT, run_python
from tests.lio.conftest import SMALL, rows
from tests.outside.games import Leaving

ON_DEVICES = """
import json, sys
import lio
from lio.compute import runtime
runtime.prepare()
import tensorflow as tf
from lio.training.program import Program

cpu = tf.config.list_physical_devices("CPU")[0]
parts = [tf.config.LogicalDeviceConfiguration()] * int(sys.argv[2])
tf.config.set_logical_device_configuration(cpu, parts)
places, build = set(), Program.__init__

def watched(self, *arguments):
    build(self, *arguments)
    advance = self.advance
    def noting(shard, *bounds):
        result = advance(shard, *bounds)
        came, went = (each.method.policy[0].backing_device[-1] for each in (shard, result[0]))
        places.add((int(shard.seed[0]), came, went))
        return result
    self.advance = noting

Program.__init__ = watched
lio.train(json.loads(sys.argv[1]), ["run.device=cpu"], out="run")
print(json.dumps(sorted(places)))
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("devices", "expected"),  # a shard's first seed, where it came from, and where it ran
    [
        (2, [[0, "0", "0"], [2, "0", "1"], [4, "0", "0"]]),  # they take turns, and wait on the host
        (3, [[0, "0", "0"], [2, "0", "1"], [2, "1", "1"], [4, "0", "2"], [4, "2", "2"]]),
    ],
)
def test_devices_share_the_shards_and_change_no_result(small_run, tmp_path, devices, expected):
    result = run_python("-c", ON_DEVICES, json.dumps(SMALL), devices, cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout.splitlines()[-1]) == expected
    assert rows(tmp_path / "run") == rows(small_run.path)


def test_shards_fit_the_gpus_and_give_each_a_share():
    config = resolve("er_2_1", {"run.seeds": 4096})
    _, method = build(config)

    def size(gpus, memory):
        names = tuple(f"/device:GPU:{k}" for k in range(gpus))
        return sizing.shard_size(config, method, Device(names, "", gpus, memory))

    assert [size(1, 80 * 2**30), size(4, 80 * 2**30)] == [4096, 1024]
    state = 4 * 2 * (2691 + 7 * 1776)  # bytes: two agents' θ, and η with its moments and sums
    assert 2**28 / 20 < size(1, 2**28) * state < 2**28 / 3
    assert size(1, 1) == 1


@pytest.mark.parametrize(("max_steps", "expected"), [(1, 5), (7, 5), (50, 4), (500, 4)])
def test_a_python_game_with_short_episodes_gets_more_copies(max_steps, expected):
    settings = {"run.seeds": 20, "env.max_steps": max_steps}
    config = resolve("outside/no_incentives", settings, {"env": Leaving})
    assert sizing.shard_size(config, build(config)[1], Device(("",), "", 1)) == expected


@pytest.mark.slow
@pytest.mark.parametrize("preset", ["er_2_1/lio_wages", "cleanup_7x7 env.max_steps=5"])
def test_the_exported_program_gives_tensorflows_results_through_jaxlib(tmp_path, preset):
    script, (preset, *settings) = ROOT / "benchmarks" / "stablehlo.py", preset.split()
    assert run_python(script, "export", tmp_path, preset, 6, *settings).returncode == 0
    result = run_python(script, "run", tmp_path, 10, env={"XLA_FLAGS": "", "PYTHONPATH": ""})
    assert result.returncode == 0, result.stdout + result.stderr
    assert "10 iterations in" in result.stdout

    expected, before = dict(np.load(tmp_path / "expected.npz")), np.load(tmp_path / "given.npz")
    index, name = next((k, name) for k, name in enumerate(expected) if name.endswith("policy/1"))
    expected[name] += 0.05 * (expected[name] - before[f"arr_{index}"].ravel())  # a longer step
    np.savez(tmp_path / "expected.npz", **expected)
    result = run_python(script, "run", tmp_path, 10, env={"XLA_FLAGS": "", "PYTHONPATH": ""})
    assert result.returncode == 1 and f"of the change, in {name}" in result.stdout


@pytest.mark.slow
def test_the_jax_peer_agrees_with_the_recordings():
    result = run_python(ROOT / "benchmarks" / "jax_peer.py", 1, env={"XLA_FLAGS": ""})
    assert result.returncode == 0, result.stderr
    assert result.stdout.count("of the recording") == 2
