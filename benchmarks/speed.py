"""Time whole `lio train` runs, evaluation, logging and checkpoints included. Needs Linux.

python benchmarks/speed.py [GROUP ...]      (default: all but `gpu`; run it on an idle machine)
"""

import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import pandas as pd

from lio.runs.checkpoints import Checkpoints

SHARED = ["no_incentives", "lio_auto", "lio_wages"]
SPREAD = "env.factory=mpe2.simple_spread_v4:parallel_env env.max_steps=25"
JAX_SPREAD = "env.factory=jaxmarl:make env.kwargs.env_id=MPE_simple_spread_v3 env.max_steps=25"
RIVERS = "env.factory=economies:Rivers run.seeds=1"
EXAMPLES = str(Path(__file__).resolve().parents[1] / "examples")


def short(every: int) -> str:
    """Three evaluations of two episodes, which take about the share that they do of a full run."""
    episodes = "run.eval_episodes=2 run.final_eval_episodes=2"
    return f"run.iterations={3 * every} run.eval_every={every} {episodes}"


# group: (preset, cores or None for all, settings), ...
GROUPS = {
    "escape_room": [
        ("er_2_1", 1, "run.iterations=10000"),
        ("er_2_1", 1, "run.iterations=30000 run.seeds=1"),
        ("er_2_1", 2, "run.iterations=10000"),
        ("er_2_1", 2, "run.iterations=10000"),  # again, for the start-up of a repeat
    ],
    "start": [
        ("er_2_1/lio_wages", 2, "--payments"),  # the README's first command
        ("ssd_cleanup/lio_wages", 2, f"run.seeds=1 {short(2)}"),
        ("outside/lio_wages", 2, f"{JAX_SPREAD} run.seeds=1 {short(50)}"),
    ],
    "coin": [(f"coin_2/{method}", 1, f"run.seeds=10 {short(50)}") for method in SHARED],
    "harvest": [(f"harvest_12/{method}", 1, f"run.seeds=1 {short(30)}") for method in SHARED],
    "ssd_cleanup": [
        ("ssd_cleanup/summed_reward", 1, f"run.seeds=1 {short(40)}"),
        ("ssd_cleanup/lio_wages", 1, f"run.seeds=1 {short(30)}"),
        ("ssd_cleanup/lio_wages", 1, f"run.seeds=5 {short(5)}"),
    ],
    "scale": [
        ("ipd_150/lio_wages", 1, f"run.seeds=2 env.max_steps=600 {short(150)}"),
        ("ipd_150/lio_wages", 1, f"run.seeds=20 env.max_steps=600 {short(15)}"),
        ("ipd_150/lio_wages", 1, f"run.seeds=2 env.max_steps=6000 {short(15)}"),
        ("outside/lio_wages", 1, f"{RIVERS} env.pairs=5 {short(150)}"),
        ("outside/lio_wages", 1, f"{RIVERS} env.pairs=25 {short(15)}"),
    ],
    "in_python": [("outside/lio_wages", 2, f"{SPREAD} run.seeds=1 {short(5)}")],
    "baselines": [
        (f"er_2_1/{method}", 1, "run.iterations=6000")
        for method in ("pg", "pg_d", "pg_c", "central")
    ],
    "cleanup": [
        ("cleanup_7x7", 1, "run.iterations=1500 run.seeds=2"),
        ("cleanup_7x7", 1, "run.iterations=150 run.seeds=1 run.eval_every=50 env.max_steps=500"),
        ("cleanup_10x10", 1, "run.iterations=1500 run.seeds=1"),
    ],
    "cleanup_baselines": [
        (f"cleanup_7x7/{method}", 1, "run.iterations=3000 run.seeds=1")
        for method in ("ac", "ac_d", "ac_c", "ia", "central")
    ],
    # At the preset's rate of evaluation, 4,096 seeds would write two million rows.
    "gpu": [
        ("er_2_1", None, "run.device=gpu run.seeds=4096 run.eval_every=2500"),
        ("cleanup_7x7", None, "run.device=gpu run.seeds=256"),
    ],
}
MATRIX_PRODUCT = """
import timeit, numpy
a = numpy.ones((1024, 1024), "float32")
print(2 * 1024**3 / min(timeit.repeat(lambda: a @ a, number=1, repeat=30)) / 1e9)
"""


def start(arguments: list[str], cores: int | None, **variables: str) -> "subprocess.Popen[str]":
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    return subprocess.Popen(
        [sys.executable, *arguments],
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | variables,
        preexec_fn=lambda: os.sched_setaffinity(0, allowed),
    )


def seconds_of(*arguments: str, **variables: str) -> float:
    """Time one Python process on two cores."""
    began, process = time.monotonic(), start(list(arguments), 2, **variables)
    process.communicate()
    if process.returncode:
        raise SystemExit(f"{' '.join(arguments)} failed")
    return time.monotonic() - began


def bare_import() -> float:
    quiet = {"TF_CPP_MIN_LOG_LEVEL": "3", "TF_ENABLE_ONEDNN_OPTS": "0"}
    return statistics.median(seconds_of("-c", "import tensorflow", **quiet) for _ in range(3))


def arithmetic(folder: Path) -> float:
    """Return the FLOPs of one forward and backward pass through all the networks, for one step."""
    arrays = Checkpoints(folder).load(Checkpoints(folder).chosen(None))
    own = r"method/(inner/)*(policy|incentive|\w*critic/value|[\w/]+/network)/\d+"
    kernels = [x[0] for name, x in arrays.items() if re.fullmatch(own, name) and x.ndim > 3]
    # A convolution's kernel is used at every place, and the dense layer after it reads them all.
    places = [b.shape[1] // a.shape[-1] if a.ndim > 3 else 1 for a, b in pairwise(kernels)]
    return 6.0 * sum(x.size * n for x, n in zip(kernels, [*places, 1], strict=True))


def measure(
    preset: str, cores: int | None, settings: str, folder: Path, cache: Path
) -> dict[str, float]:
    began = time.monotonic()
    command = ["-m", "lio", "train", "--config", preset, "--out", str(folder)]
    command += [*["run.device=cpu"] * bool(cores), *settings.split()]
    process = start(command, cores, LIO_CACHE_DIR=str(cache), PYTHONPATH=EXAMPLES)
    assert process.stdout is not None
    progress = [time.monotonic() for line in process.stdout if line.startswith("iteration")]
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{preset} failed")
    whole = time.monotonic() - began

    # A row is written one chunk after its evaluation, and the last is larger, so it is left out.
    metrics = pd.read_csv(folder / "metrics.csv")
    clock = metrics.groupby("iteration")["seconds"].first()
    clock = clock.iloc[1:-1]  # the first, of untrained play, follows the start-up
    each = (clock.iloc[-1] - clock.iloc[0]) / (clock.index[-1] - clock.index[0])
    each /= metrics["seed"].nunique()
    real = metrics["env_steps"].sum() / metrics["iteration"].sum()
    return {
        "µs per seed-iteration": 1e6 * each,
        "real game steps a second": real / each,
        "MFLOP per seed-iteration": real * arithmetic(folder) / 1e6,
        "first progress, s": progress[0] - began,
        "whole run, s": whole,
        "peak memory, GB": usage.ru_maxrss / 1e6,
    }


def main() -> None:
    gflops = float(start(["-c", MATRIX_PRODUCT], 1).communicate()[0])
    print(f"One core does {gflops:.0f} GFLOP/s on a 1024² float32 product.")
    print(f"Importing TensorFlow takes {bare_import():.1f} s.\n", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        for group in sys.argv[1:] or [name for name in GROUPS if name != "gpu"]:
            for index, (preset, cores, settings) in enumerate(GROUPS[group]):
                # Only a run that is repeated finds its program in the cache.
                cache = Path(scratch, f"cache-{preset}-{cores}-{settings}")
                figures = measure(preset, cores, settings, Path(scratch, f"{group}{index}"), cache)
                shown = ", ".join(f"{name}: {value:,.1f}" for name, value in figures.items())
                print(f"{preset} {settings}, {cores or 'all'} core(s)\n  {shown}", flush=True)


if __name__ == "__main__":
    main()
