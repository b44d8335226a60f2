"""Train MATE, DRIVE and their learner alone as published, for the table in docs/baselines.md.

python benchmarks/rival_results.py train [OUT]    (resumes; start one for each core)
python benchmarks/rival_results.py collect [OUT]  (writes results/rivals.csv)
python benchmarks/rival_results.py                (prints the table from that file)

A run that is in that file is not trained again. Remove the file to repeat them all.
"""

import pandas as pd
from reports import Report

# One seed's batch already fills a core's cache, so shards of one are the fastest.
SETTINGS = {"run.seeds": 10, "run.first_seed": 1000, "run.threads": 1, "run.shard_size": 1}
SETTINGS |= {"run.iterations": 4000, "run.eval_every": 100}  # the length of DRIVE's experiments
RUNS = {
    (game, method): (f"{game}/{method}", SETTINGS | {"alg.learner": "monte_carlo"})
    for method in ("mate", "drive", "no_incentives")
    for game in ("ipd_150", "coin_2")
}


def show(table: pd.DataFrame) -> None:
    table["figure"] = table["cooperation"].fillna(table["own_coin_share"])
    print(table.groupby(["game", "method"])["figure"].describe().round(3).to_string())


if __name__ == "__main__":
    Report("rivals", RUNS, ["collective_return", "cooperation", "own_coin_share"]).main(show)
