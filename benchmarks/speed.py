"""Time whole `lio train` runs, evaluation, logging and checkpoints included. Needs Linux.

python benchmarks/speed.py [GROUP ...]      (default: all but `gpu`; run it on an idle machine)
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd

REFERENCE_GFLOPS = 91
# group: (preset, cores or None for all, settings), ...
GROUPS = {
    "escape_room": [
        ("er_2_1", 1, "run.iterations=10000"),
        ("er_2_1", 1, "run.iterations=50000 run.seeds=1"),
        ("er_2_1", 2, "run.iterations=10000"),
        ("er_2_1", 2, "run.iterations=50000"),
        ("er_5_3", 1, "run.iterations=2000"),
    ],
    "agents": [
        ("er_2_1", 1, f"env.n_agents={n} run.seeds=2 run.iterations={4 * k} run.eval_every={k}")
        for n, k in [(5, 2000), (10, 500), (20, 100), (50, 20)]
    ],
    "baselines": [
        (f"er_2_1/{method}", 1, "run.iterations=6000")
        for method in ("pg", "pg_d", "pg_c", "ia", "central", "shared")
    ],
    "cleanup": [
        ("cleanup_7x7", 1, "run.iterations=1500"),
        ("cleanup_7x7", 1, "run.iterations=150 run.seeds=1 run.eval_every=50 env.max_steps=500"),
        ("cleanup_10x10", 1, "run.iterations=1500"),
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


def measure(
    preset: str, cores: int | None, settings: str, folder: Path, cache: Path
) -> dict[str, float]:
    began = time.monotonic()
    command = ["-m", "lio", "train", "--config", preset, "--out", str(folder)]
    command += [*["run.device=cpu"] * bool(cores), *settings.split()]
    process = start(command, cores, LIO_CACHE_DIR=str(cache))
    assert process.stdout is not None
    progress = [time.monotonic() for line in process.stdout if line.startswith("iteration")]
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{preset} failed")
    whole = time.monotonic() - began

    # A row is written one chunk after its evaluation, and the last is larger, so it is left out.
    metrics = pd.read_csv(folder / "metrics.csv")
    clock = metrics.groupby("iteration")["seconds"].first()
    clock = clock.iloc[:-1]
    each = (clock.iloc[-1] - clock.iloc[0]) / (clock.index[-1] - clock.index[0])
    return {
        "µs per seed-iteration": 1e6 * each / metrics["seed"].nunique(),
        "first progress, s": progress[0] - began,
        "whole run, s": whole,
        "peak memory, GB": usage.ru_maxrss / 1e6,
    }


def main() -> None:
    gflops = float(start(["-c", MATRIX_PRODUCT], 1).communicate()[0])
    print(f"One core does {gflops:.0f} GFLOP/s on a 1024² float32 product; multiply times by")
    print(f"{gflops / REFERENCE_GFLOPS:.2f} for a core that does {REFERENCE_GFLOPS}.\n")
    with tempfile.TemporaryDirectory() as scratch:
        for group in sys.argv[1:] or [name for name in GROUPS if name != "gpu"]:
            for index, (preset, cores, settings) in enumerate(GROUPS[group]):
                # Runs with the same preset and cores share a cache, so only the first compiles.
                cache = Path(scratch, f"cache-{preset}-{cores}")
                figures = measure(preset, cores, settings, Path(scratch, f"{group}{index}"), cache)
                shown = ", ".join(f"{name}: {value:,.1f}" for name, value in figures.items())
                print(f"{preset} {settings}, {cores or 'all'} core(s)\n  {shown}", flush=True)


if __name__ == "__main__":
    main()
