"""A study's report: one page that needs no other file, and a CSV for each table and figure."""

import base64
import io
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import jinja2
import pandas as pd

from lio.analysis.cells import aligned, as_csv, name_cell
from lio.analysis.overview import NOTE, Column, cells, overview
from lio.files.writing import write_text
from lio.plot.learning_curves import figure
from lio.studies.answers import Answer, Answers, Found, Table
from lio.terminal import printable

_PAGES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    finalize=lambda value: name_cell(value) if type(value) is str else value,  # not our own markup
)
_CURVES = ["collective_return", "incentives_given"]


class _Game(NamedTuple):
    name: str
    answers: list[Answer]
    curves: str  # a PNG, in base 64
    sources: list[str]
    warnings: list[str]


def write(name: str, found: Sequence[Found], failures: dict[str, str], out: Path) -> Path:
    """Also print the short answers."""
    by_game: dict[str, list[Found]] = {run.cell.game: [] for run in found}
    for run in found:
        by_game[run.cell.game].append(run)
    games = [_game(game, runs, out / "tables" / game) for game, runs in by_game.items()]
    table = None
    if len(games) > 1:
        rows = overview({game: _column(runs) for game, runs in by_game.items()})
        write_text(out / "tables" / "overview.csv", as_csv(rows))
        table = Table("overview", rows, cells(rows))
    page = _PAGES.get_template("report.html").render(
        name=name, games=games, overview=table, note=NOTE
    )
    write_text(out / "report.html", page)

    lines = []
    for game in games:
        lines += ["", game.name, *(f"warning: {text}" for text in game.warnings)]
        for number, answer in enumerate(game.answers, start=1):
            lines += [f"{number}. {answer.question}", *(f"   {x}" for x in answer.sentences)]
    lines = [*map(name_cell, lines), "", *([aligned(table.cells), NOTE] if table else [])]
    print(printable("\n".join([*lines, f"Brackets are 95% intervals. {out / 'report.html'}"])))
    return out / "report.html"


def _column(runs: Sequence[Found]) -> Column:
    metric = runs[0].cell.metric or "collective_return"
    return Column(metric, {run.method: run.experiment for run in runs})


def _game(name: str, runs: list[Found], folder: Path) -> _Game:
    answers = Answers(runs).all()
    folder.mkdir(parents=True, exist_ok=True)
    for table in (table for answer in answers for table in answer.tables):
        write_text(folder / f"{table.name}.csv", as_csv(table.rows))
    columns = ["method", "seed", "env_steps", *_CURVES]
    curves = pd.concat(run.experiment.metrics.assign(method=run.method)[columns] for run in runs)
    write_text(folder / "curves.csv", as_csv(curves))
    experiments, labels = [run.experiment for run in runs], [run.method for run in runs]
    drawn = figure(experiments, _CURVES, labels=labels, x="steps", size="page")
    drawn.savefig(image := io.BytesIO(), format="png", dpi=160)
    picture = base64.b64encode(image.getvalue()).decode()
    remarks = dict.fromkeys(text for run in runs for text in run.findings.warnings)
    return _Game(name, answers, picture, [*map(_source, runs)], [*remarks])


def _source(run: Found) -> str:
    config, commit = run.cell.config.run, run.findings.commit
    seeds = f"seeds {config.first_seed} to {config.first_seed + config.seeds - 1}"
    steps = f"{run.experiment.by_seed('env_steps').iloc[-1].mean():,.0f} game steps each"
    audit = f", audited for {run.findings.audit_steps:,} steps" * bool(run.findings.audit)
    return f"{run.method}: {seeds}, {steps}{audit}" + (f", at commit {commit}" if commit else "")
