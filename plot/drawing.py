"""The pieces that every figure of curves is made of."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter, NullFormatter

from lio.analysis.experiments import Experiment
from lio.analysis.statistics import LEAST_SEEDS, band
from lio.terminal import printable

MAX_POINTS = 500
# What the x axis can show: its column of metrics.csv, and its label.
X_AXES = {
    "episodes": ("episodes", "episodes played"),
    "steps": ("env_steps", "game steps"),
    "seconds": ("seconds", "seconds of training"),
    "iterations": ("iteration", "iterations"),
}


def curve(
    axes: Axes,
    experiment: Experiment,
    values: pd.DataFrame,
    colour: str,
    dashes: str = "-",
    x: str = "episodes",
    smooth: int = 1,
) -> Line2D:
    """Draw the mean of `values` `[evaluation, seed]`, with its interval or, if few, each seed.

    Each seed is first averaged over a centred window of `smooth` evaluations.
    """
    column, label = X_AXES[x]
    values = values.rolling(smooth, center=True, min_periods=1).mean().where(values.notna())
    shown = np.unique(np.linspace(0, len(values) - 1, MAX_POINTS).round().astype(int))
    places, values = experiment.by_seed(column).mean(axis=1).to_numpy()[shown], values.iloc[shown]
    marker = "o" if len(places) == 1 else None
    if values.shape[1] >= LEAST_SEEDS:
        low, high = band(values.to_numpy(float))
        axes.fill_between(places, low, high, color=colour, alpha=0.13, linewidth=0)
    elif values.shape[1] > 1:
        axes.plot(places, values, color=colour, alpha=0.4, linewidth=0.4, marker=marker, ms=2)
    (line,) = axes.plot(places, values.mean(axis=1), color=colour, ls=dashes, marker=marker)
    axes.set_xlabel(label)
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    return line


def cut_off_below(axes: Axes, floor: float) -> None:
    """Let curves run out of the panel, unless that would leave nothing in it."""
    bottom, top = axes.get_ylim()
    margin = axes.get_ymargin() if axes.get_autoscaley_on() else 0
    highest = top - margin * (top - bottom) / (1 + 2 * margin)
    if bottom < floor < highest:
        axes.set_ylim(floor, highest + margin * (highest - floor))


def plain_ticks(axis: Axis) -> None:
    """For a log scale, whose own labels are TeX; figures here leave TeX unparsed."""
    axis.set_major_formatter("{x:g}")
    axis.set_minor_formatter(NullFormatter())


def mark_optimum(axes: Axes, experiments: list[Experiment]) -> Line2D | None:
    """Draw a thin line at each known optimum, and return one of them for the legend."""
    optima = {experiment.game["optimum"] for experiment in experiments} - {None}
    lines = [axes.axhline(y, color="0.2", linestyle=(0, (1, 2)), linewidth=0.6) for y in optima]
    return lines[0] if lines else None


def caption(experiment: Experiment, name: str | None = None) -> str:
    """A legend entry that says how many seeds stand behind a curve."""
    seeds = experiment.metrics["seed"].nunique()
    notes = [f"{seeds} seed{'s' * (seeds > 1)}"]
    if experiment.diverged:
        notes.append(f"{len(experiment.diverged)} non-finite")
    if not experiment.finished:
        notes.append("unfinished")
    return printable(f"{name or experiment.label} ({', '.join(notes)})")
