"""The table of methods by games, with which a study of several games begins."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lio.alg.registry import CONTROL, METHODS, Assumes
from lio.analysis.cells import Cells, shown
from lio.analysis.comparison import comparison, with_scores
from lio.analysis.comparison_text import cell
from lio.analysis.experiments import Experiment
from lio.analysis.games import REFERENCES, game_names

NOTE = (
    "A score scales each game by fixed references. The worst-off agent's gain is over "
    f"{CONTROL}, in equal shares of the range between those references, "
    "and counts only pay that somebody bears."
)
_GROUPS = [*map(str, Assumes), ""]


class Column(NamedTuple):
    """The runs of one game."""

    metric: str
    runs: Mapping[str, Experiment]  # by method


def overview(games: Mapping[str, Column]) -> pd.DataFrame:
    """Return a row for each run, grouped by what its method assumes.

    Only a method that has played all the games gets the figures that span them.
    """
    # A study may give any name to any rules, so references go by the rules.
    presets = game_names([next(iter(runs.values())) for _, runs in games.values()])
    tables, finals = [], []
    references: dict[str, Any] = {}
    for (game, (metric, runs)), preset in zip(games.items(), presets, strict=True):
        references[game] = REFERENCES.get(metric, {}).get(preset)
        finals += [run.last(metric) for run in runs.values()]
        tables.append(
            comparison(list(runs.values()), metric).assign(
                game=game,
                method=list(runs),
                assumes=list(map(_assumes, runs.values())),
                collective_return=[_mean(run, "collective_return") for run in runs.values()],
                worst_off_here=_worst_off_gains(runs, preset),
            )
        )
    table = pd.concat(tables, ignore_index=True).drop(columns="run")
    if all(references.values()):
        gains = table.pivot(index="game", columns="method", values="worst_off_here")
        table["worst_off"] = table["method"].map(gains.mean(skipna=False))
        table = with_scores(table, finals, references)
        table = table.sort_values("score", ascending=False, kind="stable")
    return table.sort_values("assumes", key=lambda x: x.map(_GROUPS.index), kind="stable")


def cells(table: pd.DataFrame) -> Cells:
    """Lay `overview` out with a row for each method."""
    metrics = dict(table.sort_index()[["game", "metric"]].values)
    heads = [f"{game}, {x}".removesuffix(", collective_return") for game, x in metrics.items()]
    is_scored, sizes = "score" in table, table["mean"].abs().groupby(table["game"]).max().fillna(1)
    lines = [["mean at the end", "assumes", *heads, *["score", "worst-off gain"] * is_scored]]
    for method, rows in table.groupby("method", sort=False):
        own = {
            row["game"]: cell(row, "mean", sizes[row["game"]])
            + f" ({row['non_finite']} non-finite)" * bool(row["non_finite"])
            for row in rows.to_dict("records")
        }
        first = rows.iloc[0]
        lines.append([str(method), first["assumes"], *(own.get(game, "") for game in metrics)])
        if is_scored:
            lines[-1] += [cell(first, "score", 1), shown("{:z.2f}", first["worst_off"])]
    return lines


def _mean(run: Experiment, metric: str) -> float:
    return float(pd.Series(run.last(metric)).mean())


def _assumes(run: Experiment) -> str:
    alg = run.runs[0].config["alg"]
    return "" if alg.get("factory") else str(METHODS[alg["name"]].assumes or "")


def _worst_off_gains(runs: Mapping[str, Experiment], preset: str) -> list[float]:
    low, high = REFERENCES["collective_return"].get(preset, (np.nan, np.nan))
    worst = {
        k: pd.Series(x.worst_off()).mean() * x.n_agents / (high - low) for k, x in runs.items()
    }
    return [share - worst.get(CONTROL, np.nan) for share in worst.values()]
