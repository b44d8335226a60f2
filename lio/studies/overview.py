"""The table of methods by games with which a study of several games begins."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from lio.alg.registry import METHODS, Assumes
from lio.plot.cells import shown
from lio.plot.comparison import comparison, last_values, with_scores
from lio.plot.comparison_text import cell
from lio.plot.games import REFERENCES, game_names
from lio.studies.answers import WORST_OFF, Found, Table
from lio.studies.design import CONTROL

NOTE = (
    "A score scales each game by fixed references. The worst-off agent's gain is over "
    f"{CONTROL}, in equal shares of the range between those references."
)
_GROUPS = [*map(str, Assumes), ""]


def overview_of(by_game: Mapping[str, Sequence[Found]]) -> Table:
    """Only a method that has played all the games gets the figures that span them."""
    # A study may give any name to any rules, so references go by the rules.
    presets = game_names([runs[0].experiment for runs in by_game.values()])
    tables, finals = [], []
    references: dict[str, Any] = {}
    for (game, runs), preset in zip(by_game.items(), presets, strict=True):
        metric = runs[0].cell.metric or "collective_return"
        references[game] = REFERENCES.get(metric, {}).get(preset)
        finals += [last_values(run.experiment, metric) for run in runs]
        tables.append(
            comparison([run.experiment for run in runs], metric).assign(
                game=game,
                method=[run.method for run in runs],
                assumes=list(map(_assumes, runs)),
                worst_off_here=_worst_off_gains(runs, preset),
            )
        )
    table = pd.concat(tables, ignore_index=True).drop(columns="run")
    if is_scored := all(references.values()):
        gains = table.pivot(index="game", columns="method", values="worst_off_here")
        table["worst_off"] = table["method"].map(gains.mean(skipna=False))
        table = with_scores(table, finals, references)
        table = table.sort_values("score", ascending=False, kind="stable")
    table = table.sort_values("assumes", key=lambda x: x.map(_GROUPS.index), kind="stable")

    heads = [", ".join(filter(None, [game, runs[0].cell.metric])) for game, runs in by_game.items()]
    cells = [["mean at the end", "assumes", *heads, *["score", "worst-off gain"] * is_scored]]
    for method, rows in table.groupby("method", sort=False):
        own = {row["game"]: cell(row, "mean") for row in rows.to_dict("records")}
        first = rows.iloc[0]
        cells.append([str(method), first["assumes"], *(own.get(game, "") for game in by_game)])
        if is_scored:
            cells[-1] += [cell(first, "score"), shown("{:z.2f}", first["worst_off"])]
    return Table("overview", table, cells)


def _assumes(run: Found) -> str:
    config = run.cell.config
    return "" if "alg" in config.factories else str(METHODS[config.alg.name].assumes or "")


def _worst_off_gains(runs: Sequence[Found], preset: str) -> list[float]:
    low, high = REFERENCES["collective_return"].get(preset, (np.nan, np.nan))
    share = (high - low) / len(runs[0].findings.agents)
    worst = {run.method: pd.Series(run.payoffs()[WORST_OFF]).mean() for run in runs}
    return [(payoff - worst.get(CONTROL, np.nan)) / share for payoff in worst.values()]
