"""What the figure scripts share: finding runs, and saving as PNG and PDF."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from lio.analysis.experiments import Experiment
from lio.analysis.overview import Column
from lio.config.study_file import from_file
from lio.errors import RunError
from lio.plot.canvas import Size, legend, panels
from lio.plot.drawing import curve, mark_optimum
from lio.plot.style import VERMILION, look_of
from lio.runs.published import COMMITTED, PAPER, runs_in
from lio.runs.run import Run


@dataclass
class Sheet:
    runs: Mapping[str, Path]  # folders, by their names in `runs_in`
    out: Path
    quick: bool = False
    drawn: list[Path] = field(default_factory=list)

    def find(self, name: str) -> Experiment | None:
        return Experiment(name, [Run(self.runs[name])]) if name in self.runs else None

    def with_added(self, names: Sequence[str]) -> list[str]:
        """Return these runs, and those on their games of methods that their studies lack."""
        added = []
        for game in dict.fromkeys(name.rpartition("/")[0] for name in names):
            known = from_file(game.rpartition("/")[0] or PAPER).methods
            others = (name for name in self.runs if name.rpartition("/")[0] == game)
            added += [name for name in others if Path(name).name not in known]
        return [*names, *added]

    def study(self, name: str) -> dict[str, Column]:
        """Return the runs that there are of a built-in study, by game."""
        design, games = from_file(name), {}
        for game, rules in design.games.items():
            names = self.with_added([f"{name}/{game}/{method}" for method in design.methods])
            if found := {Path(x).name: run for x in names if (run := self.find(x))}:
                games[game] = Column(rules.get("metric", "collective_return"), found)
        return games

    def each(self, grid: Any, titles: dict[str, str]) -> Iterator[tuple[Any, Experiment]]:
        """Pair each row of `grid` with its preset's run; a row without one says so."""
        for row, (preset, title) in zip(grid, titles.items(), strict=True):
            row[0].set_title(title, loc="left")
            if experiment := self.find(preset):
                yield row, experiment
            else:
                mark_not_run(row, preset)

    @contextmanager
    def figure(self, name: str, rows: int, columns: int, size: Size = "page") -> Iterator[Any]:
        """Yield `[row, column]` axes. The labels of all their lines go into one legend."""
        paths = [self.out / f"{name}.{kind}" for kind in ("png", "pdf")]
        with panels(rows, columns, *paths, size=size) as (figure, grid):
            if self.quick:
                figure.suptitle("QUICK RUN: too short to show any result", color=VERMILION)
            yield grid
            found = [axes.get_legend_handles_labels() for axes in figure.axes]
            found.sort(key=lambda each: -len(each[0]))  # the fullest panel sets the order
            lines = {label: line for each in found for line, label in zip(*each, strict=True)}
            if lines and not any(axes.get_legend() for axes in figure.axes):
                labels = sorted(lines, key=lambda label: label == "optimum")
                legend(figure, [(lines[label], label) for label in labels])
        self.drawn.append(paths[0])

    def returns(
        self,
        axes: Axes,
        title: str,
        names: Sequence[str],
        metric: str = "collective_return",
        **options: Any,
    ) -> None:
        """Draw one panel of these runs' curves. `options` are those of `curve`."""
        found = {
            Path(name).name: run for name in self.with_added(names) if (run := self.find(name))
        }
        for rank, (method, run) in enumerate(found.items()):
            line = curve(axes, run, run.by_seed(metric), *look_of(method), **options)
            line.set(label=run.runs[0].label, zorder=3 - rank / len(found))  # the first is on top
        for method in (Path(name).name for name in names):
            if method not in found:
                axes.plot([], [], " ", label=f"{method} (not run on every game)")
        if metric == "collective_return" and (optimum := mark_optimum(axes, [*found.values()])):
            optimum.set_label("optimum")
        axes.set(title=f"{title}\n{_seeds(list(found.values()))}", ylabel=metric.replace("_", " "))


def _seeds(runs: list[Experiment]) -> str:
    counts = sorted({run.metrics["seed"].nunique() for run in runs})
    broken = sum(len(run.diverged) for run in runs)
    ends = dict.fromkeys(map(str, counts[:1] + counts[-1:]))
    notes = [f"{' to '.join(ends)} seeds" if runs else "not run"]
    notes += [f"{broken} non-finite"] * bool(broken)
    return ", ".join(notes + ["unfinished"] * any(not run.finished for run in runs))


def mark_not_run(row: Sequence[Axes], preset: str) -> None:
    for axes in row:
        axes.set_axis_off()
    row[0].text(0.5, 0.5, f"{preset} has not been run", ha="center")


def by_role(experiment: Experiment, name: str, agents: np.ndarray) -> pd.DataFrame:
    """The per-agent column `name` by evaluation and seed, averaged over some agents.

    `agents` is `[seed, role]`, or `[evaluation, seed, role]` if the roles change.
    """
    like = experiment.by_seed(name)
    picked = np.take_along_axis(experiment.by_agent(name), np.array(agents, ndmin=3), axis=-1)
    return pd.DataFrame(picked.mean(axis=-1), like.index, like.columns)


def ranked(experiment: Experiment, name: str) -> np.ndarray:
    """[seed, rank]: agents by their last value of the column `name`, the largest first."""
    return np.argsort(-experiment.by_agent(name)[-1], axis=1, kind="stable")


def main(draw: Callable[[Sheet], None]) -> None:
    runs, out = [*sys.argv[1:], *[None] * 2][:2]
    sheet = Sheet(runs_in(Path(runs or COMMITTED)), Path(out or "results/figures"))
    try:
        draw(sheet)
    except RunError as error:
        sys.exit(f"error: {error}")
    print(*sheet.drawn, sep="\n")
