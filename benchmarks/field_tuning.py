"""Choose each rival's one setting for `lio study benchmark`, from its sweep in sweeps/field.

for each METHOD: lio sweep --config sweeps/field/METHOD.yaml --out FOLDER/METHOD --job 1/1
python benchmarks/field_tuning.py FOLDER     (puts the finished sweeps in results/field_tuning.csv)
python benchmarks/field_tuning.py            (prints the scores from that file)

A candidate's score is its mean collective return over the games, each scaled by its references.
"""

import json
import sys
from pathlib import Path

import pandas as pd

from lio.plot.games import REFERENCES

PATH = Path(__file__).parents[1] / "results" / "field_tuning.csv"


def candidates(sweep: Path) -> pd.DataFrame:
    """Return a row for each combination, or none if the sweep is unfinished."""
    record = json.loads((sweep / "sweep.json").read_bytes())
    paths = [sweep / "metrics" / f"{job}.csv" for job in record["jobs"]]
    if not all(map(Path.exists, paths)):
        return pd.DataFrame()
    finals = pd.concat(pd.read_csv(path).query("iteration == iteration.max()") for path in paths)
    rows = []
    for number, returns in finals.groupby("combination")["collective_return"]:
        mean = returns.mean(skipna=False)  # a non-finite seed makes the game score 0
        settings = record["combinations"][number]
        game, _, method = settings.pop("base").partition("/")
        named = " ".join(f"{key}={value}" for key, value in settings.items())
        rows.append({"method": method, "settings": named, "game": game, "return": mean})
    return pd.DataFrame(rows)


if __name__ == "__main__":
    table = pd.read_csv(PATH)
    for path in sorted(Path(sys.argv[1]).glob("*/sweep.json")) if sys.argv[1:] else ():
        if len(new := candidates(path.parent)):
            table = pd.concat([table[table["method"] != new["method"][0]], new])
    table.to_csv(PATH, index=False, float_format="%.6g")
    returns = table.pivot(index=["method", "settings"], columns="game", values="return")
    low, high = pd.DataFrame(REFERENCES["collective_return"])[returns.columns].values
    returns["score"] = ((returns - low) / (high - low)).fillna(0).mean(axis=1)
    print(returns.sort_values(["method", "score"], ascending=False).to_string(float_format="%.3f"))
