"""The tables of the benchmark of learned incentives."""

from collections.abc import Callable, Mapping
from functools import partial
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
from lio.runs.files import write_text

_NOTES = """\
Interquartile means [95% intervals], or (each seed) if few. * changes what the agents want.
The score is a mean, from each game's lower reference (0) to its upper one (1).
"""


def rows_of(sheet: Sheet, games: Mapping[str, Game]) -> pd.DataFrame:
    """Return the rows of `comparison` on each game's own metric, with more figures beside them."""
    tables, finals = [], []
    for game, (metric, *_) in games.items():
        found = {method: run for method in METHODS if (run := sheet.find(f"field/{game}/{method}"))}
        if found:
            beside = pd.DataFrame(map(_beside, found.values()))
            table = comparison(list(found.values()), metric).join(beside)
            tables.append(table.assign(game=game, method=list(found)))
            finals += [last_values(run, metric) for run in found.values()]
    if not tables:
        return pd.DataFrame()
    table = with_scores(pd.concat(tables, ignore_index=True), finals)
    if table["game"].nunique() < len(games):  # a score is over all the games
        table[table.filter(regex="^(score|beats_overall)").columns] = np.nan
    return table


def _beside(run: Experiment) -> dict[str, float]:
    """A run that was published without its payoffs has no equality."""
    columns = {"return": "collective_return", "equality": "equality", "pay": "incentives_given"}
    figures: dict[str, float] = {}
    for figure, column in columns.items():
        values = last_values(run, column) if run.columns(column) else np.zeros(0)
        found = statistics.iqm(values[np.isfinite(values)])
        figures |= found.columns(figure)
    return figures


def write_tables(sheet: Sheet, main: pd.DataFrame, other_rewards: pd.DataFrame) -> None:
    tables = [
        _headline(main),
        _by_games(main, GAMES, "collective return", partial(cell, name="return")),
        _by_games(main, GAMES, "pay in an episode", partial(_plain, column="pay")),
        _needs(),
        _published(),
    ]
    if main["equality"].notna().any():
        tables.append(_by_games(main, GAMES, "equality", partial(_plain, column="equality")))
    if len(other_rewards):
        heading = "Coin[2] own-coin share"
        tables.append(_by_games(other_rewards, OTHER_REWARDS, heading, partial(cell, name="iqm")))
    named = names(sheet)
    tables = [[[named.get(first, first), *rest] for first, *rest in table] for table in tables]
    notes = _NOTES + "QUICK RUN: too short to show any result.\n" * sheet.quick
    write_text(sheet.out / "field.txt", "\n".join([notes, *map(aligned, tables)]))
    write_text(sheet.out / "field.tex", "\n".join(map(tabular, tables)))
    every = pd.concat([main, other_rewards]).drop(columns="run")
    write_text(sheet.out / "field.csv", as_csv(every.set_index(["game", "method"]).reset_index()))
    print(f"\n{notes}\n{aligned(tables[0])}")


def _headline(main: pd.DataFrame) -> Cells:
    own = _by_games(main, GAMES, "each game's own metric", partial(cell, name="iqm"))
    scores = {row["method"]: cell(row, "score") for row in main.to_dict("records")}
    column = ["normalised score", *(scores.get(method, "") for method in METHODS)]
    return [[*row, score] for row, score in zip(own, column, strict=True)]


def _needs() -> Cells:
    rows = [[method, facts.needs] for method, facts in METHODS.items()]
    return [["what an agent knows of the others", ""], *rows]


def _published() -> Cells:
    games = [f"{TITLES[game]}, {steps} steps" for game, steps in PUBLISHED_STEPS.items()]
    rows = [[method, *(shown("{:g}", x) for x in each)] for method, each in PUBLISHED.items()]
    return [["as plotted in arXiv 2601.06382", *games], *rows]


def _plain(row: Any, column: str) -> str:
    return estimate_cell(row[column], np.nan, np.nan)


def names(sheet: Sheet) -> dict[str, str]:
    return {name: sheet.label(name) + " *" * (not x.is_selfish) for name, x in METHODS.items()}


def title(game: str) -> str:
    return TITLES.get(game) or game.partition("-")[2].replace("times_", "× ").replace("_", " ")


def _by_games(
    table: pd.DataFrame, games: Mapping[str, Game], heading: str, text: Callable[[Any], str]
) -> Cells:
    cells = {
        (row["method"], row["game"]): text(row)
        + f" ({row['non_finite']} non-finite)" * bool(row["non_finite"])
        + " (unfinished)" * row["run"].endswith("(unfinished)")
        for row in table.to_dict("records")
    }
    rows = [[m, *(cells.get((m, game), "not run") for game in games)] for m in METHODS]
    return [[heading, *map(title, games)], *rows]
