"""Time the commands that a user waits for, on a small and a large run. Needs Linux.

python benchmarks/commands.py      (run it on an idle machine)

Each command has two cores and an empty compile cache.
"""

import os
import tempfile
from pathlib import Path

from speed import bare_import, seconds_of

# Each run's preset, and the steps of its study, its training and its audit.
RUNS = {"small": ("stag_hunt", 60_000), "large": ("ssd_harvest", 20_000)}
EPISODES = "run.eval_episodes=2 run.final_eval_episodes=2"


def commands(preset: str, steps: int) -> list[str]:
    length = f"run.seeds=2 run.steps={steps} run.eval_steps={steps // 4} {EPISODES}"
    return [
        f"train --config {preset}/lio_wages --out run {length}",
        "plot run --out run.png",
        "compare run",
        "payments run",
        "render run",
        f"audit run --steps {steps}",
        f"study --config {preset} --out study {length}",
    ]


if __name__ == "__main__":
    print(f"Importing TensorFlow takes {bare_import():.1f} s.", flush=True)
    for size, run in RUNS.items():
        with tempfile.TemporaryDirectory() as scratch:
            os.chdir(scratch)
            for index, command in enumerate(commands(*run)):
                cache = str(Path(scratch, f"cache{index}"))
                seconds = seconds_of("-m", "lio", *command.split(), LIO_CACHE_DIR=cache)
                print(f"{size} {command.split()[0]}: {seconds:.1f} s", flush=True)
