"""The tables of the benchmark of learned incentives."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from lio.plot import statistics
from lio.plot.cells import Cells, aligned, as_csv, estimate_cell, shown, tabular
from lio.plot.comparison import comparison, last_values, with_scores
from lio.plot.comparison_text import cell
from lio.plot.experiments import Experiment
from lio.plot.games import TITLES
from lio.plot.paper.field_design import (
    GAMES,
    METHODS,
    OTHER_REWARDS,
    PUBLISHED,
    PUBLISHED_STEPS,
    Game,
)
from lio.plot.paper.sheet import Sheet
from lio.plot.style import look_of
from lio.runs.files import write_text


def rows_of(sheet: Sheet, games: Mapping[str, Game]) -> pd.DataFrame:
    """Return the rows of `comparison` on each game's own metric, with more figures beside them."""
    tables, finals = [], []
    for game, (metric, *_) in games.items():
        found = {method: run for method in METHODS if (run := sheet.find(f"{game}/{method}"))}
        if found:
            beside = pd.DataFrame(map(_beside, found.values()))
            table = comparison(list(found.values()), metric).join(beside)
            tables.append(table.assign(game=game, method=list(found)))
            finals += [last_values(run, metric) for run in found.values()]
    if not tables:
        return pd.DataFrame()
    table = with_scores(pd.concat(tables, ignore_index=True), finals)
    # Each run moves its game's scale, so a score from some of them would mislead.
    if len(table) < len(games) * table["method"].nunique():
        table[table.filter(regex="^(score|beats_overall)").columns] = np.nan
    return table


def _beside(run: Experiment) -> dict[str, float]:
    returns = np.stack([last_values(run, f"return_{k}") for k in range(run.n_agents)], axis=1)
    pay = "transfers" if run.columns("transfers") else "incentives_given"
    by_seed = {
        "return": last_values(run, "collective_return"),
        "equality": equality(returns),
        "pay": last_values(run, pay),
    }
    figures: dict[str, float] = {}
    for figure, values in by_seed.items():
        found = statistics.estimate(statistics.iqm, values[np.isfinite(values)])
        figures |= found.columns(figure)
    return figures


def equality(returns: np.ndarray) -> np.ndarray:
    """Return 1 − Σᵢⱼ|Rᵢ − Rⱼ| / (2N·Σᵢ|Rᵢ|) for `[seed, agent]` mean returns.

    The field divides by ΣᵢRᵢ. That is the same until a return is negative, and then unbounded.
    """
    gaps = np.abs(returns[:, :, None] - returns[:, None]).sum(axis=(1, 2))
    sizes = 2 * returns.shape[1] * np.abs(returns).sum(axis=1)
    return np.asarray(1 - gaps / np.where(sizes == 0, 1, sizes))


def write_tables(sheet: Sheet, main: pd.DataFrame, other_rewards: pd.DataFrame) -> None:
    def plain(column: str) -> Callable[[Any], str]:
        return lambda row: estimate_cell(row[column], np.nan, np.nan)

    own = _by_games(main, "each game's own metric", lambda row: cell(row, "iqm"))
    scores = {row["method"]: cell(row, "score") for row in main.to_dict("records")}
    score_column = ["normalised score", *(scores.get(method, "") for method in METHODS)]
    tables = [
        [[*row, score] for row, score in zip(own, score_column, strict=True)],
        _by_games(main, "collective return", lambda row: cell(row, "return")),
        _by_games(main, "equality", plain("equality")),
        _by_games(main, "pay in an episode", plain("pay")),
        [
            ["what an agent knows of the others", ""],
            *([name(m), METHODS[m].needs] for m in METHODS),
        ],
        [["as published", *(f"{TITLES[game]}, {n} steps" for game, n in PUBLISHED_STEPS.items())]]
        + [[method, *(shown("{:g}", x) for x in each)] for method, each in PUBLISHED.items()],
    ]
    if len(other_rewards):
        tables.append(
            _by_games(other_rewards, "Coin[2] own-coin share", lambda row: cell(row, "iqm"))
        )
    notes = "Interquartile means [95% intervals]. * changes what the agents want.\n"
    notes += "The score is a mean, from a game's worst seed (0) to its best (1).\n"
    notes += "QUICK RUN: too short to show any result.\n" * sheet.quick
    write_text(sheet.out / "field.txt", "\n".join([notes, *map(aligned, tables)]))
    write_text(sheet.out / "field.tex", "\n".join(map(tabular, tables)))
    every = pd.concat([main, other_rewards]).drop(columns="run")
    write_text(sheet.out / "field.csv", as_csv(every.set_index(["game", "method"]).reset_index()))
    print(f"\n{notes}\n{aligned(tables[0])}")


def name(method: str) -> str:
    return look_of(method).name + " *" * (not METHODS[method].is_selfish)


def title(game: str) -> str:
    return TITLES.get(game) or game.partition("-")[2].replace("times_", "× ").replace("_", " ")


def _by_games(table: pd.DataFrame, heading: str, text: Callable[[Any], str]) -> Cells:
    games = GAMES if table["game"].iloc[0] in GAMES else OTHER_REWARDS
    cells = {
        (row["method"], row["game"]): text(row)
        + f" ({row['non_finite']} non-finite)" * bool(row["non_finite"])
        + " (unfinished)" * row["run"].endswith("(unfinished)")
        for row in table.to_dict("records")
    }
    rows = [[name(m), *(cells.get((m, game), "not run") for game in games)] for m in METHODS]
    return [[heading, *map(title, games)], *rows]
