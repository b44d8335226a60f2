"""`lio plot`: learning curves of any runs."""

import os
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import is_color_like
from matplotlib.figure import Figure

from lio.analysis.experiments import Experiment, Folders, as_list, method_names, pooled
from lio.analysis.summary import summary
from lio.config.suggestions import nearest
from lio.errors import InputError, RunError
from lio.plot.canvas import Size, check_names, legend, panels, save
from lio.plot.drawing import X_AXES, caption, curve, mark_optimum, plain_ticks
from lio.plot.style import Look, distinct_looks
from lio.runs.columns import headline
from lio.terminal import printable

DEFAULT_METRICS = ["collective_return", "incentives_given"]
DIAGNOSTICS = [
    "meta_gradient_norm",
    "meta_gradient_snr",
    "saturated_low",
    "saturated_high",
    "policy_entropy",
    "policy_kl",
    "clip_fraction",
    "explained_variance",
    "advantage_size",
    "opponent_accuracy",
]


class _Curve(NamedTuple):
    experiment: Experiment
    name: str
    look: Look


def figure(
    runs: Folders,
    metrics: Sequence[str] | None = None,
    *,
    labels: Sequence[str] | None = None,
    colours: Sequence[str] | None = None,
    order: Sequence[str] = (),
    x: str = "episodes",
    smooth: int = 1,
    title: str | None = None,
    size: Size = None,
    font: str | None = None,
    axes: Any = None,
) -> Figure:
    """Draw a panel for each metric, and return the figure without saving it.

    `labels` and `colours` have one entry for each curve, in the order of `runs`. `order` names
    the labels or folders that come first. `x` is episodes, steps, seconds or iterations, and
    `smooth` is a number of evaluations to average over. With `axes`, one for each metric, the
    curves are drawn on those, in your own figure's style.
    """
    if x not in X_AXES:
        raise InputError(f"the x axis cannot show {x!r}; choose from {', '.join(X_AXES)}")
    if not (isinstance(smooth, int) and smooth >= 1):
        raise InputError(f"smooth must be a whole number of evaluations from 1, not {smooth!r}")
    experiments = pooled(runs)
    drawn = _ordered(_curves(experiments, labels, colours), as_list(order))
    usual = _usual_metrics(experiments)

    if axes is not None:
        given = list(np.ravel(axes))
        metrics = as_list(metrics or usual[: len(given)])
        if len(metrics) != len(given):
            raise InputError(f"there are {len(metrics)} metrics for {len(given)} axes")
        given[0].legend(*zip(*_draw(given, metrics, drawn, x, smooth), strict=True))
        if title:
            given[0].set_title(printable(title), parse_math=False)
        for text in given[0].get_legend().get_texts():
            text.set_parse_math(False)
        owner: Figure = given[0].figure.figure  # through any subfigure
        return owner

    metrics = as_list(metrics or usual)
    columns = 1 if isinstance(size, str) and size == "column" else _columns(len(metrics))
    with panels(-(-len(metrics) // columns), columns, size=size, font=font) as (whole, grid):
        legend(whole, _draw(list(grid.flat), metrics, drawn, x, smooth))
        for unused in grid.flat[len(metrics) :]:
            unused.remove()
        if title:
            whole.suptitle(printable(title), wrap=True)
    return whole


def curves(
    runs: Folders,
    metrics: Sequence[str] | None = None,
    out: str | os.PathLike[str] | None = None,
    **options: Any,
) -> Path:
    """Save `figure(runs, metrics, **options)`, print a summary of each run, and return the path."""
    runs = as_list(runs)
    experiments = pooled(runs)
    is_usual = not metrics or metrics in (_usual_metrics(experiments), DEFAULT_METRICS)
    alone = "curves.png" if is_usual else "metrics.png"
    path = Path(out or Path(runs[0], alone if len(runs) == 1 else "comparison.png"))
    check_names(path)
    save(figure(experiments, metrics, **options), path)
    print(printable("\n".join([*map(summary, experiments), f"curves: {path}"])))
    return path


def diagnostics(runs: Sequence[str], out: str | None = None, **options: Any) -> Path:
    """The default curves, and every diagnostic that any of the runs has."""
    experiments = pooled(runs)
    known = [name for name in DIAGNOSTICS if any(each.columns(name) for each in experiments)]
    if not known:
        raise RunError(f"no run here has a column of diagnostics, such as {DIAGNOSTICS[0]}")
    path = out or Path(runs[0], "diagnostics.png")
    return curves(runs, [*DEFAULT_METRICS, *known], path, **options)


def _usual_metrics(experiments: list[Experiment]) -> list[str]:
    own = [name for each in experiments for name in headline(each.metrics.columns)]
    return [*DEFAULT_METRICS, *dict.fromkeys(own)]


def _columns(metrics: int) -> int:
    return 2 if metrics == 4 else min(metrics, 3)


def _curves(
    experiments: list[Experiment], labels: Sequence[str] | None, colours: Sequence[str] | None
) -> list[_Curve]:
    if isinstance(labels, Mapping) or isinstance(colours, Mapping):
        raise InputError("labels and colours are lists in the order of the runs, and not dicts")
    looks = distinct_looks([experiment.runs[0].method for experiment in experiments])
    names = list(map(caption, experiments, method_names(experiments)))
    labels, colours = as_list(labels or names), as_list(colours or [look.colour for look in looks])
    for what, each in {"labels": labels, "colours": colours}.items():
        if len(each) != len(experiments):
            raise InputError(
                f"there are {len(each)} {what} for {len(experiments)} curves: "
                + ", ".join(experiment.label for experiment in experiments)
            )
    for colour in colours:
        if not is_color_like(colour):
            raise InputError(f"{colour!r} is no colour; try a name such as teal, or '#0072B2'")
    return [
        _Curve(experiment, printable(str(label)), Look(colour, look.dashes))
        for experiment, label, colour, look in zip(experiments, labels, colours, looks, strict=True)
    ]


def _ordered(drawn: list[_Curve], order: list[str]) -> list[_Curve]:
    """A curve answers to its label, with or without the seeds, and to its folder's name or path."""
    index_of = {
        name: index
        for index, (experiment, label, _) in enumerate(drawn)
        for path in [experiment.runs[0].path]
        for name in (path.resolve().name, str(path), label.rpartition(" (")[0], label)
    }
    for name in order:
        if name not in index_of:
            raise InputError(f"there is no curve {name!r} to order; {nearest(name, index_of)}")
    indices = dict.fromkeys([*(index_of[name] for name in order), *range(len(drawn))])
    return [drawn[index] for index in indices]


def _draw(
    grid: list[Axes], metrics: list[str], drawn: list[_Curve], x: str, smooth: int
) -> list[tuple[Artist, str]]:
    """Return the legend's entries. A metric that only some of the runs have is drawn for those."""
    entries: dict[int, tuple[Artist, str]] = {}
    experiments = [each.experiment for each in drawn]
    for axes, metric in zip(grid, metrics, strict=False):
        anyone_has_it = any(experiment.columns(metric) for experiment in experiments)
        for index, (experiment, name, look) in enumerate(drawn):
            if experiment.columns(metric) or not anyone_has_it:
                values = experiment.by_seed(metric)
                entries[index] = curve(axes, experiment, values, *look, x, smooth), name
                entries[index][0].set_label(name)
        if any(experiment.is_by_pair(metric) for experiment in experiments):
            advice = f"name a column such as {metric}_0_1 to draw one pair"
            warnings.warn(f"{metric} is drawn as its mean over pairs; {advice}", stacklevel=3)
        axes.set_ylabel(printable(metric.replace("_", " ")), parse_math=False)
        if metric == "meta_gradient_norm" and axes.get_ylim()[1] > 0:
            axes.set_yscale("symlog", linthresh=axes.get_ylim()[1] / 1e5)
            axes.set_ylim(bottom=0)
            plain_ticks(axes.yaxis)
        if metric == "collective_return" and (optimum := mark_optimum(axes, experiments)):
            entries[len(drawn)] = optimum, "optimum"
    return [entries[index] for index in sorted(entries)]
