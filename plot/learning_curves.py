"""`lio plot`: learning curves of any runs."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from lio.errors import RunError
from lio.plot.drawing import caption, curve, mark_optimum, panels, plain_ticks
from lio.plot.experiments import pooled
from lio.plot.statistics import summary
from lio.plot.style import distinct_colours
from lio.runs.columns import headline
from lio.terminal import printable

DEFAULT_METRICS = ["collective_return", "incentives_given"]
DIAGNOSTICS = [
    "meta_gradient_norm",
    "meta_gradient_snr",
    "saturated_low",
    "saturated_high",
    "policy_entropy",
    "opponent_accuracy",
]


def curves(
    runs: Iterable[str | os.PathLike[str]],
    metrics: Sequence[str] | None = None,
    out: str | os.PathLike[str] | None = None,
) -> Path:
    """Draw a panel per metric, print a summary of each experiment, and return the figure's path.

    A metric that only some of the runs have is drawn for those.
    """
    runs = [runs] if isinstance(runs, str | os.PathLike) else list(runs)
    experiments = pooled(runs)
    own = [name for each in experiments for name in headline(each.metrics.columns)]
    usual = [*DEFAULT_METRICS, *dict.fromkeys(own)]
    metrics = [metrics] if isinstance(metrics, str) else metrics or usual
    alone = "curves.png" if metrics in (usual, DEFAULT_METRICS) else "metrics.png"
    path = Path(out or Path(runs[0], alone if len(runs) == 1 else "comparison.png"))

    colours = distinct_colours([experiment.runs[0].method for experiment in experiments])
    columns = min(len(metrics), 3)
    with panels(-(-len(metrics) // columns), columns, path) as (figure, grid):
        lines = {}
        for axes, metric in zip(grid.flat, metrics, strict=False):
            anyone_has_it = any(experiment.columns(metric) for experiment in experiments)
            for experiment, colour in zip(experiments, colours, strict=True):
                if experiment.columns(metric) or not anyone_has_it:
                    values = experiment.by_seed(metric)
                    lines[caption(experiment)] = curve(axes, experiment, values, colour)
            axes.set_ylabel(metric.replace("_", " "))
            if metric == "meta_gradient_norm" and axes.get_ylim()[1] > 0:
                axes.set_yscale("symlog", linthresh=axes.get_ylim()[1] / 1e5)
                axes.set_ylim(bottom=0)
                plain_ticks(axes.yaxis)
            if metric == "collective_return":
                mark_optimum(axes, experiments)
        for axes in grid.flat[len(metrics) :]:
            axes.remove()
        figure.legend(lines.values(), lines.keys(), loc="outside lower center", ncols=columns)

    print(printable("\n".join([*map(summary, experiments), f"curves: {path}"])))
    return path


def diagnostics(runs: Sequence[str], out: str | None = None) -> Path:
    """The default curves, and every diagnostic that any of the runs has."""
    experiments = pooled(runs)
    known = [name for name in DIAGNOSTICS if any(each.columns(name) for each in experiments)]
    if not known:
        raise RunError(f"no run here has a column of diagnostics, such as {DIAGNOSTICS[0]}")
    return curves(runs, [*DEFAULT_METRICS, *known], out or Path(runs[0], "diagnostics.png"))
