"""Choose each baseline's settings by short runs, on seeds that no figure uses.

python benchmarks/baseline_settings.py [GAME/METHOD ...]      (resumable; writes results/choices)
"""

import contextlib
import io
import sys

import lio

RELEASED = "lr_actor=1e-3 epsilon_start=1 epsilon_end=0.1 epsilon_iterations=1000"
FORK = "lr_actor=1e-4 epsilon_start=0.5 epsilon_end=0.05 epsilon_iterations=100"
LOLA = [f"lr_actor={a} lr_lookahead={b}" for a in (0.01, 0.1) for b in (0.01, 0.1, 1)]

# preset: (seeds, iterations, candidates)
TRIALS = {
    **{
        f"{g}/{m}": (10, 30_000, [RELEASED, FORK])
        for g in ("er_2_1", "er_3_2")
        for m in ("pg", "pg_d")
    },
    **{f"er_2_1/{m}": (6, 500, LOLA) for m in ("lola_d", "lola_c")},
    **{
        f"cleanup_7x7/{m}": (2, 10_000, ["lr_actor=1e-3", "lr_actor=1e-4"])
        for m in ("ac_d", "ac_c")
    },
}

for preset in sys.argv[1:] or TRIALS:
    seeds, iterations, candidates = TRIALS[preset]
    for candidate in candidates:
        settings = [f"run.seeds={seeds}", f"run.iterations={iterations}", "run.first_seed=500"]
        settings += [f"alg.{setting}" for setting in candidate.split()]
        with contextlib.redirect_stdout(io.StringIO()):
            out = f"results/choices/{preset}/{candidate.replace(' ', ',')}"
            final = lio.train(preset, settings, out=out, resume=True).metrics.tail(seeds)
        broken = (final["diverged_at"] > 0).sum()
        mean = final["collective_return"].mean()
        print(f"{preset:<18}{mean:7.2f}  {broken} non-finite  {candidate}", flush=True)
