"""Undo each change of `lio_plus` in turn, and scale the rewards of each method.

python benchmarks/ablation.py [STUDY ...]      (resumable; writes results/ablation)
"""

import contextlib
import io
import sys

import lio
from lio.paper.plan import overrides

ROOM = "er_5_3/lio_plus run.seeds=8"
CLEANUP = "cleanup_10x10/lio_plus run.seeds=4 run.iterations=500"
UNCENTRED = "alg.centre_advantages=false"
ONE_EPISODE = "alg.episodes_per_update=1 run.eval_every=100"
STUDIES = {
    "room": [
        f"{ROOM} run.iterations=1500 {change}"
        for change in (
            "",
            UNCENTRED,
            "alg.gamma=0.99",
            "alg.lr_incentive=1e-3",
            "alg.lr_actor=1e-4",
            "alg.lr_incentive=0",
        )
    ]
    + [f"{ROOM} run.iterations=15000 alg.epsilon_iterations=2000 {ONE_EPISODE} {UNCENTRED}"],
    "ipd": [
        f"ipd/lio_plus run.seeds=10 {change}"
        for change in ("", UNCENTRED, "alg.cost_norm=l1", "alg.cost_weight=0")
    ],
    "cleanup": [
        f"{CLEANUP} {change}" for change in (UNCENTRED, "alg.funds=unlimited", "alg.lr_incentive=0")
    ],
    "scale": [
        f"{game}/{method} run.seeds=10 alg.reward_scale={scale}"
        for game in ("er_2_1", "ipd")
        for method in ("lio", "lio_plus", "mate", "designer")
        for scale in (0.1, 10)
    ],
}

for study in sys.argv[1:] or STUDIES:
    for trial in STUDIES[study]:
        preset, *settings = trial.split()
        own = [f"{key}={x}" for key, x in overrides(preset, False).items() if key[:4] == "alg."]
        with contextlib.redirect_stdout(io.StringIO()):
            out = f"results/ablation/{preset}/{','.join(settings) or 'whole'}"
            run = lio.train(preset, [*own, "run.first_seed=1000", *settings], out=out, resume=True)
        final = run.metrics.groupby("seed").tail(1)
        returns, threshold = final["collective_return"], run.record["game"]["success_above"]
        good = "" if threshold is None else f", {(returns > threshold).sum()} succeed"
        print(
            f"{trial}\n  {len(final)} seeds{good}, {returns.isna().sum()} non-finite; "
            f"mean {returns.mean():.2f}, "
            f"worst {returns.min():.2f}; {final['incentives_given'].mean():.1f} paid an episode",
            flush=True,
        )
