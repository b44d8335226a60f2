"""Choose each rival's one setting for `lio study benchmark`, from its sweep in experiments/rivals.

for each METHOD: lio sweep --config experiments/rivals/METHOD.yaml --out FOLDER/METHOD --job 1/1
python experiments/rival_scores.py FOLDER   (puts the finished sweeps in results/searches)
python experiments/rival_scores.py          (prints the scores from rivals.csv there)

A candidate's score is its mean collective return over the games, each scaled by its references.
"""

import json
import sys
from pathlib import Path

import pandas as pd

from lio.analysis.games import REFERENCES
from lio.studies.sweeps.sweep import last_evaluations

PATH = Path(__file__).parents[1] / "results" / "searches" / "rivals.csv"


def candidates(sweep: Path) -> pd.DataFrame:
    """Return a row for each combination of a finished sweep."""
    record = json.loads((sweep / "sweep.json").read_bytes())
    finals = last_evaluations(sweep, record["jobs"], "collective_return")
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
        new = candidates(path.parent)
        table = pd.concat([table[table["method"] != new["method"][0]], new])
    table.to_csv(PATH, index=False, float_format="%.6g")
    returns = table.pivot(index=["method", "settings"], columns="game", values="return")
    low, high = pd.DataFrame(REFERENCES["collective_return"])[returns.columns].values
    returns["score"] = ((returns - low) / (high - low)).fillna(0).mean(axis=1)
    print(returns.sort_values(["method", "score"], ascending=False).to_string(float_format="%.3f"))
