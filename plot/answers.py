"""The small figures behind a study's answers. Each is a column wide, so that it fits a phone."""

import textwrap
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lio.analysis.audit import DEVIATIONS
from lio.analysis.experiments import Experiment
from lio.analysis.pay import Rows, action_in_words
from lio.analysis.payoffs import Change
from lio.plot.canvas import legend, panels
from lio.plot.drawing import curve
from lio.plot.style import BLACK, BLUE, COLUMN_WIDTH, GREEN, GREY, ORANGE, VERMILION, look_of
from lio.terminal import shortened

_MOST_BARS = 10
_LONGEST_NAME = 16
_LONGEST_TITLE = 44


def payoff(change: Change, run: Experiment, control: Experiment, font: str | None = None) -> Figure:
    """Draw one agent's payoff over training. The runs' labels are their methods."""
    with panels(1, 1, font=font) as (figure, grid):
        entries = [
            (curve(grid[0, 0], x, pd.DataFrame(values), *look_of(x.label), "steps"), x.label)
            for x, values in ((run, change.paid), (control, change.unpaid))
        ]
        grid[0, 0].set(title=shortened(change.name, _LONGEST_TITLE), ylabel="payoff")
        legend(figure, [(line, shortened(name, _LONGEST_TITLE)) for line, name in entries])
    return figure


def flows(rows: Rows, font: str | None = None) -> Figure:
    """Draw a bar for each pair of agents, in the direction of its net flow."""
    table: Any = pd.DataFrame(rows).set_index(["giver", "recipient"])
    kinds = ["wages", "shares"] if "wages" in table else ["paid", "fined"]
    table = table[kinds] * [1, 1 if "wages" in table else -1]
    back = table.reindex(table.index.swaplevel(), fill_value=0).set_axis(table.index)
    net = (table - back).sum(axis=1)
    pairs = list({frozenset(pair): pair for pair in net.sort_values().index}.values())
    shown = table.abs().add(back.abs()).sum(axis=1)[pairs].nlargest(_MOST_BARS).index
    with _bars_for(len(shown), font) as (figure, grid):
        axes, places = grid[0, 0], np.arange(len(shown))
        ends, entries = np.zeros((2, len(shown))), []  # of the bars so far, to the left and right
        for kind, colour in zip(kinds, (BLUE, ORANGE), strict=True):
            for sizes in (table.loc[shown, kind].to_numpy(), -back.loc[shown, kind].to_numpy()):
                side = (sizes > 0).astype(int)
                bars = axes.barh(places, sizes, 0.6, ends[side, places], color=colour)
                ends[side, places] += sizes
            entries.append((bars[0], kind))
        entries.append((axes.plot(net[shown], places, "D", color=BLACK, ms=3.5)[0], "net"))
        _name_rows(axes, [" → ".join(map(_short, pair)) for pair in shown])
        axes.set_xlabel(
            "in an episode" + "; left is paid back" * bool(back.loc[shown].any(axis=None))
        )
        if len(shown) < len(pairs):
            figure.suptitle(f"the {len(shown)} largest of {len(pairs)} pairs")
        legend(figure, entries)
    return figure


def deal(rows: Rows, font: str | None = None) -> Figure:
    """Draw the cases of one deal: the pay, beside what its action costs and gains."""
    first, table = rows[0], pd.DataFrame(rows)
    giver, recipient = _short(first["giver"]), _short(first["recipient"])
    bars = {
        f"costs {recipient}": table["cost"],
        "pay": table["pay"],
        f"gains {giver}": table["gain"],
    }
    names = [
        "\n".join(
            [
                *(textwrap.fill(shortened(x, 52), 26) for x in (when or "always").split(" and ")),
                f"taken at {taken:.0%}",
            ]
        )
        for when, taken in zip(table["when"], table["taken"].fillna(0), strict=True)
    ]
    title = f"{giver} pays {recipient} for {action_in_words(_short(first['action']))}"
    return _grouped(bars, names, [VERMILION, BLUE, GREEN], "at one step", title, font)


def deals(rows: Sequence[dict[str, Any]], font: str | None = None) -> list[Figure]:
    pairs = dict.fromkeys((row["giver"], row["recipient"]) for row in rows)
    return [deal([x for x in rows if (x["giver"], x["recipient"]) == p], font) for p in pairs]


def temptations(trials: pd.DataFrame) -> Figure:
    """Draw the mean gains of an audit whose agents are named."""
    gains = trials.groupby(["agent", "incentives"], sort=False)["gain"].mean().unstack(sort=False)
    gains = gains.loc[gains.fillna(-np.inf).max(axis=1).nlargest(_MOST_BARS).index]
    kinds = DEVIATIONS | {"off": "by acting otherwise, with all pay off"}
    colours = dict(zip(kinds, (VERMILION, ORANGE, BLUE, GREY), strict=True))
    known = [key for key in kinds if key in gains]
    bars, names = {kinds[key]: gains[key] for key in known}, [*map(_short, gains.index)]
    return _grouped(bars, names, [colours[key] for key in known], "gain in an episode", "", None)


def _grouped(
    bars: dict[str, Any], names: list[str], colours: list[str], unit: str, title: str, font: Any
) -> Figure:
    with _bars_for(1.8 * len(names), font) as (figure, grid):
        axes, width, entries = grid[0, 0], 0.8 / len(bars), []
        for k, ((label, sizes), colour) in enumerate(zip(bars.items(), colours, strict=True)):
            places = np.arange(len(names)) - 0.4 + (k + 0.5) * width
            entries.append((axes.barh(places, np.nan_to_num(sizes), width, color=colour)[0], label))
        _name_rows(axes, names)
        axes.set_xlabel(unit)
        figure.suptitle(title, wrap=True)
        legend(figure, entries)
    return figure


def _bars_for(rows: float, font: str | None) -> AbstractContextManager[tuple[Figure, Any]]:
    return panels(1, 1, size=(COLUMN_WIDTH, 1.3 + 0.2 * rows), font=font)


def _name_rows(axes: Axes, names: list[str]) -> None:
    axes.use_sticky_edges = False
    axes.set_yticks(range(len(names)), names)
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.axvline(0, color=BLACK, linewidth=0.6)
    axes.grid(False, axis="y")


def _short(name: str) -> str:
    return shortened(name, _LONGEST_NAME)
