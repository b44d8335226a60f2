"""Choose each method's one setting for `lio reproduce field`, from its sweep in sweeps/field.

for each METHOD: lio sweep --config sweeps/field/METHOD.yaml --out FOLDER/METHOD
python benchmarks/field_tuning.py FOLDER     (adds the finished sweeps to results/field_tuning.csv)
python benchmarks/field_tuning.py            (prints the scores from that file)

In each game, the lowest collective return of any candidate scores 0 and the highest 1. A
candidate's score is the mean over the games.
"""

import json
import sys
from pathlib import Path

import pandas as pd

PATH = Path(__file__).parents[1] / "results" / "field_tuning.csv"


def candidates(sweep: Path) -> pd.DataFrame:
    combinations = json.loads((sweep / "sweep.json").read_bytes())["combinations"]
    rows = []
    for row in pd.read_csv(sweep / "ranking.csv").sort_values("combination").to_dict("records"):
        settings = combinations[row["combination"]]
        game, _, method = settings.pop("base").partition("/")
        named = " ".join(f"{key}={value}" for key, value in settings.items())
        rows.append({"method": method, "settings": named, "game": game, "return": row["mean"]})
    return pd.DataFrame(rows)


if __name__ == "__main__":
    tables = [pd.read_csv(PATH)] if PATH.exists() else []
    if sys.argv[1:]:
        tables += [
            candidates(path.parent) for path in sorted(Path(sys.argv[1]).glob("*/ranking.csv"))
        ]
    table = pd.concat(tables).drop_duplicates(["method", "settings", "game"], keep="last")
    table.to_csv(PATH, index=False, float_format="%.6g")
    returns = table.pivot(index=["method", "settings"], columns="game", values="return")
    scores = ((returns - returns.min()) / (returns.max() - returns.min())).fillna(0)
    returns["score"] = scores.mean(axis=1)
    print(returns.sort_values(["method", "score"], ascending=False).to_string(float_format="%.3f"))
