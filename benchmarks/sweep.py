"""A sweep's job of 64 combinations × 8 seeds, against 512 plain seeds.

python benchmarks/sweep.py [ITERATIONS]      (run it on an idle machine)
"""

import os
import subprocess
import sys
import tempfile
import time

ITERATIONS = sys.argv[1] if len(sys.argv) > 1 else 1000
VALUES = [k * 1e-5 for k in range(5, 13)]
VARY = [f"--vary=alg.{name}={VALUES}" for name in ("lr_actor", "lr_cost")]
COMMANDS = {
    "512 plain seeds": ["train", "run.seeds=512"],
    "64 × 8 in a sweep": ["sweep", *VARY, "run.seeds=8", "--job", "1/1"],  # without the recheck
}

for name, arguments in COMMANDS.items():
    with tempfile.TemporaryDirectory() as out:
        common = ["--config", "er_2_1", "--out", out, f"run.iterations={ITERATIONS}"]
        began = time.monotonic()
        subprocess.run(
            [sys.executable, "-m", "lio", *arguments, *common],
            stdout=subprocess.DEVNULL,
            env=os.environ | {"LIO_CACHE_DIR": ""},
            check=True,
        )
        print(f"{name}: {time.monotonic() - began:.1f} s, compiling included", flush=True)
