"""A study's report: one page that needs no other file, and a CSV for each table and figure."""

import base64
import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import jinja2
import pandas as pd
from matplotlib.figure import Figure

from lio.analysis.cells import aligned, as_csv, name_cell
from lio.analysis.overview import NOTE, Column, cells, overview
from lio.files.writing import write_text
from lio.studies.answers import Answers
from lio.studies.found import Answer, Found, Table
from lio.studies.tables import CURVES
from lio.terminal import printable

_PAGES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    finalize=lambda value: name_cell(value) if type(value) is str else value,  # not our own markup
)


class _Game(NamedTuple):
    name: str
    answers: list[Answer]
    settled: str
    sources: list[str]
    warnings: list[str]


def write(name: str, found: Sequence[Found], failures: Mapping[str, str], out: Path) -> Path:
    """Also print the short answers."""
    lost = {x.cell.name: "every seed went non-finite" for x in found if not len(x.last())}
    found, failures = [run for run in found if run.cell.name not in lost], {**failures, **lost}
    by_game: dict[str, list[Found]] = {run.cell.game: [] for run in found}
    for run in found:
        by_game[run.cell.game].append(run)
    games = [_game(game, runs, out / "tables" / game) for game, runs in by_game.items()]
    table, note = None, ""
    if len(games) > 1:
        rows = overview({game: _column(runs) for game, runs in by_game.items()})
        write_text(out / "tables" / "overview.csv", as_csv(rows))
        table, note = Table("overview", rows, cells(rows)), NOTE * ("score" in rows)
    page = _PAGES.get_template("report.html").render(
        name=name, games=games, overview=table, note=note, failures=failures, picture=_picture
    )
    write_text(out / "report.html", page)

    lines = [f"{run} has no result: {why.splitlines()[0]}" for run, why in failures.items()]
    for game in games:
        lines += ["", game.name, *(f"warning: {text}" for text in game.warnings)]
        for number, answer in enumerate(game.answers, start=1):
            lines += [f"{number}. {answer.question}", *(f"   {x}" for x in answer.sentences)]
        lines.append(game.settled)
    lines = [*map(name_cell, lines), "", *([aligned(table.cells), note] if table else [])]
    print(printable("\n".join([*lines, f"Brackets are 95% intervals. {out / 'report.html'}"])))
    return out / "report.html"


def _column(runs: Sequence[Found]) -> Column:
    metric = runs[0].cell.metric or "collective_return"
    return Column(metric, {run.method: run.experiment for run in runs})


def _game(name: str, runs: list[Found], folder: Path) -> _Game:
    asked = Answers(runs)
    answers = asked.all()
    folder.mkdir(parents=True, exist_ok=True)
    for table in (table for answer in answers for table in answer.tables):
        write_text(folder / f"{table.name}.csv", as_csv(table.rows))
    columns = ["method", "seed", "env_steps", *CURVES]
    curves = pd.concat(run.experiment.metrics.assign(method=run.method)[columns] for run in runs)
    write_text(folder / "curves.csv", as_csv(curves))
    remarks = [*dict.fromkeys(text for run in runs for text in run.findings.warnings)]
    if stale := [run.method for run in runs if not run.is_current]:
        remarks.append(
            f"the runs of {', '.join(stale)} were trained by earlier code, and may differ from "
            "what the present code gives; --retrain, in a new --out, trains them afresh"
        )
    return _Game(name, answers, asked.settled(), [*map(_source, runs)], remarks)


def _picture(figure: Figure) -> str:
    figure.savefig(image := io.BytesIO(), format="png", dpi=200)
    return base64.b64encode(image.getvalue()).decode()


def _source(run: Found) -> str:
    config, starts = run.cell.config.run, run.run.record["starts"]
    commit = (starts and starts[-1].get("git_commit")) or run.findings.commit
    seeds = f"seeds {config.first_seed} to {config.first_seed + config.seeds - 1}"
    steps = f"{run.experiment.steps:,.0f} game steps each"
    audit = f", audited for {run.findings.audit_steps:,} steps" * bool(run.findings.audit)
    code = ", by earlier code" * (not run.is_current) + f", at commit {commit}" * bool(commit)
    return f"{run.method}: {seeds}, {steps}{audit}{code}"
