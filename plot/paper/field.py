"""Not in the paper: learned incentives and their rivals, in the benchmark."""

import pandas as pd
from matplotlib.axes import Axes

from lio.alg.registry import CONTROL
from lio.analysis.cells import aligned, as_csv, tabular
from lio.analysis.games import REFERENCES, TITLES
from lio.analysis.overview import NOTE, Column, cells, overview
from lio.files.writing import write_text
from lio.plot.drawing import curve, cut_off_below
from lio.plot.paper.sheet import Sheet, main
from lio.plot.style import BLACK, COLOURS, COLUMN_WIDTH, PAGE_WIDTH, look_of

RUNS = ["benchmark", "rewards"]
CURVE_COLOURS = [*COLOURS[:5], BLACK]  # within a panel; a method's own would repeat there


def draw(sheet: Sheet) -> None:
    if games := sheet.study("benchmark"):
        table = overview(games)
        _results(sheet, games, table)
        _curves(sheet, games, table)
        note = f"{NOTE}\n" + "QUICK RUN: too short to show any result.\n" * sheet.quick
        write_text(sheet.out / "field.txt", text := f"{aligned(cells(table))}\n{note}")
        write_text(sheet.out / "field.tex", tabular(cells(table)))
        write_text(sheet.out / "field.csv", as_csv(table))
        print(f"\n{text}")
    if games := sheet.study("rewards"):
        table = overview(games)
        with sheet.figure(
            "field_rewards", 1, len(games), size=(COLUMN_WIDTH * len(games), 1.5)
        ) as grid:
            for axes, game in zip(grid[0], games, strict=True):
                _dots(axes, table, game, "mean", "low", "high")
                axes.set(title=f"Coin[2], {game}", xlabel="own coin share", xlim=(0.45, 1.02))


def _results(sheet: Sheet, games: dict[str, Column], table: pd.DataFrame) -> None:
    columns = -(-(len(games) + 2) // 2)
    with sheet.figure("field", 2, columns, size=(PAGE_WIDTH, 4.8)) as grid:
        score, worst_off, *panels = grid.flat
        if "score" in table:
            _dots(score, table, next(iter(games)), "score", "score_low", "score_high")
            _dots(worst_off, table, next(iter(games)), "worst_off")
        score.set(title="all the games", xlabel="normalised score")
        worst_off.set(title="all the games", xlabel="the worst-off agent's gain")
        for axes, (game, (metric, _)) in zip(panels, games.items(), strict=False):
            _dots(axes, table, game, "mean", "low", "high")
            axes.set(title=TITLES[game], xlabel=metric.replace("_", " "))
        for axes in panels[len(games) :]:
            axes.set_axis_off()


def _dots(axes: Axes, table: pd.DataFrame, game: str, value: str, *interval: str) -> None:
    """Draw a dot and an interval for each method, in the colour of what it assumes."""
    methods, groups = list(table["method"].unique()), list(table["assumes"].unique())
    for row in table[table["game"] == game].to_dict("records"):
        place, colour = methods.index(row["method"]), COLOURS[groups.index(row["assumes"])]
        axes.plot(row[value], place, "o", color=colour, markersize=3.5, label=row["assumes"])
        axes.plot([row[end] for end in interval], [place] * len(interval), color=colour)
    axes.set_yticks(range(len(methods)), methods)
    axes.tick_params(labelleft=axes.get_subplotspec().is_first_col())  # type: ignore[union-attr]
    axes.set_ylim(len(methods) - 0.5, -0.5)


def _curves(sheet: Sheet, games: dict[str, Column], table: pd.DataFrame) -> None:
    """A row for each game, and a column for each kind of method, beside the control."""
    groups = table[table["method"] != CONTROL].groupby("assumes", sort=False)["method"].unique()
    size = PAGE_WIDTH, 1.5 * len(games) + 1.2
    with sheet.figure("field_curves", len(games), max(len(groups), 1), size=size) as grid:
        for row, (game, (metric, runs)) in zip(grid, games.items(), strict=True):
            for axes, methods in zip(row, groups, strict=False):
                colours = dict(zip(methods, CURVE_COLOURS, strict=False))
                for method in filter(runs.__contains__, [*methods, CONTROL]):
                    look = (colours[method], "-") if method in colours else look_of(method)
                    values = runs[method].by_seed(metric)
                    curve(axes, runs[method], values, *look).set_label(method)
                axes.sharey(row[0])
                axes.tick_params(labelleft=axes is row[0])
            low, high = REFERENCES[metric][game]
            cut_off_below(row[0], 2 * low - high)  # fights on Cleanup would flatten all else
            row[0].set_ylabel(f"{TITLES[game]}\n{metric.replace('_', ' ')}")
        for top, bottom, assumes in zip(grid[0], grid[-1], groups.index, strict=False):
            top.set_title(assumes)
            lines = top.get_legend_handles_labels()
            bottom.legend(*lines, loc="upper center", bbox_to_anchor=(0.5, -0.45))


if __name__ == "__main__":
    main(draw)
