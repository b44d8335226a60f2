"""Train and audit the runs behind "Would cooperation last?" in docs/results.md.

python benchmarks/audits.py FOLDER      (adds the missing ones to results/audit.csv; resumes)
python benchmarks/audits.py             (prints the tables from that file)
"""

import sys
from pathlib import Path

import pandas as pd

import lio
from lio.paper.publish import clean_commit
from lio.plot.audit import summary

PATH = Path(__file__).parents[1] / "results" / "audit.csv"
PRESETS = [
    f"{game}/{method}" for game in ("er_3_2", "ipd", "coin_2") for method in ("lio", "lio_auto")
]
SEEDS = {"run.seeds": 10, "run.first_seed": 1000}
STEPS = 300_000  # for each best response

table = pd.read_csv(PATH) if PATH.exists() else pd.DataFrame({"preset": []})
for preset in PRESETS:
    if sys.argv[1:] and preset not in set(table["preset"]):
        run = lio.train(preset, SEEDS, out=Path(sys.argv[1], preset), resume=True)
        rows = lio.audit(run, steps=STEPS).assign(preset=preset, commit=clean_commit(run)[:10])
        table = pd.concat([table, rows], ignore_index=True) if len(table) else rows
        table.to_csv(PATH, index=False, float_format="%.5g")
for preset, rows in table.groupby("preset", sort=False):
    print(f"{preset}: {summary(rows)}")
