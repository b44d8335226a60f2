"""Not in the paper: learned incentives and their rivals, on the field's games."""

import pandas as pd
from matplotlib.axes import Axes

from lio.plot.paper.field_design import GAMES, METHODS, OTHER_REWARDS
from lio.plot.paper.field_tables import names, rows_of, title, write_tables
from lio.plot.paper.sheet import Sheet, main
from lio.plot.style import PAGE_WIDTH, look_of

RUNS = [f"field/{game}/{method}" for game in GAMES | OTHER_REWARDS for method in METHODS]
# The columns of curves: LIO and its kin, protocols and gifts, and changed preferences.
FAMILIES = [
    ["lio_auto", "fixed_shares", "lio", "adalign"],
    ["mate", "drive", "lase"],
    [method for method, facts in METHODS.items() if not facts.is_selfish],
]


def draw(sheet: Sheet) -> None:
    results, other_rewards = rows_of(sheet, GAMES), rows_of(sheet, OTHER_REWARDS)
    with sheet.figure("field", 2, 3, size=(PAGE_WIDTH, 4.4)) as grid:
        score, *panels = grid.flat
        _dots(sheet, score, results, "score", "all five games", "normalised score")
        for axes, (game, (metric, *_)) in zip(panels, GAMES.items(), strict=True):
            _dots(sheet, axes, _of(results, game), "iqm", title(game), metric.replace("_", " "))
    with sheet.figure("field_rewards", 2, 3, size=(PAGE_WIDTH, 4.4)) as grid:
        for axes, game in zip(grid.flat, OTHER_REWARDS, strict=True):
            _dots(
                sheet,
                axes,
                _of(other_rewards, game),
                "iqm",
                f"Coin[2], {title(game)}",
                "own coin share",
            )
            axes.set_xlim(0, 1.05)
    with sheet.figure("field_curves", len(GAMES), len(FAMILIES), size=(PAGE_WIDTH, 9.5)) as grid:
        for row, (game, (metric, *_)) in zip(grid, GAMES.items(), strict=True):
            for axes, methods in zip(row, FAMILIES, strict=True):
                axes.sharey(row[0])
                shown = [*methods, "no_incentives"]
                sheet.returns(
                    axes, title(game), f"field/{game}", shown, metric, x="steps", smooth=3
                )
        for axes in grid[-1]:
            axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.4))
    if len(results):
        write_tables(sheet, results, other_rewards)


def _of(table: pd.DataFrame, game: str) -> pd.DataFrame:
    return table[table["game"] == game] if len(table) else table


def _dots(
    sheet: Sheet, axes: Axes, rows: pd.DataFrame, column: str, heading: str, label: str
) -> None:
    """Draw a dot and an interval for each method. Those that are not selfish are shaded."""
    found = {row["method"]: row for row in rows.dropna(axis=1, how="all").to_dict("records")}
    for place, (method, facts) in enumerate(METHODS.items()):
        row, colour = found.get(method, {}), look_of(method).colour
        if pd.isna(row.get(column)):
            axes.text(
                0.03, place, "not run", va="center", size=7, transform=axes.get_yaxis_transform()
            )
        else:
            axes.plot(row[column], place, "o", color=colour, markersize=3.5)
        if f"{column}_low" in row:
            axes.hlines(place, row[f"{column}_low"], row[f"{column}_high"], color=colour)
        if not facts.is_selfish:
            axes.axhspan(place - 0.5, place + 0.5, color="0.93", linewidth=0, zorder=0)
    axes.set_yticks(range(len(METHODS)), list(names(sheet).values()))
    axes.tick_params(labelleft=axes.get_subplotspec().is_first_col())  # type: ignore[union-attr]
    axes.set(title=heading, xlabel=label, ylim=(len(METHODS) - 0.5, -0.5))


if __name__ == "__main__":
    main(draw)
