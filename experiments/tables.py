"""Rewrite the manual's tables of results from the committed runs. From the project's root:

    python -m experiments.tables

A page asks for a table with a line such as `<!-- table: benchmark -->`.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from lio.analysis import audit, overview, statistics
from lio.analysis.cells import Cells, estimate_cell
from lio.analysis.experiments import Experiment
from lio.analysis.games import TITLES
from lio.plot.paper.sheet import Sheet
from lio.runs.published import COMMITTED, runs_in
from lio.studies import findings

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
_SLOT = re.compile(r"(<!-- table: (\w+) -->\n)(?:\|.*\n)*")
_SHEET = Sheet(runs_in(COMMITTED), ROOT)
_ROOMS = ["er_2_1", "er_3_2", "er_5_3"]
_CLEANUPS = ["cleanup_7x7", "cleanup_10x10"]
_TITLES = TITLES | {
    "basin": "`Basin`",
    "stag_hunt": "stag hunt",
    "lighthouse": "the lighthouse",
    "river": "the river",
    "public_goods": "public goods, five agents",
    "small_dilemma": "a dilemma with payoffs of 0 to 0.005",
    "large_chicken": "chicken with payoffs of 0 to 4,000",
    "risky_stag_hunt": "stag hunt in which a hare always earns 3",
    "simple_spread": "`mpe2` simple_spread",
    "foraging": "lb-foraging, 5×5",
}
_SIZE = ["seeds", "steps", "succeed"]
Cell = Callable[[Experiment], str]
_run = cache(_SHEET.find)


def refreshed(page: str) -> str:
    return _SLOT.sub(lambda slot: slot[1] + _markdown(TABLES[slot[2]]()), page)


def _markdown(table: Cells) -> str:
    head, *rows = (f"| {' | '.join(row)} |\n" for row in table)
    text = "".join([head, "|---" * len(table[0]) + "|\n", *rows])
    return re.sub(r"(?<![\w)])-(?=\d)", "−", text)


def _figure(value: float) -> str:
    return f"{value:z,.{0 if abs(value) >= 100 else 1}f}"


def _mean(run: Experiment) -> str:
    return _figure(np.nanmean(run.last("collective_return")))


def _interval(run: Experiment) -> str:
    return estimate_cell(*statistics.mean(run.last("collective_return")), like=10)


def _successes(run: Experiment) -> str:
    if (bar := run.game["success_above"]) is None:
        return ""
    returns = run.last("collective_return")
    return f"{(returns > bar).sum()} of {len(returns)}"


def _successes_and_mean(run: Experiment) -> str:
    return f"{_successes(run)} ({_mean(run)})".strip()


def _each_seed(run: Experiment) -> str:
    return "; ".join(map(_figure, run.last("collective_return")))


def _steps(run: Experiment) -> str:
    return f"{run.steps / 1e6:.2g}M" if run.steps >= 995e3 else f"{run.steps / 1e3:.0f}k"


def _by_game(corner: str, games: Sequence[str], places: Mapping[str, str], cell: Cell) -> Cells:
    """`places` has each column's title, and the name of its runs with {} for the game."""
    table = [[corner, *places]]
    for game in games:
        runs = (_run(place.format(game)) for place in places.values())
        table.append([_TITLES[game], *(cell(run) if run else "" for run in runs)])
    return table


def _methods(names: str, study: str = "") -> dict[str, str]:
    return {f"`{name}`": f"{study}{{}}/{name}" for name in names.split()}


def _transposed(table: Cells) -> Cells:
    return list(map(list, zip(*table, strict=True)))


def headline() -> Cells:
    games = ["er_3_2", "er_5_3", "ipd", "cleanup_10x10", "coin_2", "ssd_cleanup"]
    places = _methods("pg ac lio") | _methods("no_incentives lio_wages", "wages/")
    head, pg, ac, *rest = _transposed(_by_game("mean collective return", games, places, _mean))
    alone = [small or grid for small, grid in zip(pg[1:], ac[1:], strict=True)]
    return [head, ["the paper's plain learners", *alone], *rest]


def rooms() -> Cells:
    methods = _methods("lio lio_dec pg pg_d pg_c lola_d lola_c central iql vdn qmix")
    games = [*_ROOMS, "er_asymmetric"]
    return _transposed(_by_game("seeds that succeed", games, methods, _successes))


def cleanup() -> Cells:
    methods = _methods("lio ac ac_d ac_c ia central")
    return _transposed(_by_game("collective return", _CLEANUPS, methods, _interval))


def beyond() -> Cells:
    games, methods = [*_ROOMS, "er_10_5", "ipd", *_CLEANUPS], _methods("lio_plus mate designer")
    return _by_game("seeds that succeed (mean return)", games, methods, _successes_and_mean)


def _named(method: str, columns: Mapping[str, overview.Column]) -> str:
    """Before format 3, `lio_wages` was another method."""
    formats = {column.runs[method].runs[0].record["format"] for column in columns.values()}
    return f"`{method}`" + " of 0.3.0" * (method == "lio_wages" and max(formats) < 3)


def _study(name: str, games: Sequence[str] = ()) -> Cells:
    columns = {k: x for k, x in _SHEET.study(name).items() if k in games or not games}
    head, *rows = overview.cells(overview.overview(columns))
    head[2 : 2 + len(columns)] = (_TITLES[game] for game in columns)
    return [head, *([_named(method, columns), *figures] for method, *figures in rows)]


def scores() -> Cells:
    small = {
        row[0]: row[-2] for row in _study("benchmark", ["ipd_150", "er_5_3", "coin_2", "coin_4"])
    }
    _, *rows = _study("benchmark")
    head = ["", "assumes", "score", "score on the four small games", "worst-off gain"]
    return [head, *([*row[:2], row[-2], small[row[0]], row[-1]] for row in rows)]


def benchmark() -> Cells:
    """Only the means; results/paper/field.txt has each interval."""
    table = ([row[0], *row[2:-2]] for row in _study("benchmark"))
    return [next(table), *([text.split(" [")[0].split(" (")[0] for text in row] for row in table)]


def _medians(runs: Sequence[Experiment], of: Callable[[Experiment], np.ndarray]) -> str:
    return "{} ({})".format(*(_figure(np.median(of(run))) for run in runs))


def _size(run: Experiment) -> list[str]:
    return [str(run.metrics["seed"].nunique()), _steps(run), _successes(run)]


def _return(run: Experiment) -> str:
    return estimate_cell(np.median(run.last("collective_return")), np.nan, np.nan)


def _own_coins(run: Experiment) -> str:
    return f"{np.median(run.last('own_coin_share')):.2f}" if run.columns("own_coin_share") else ""


def wages() -> Cells:
    games = [*_ROOMS, "er_10_5", "stag_hunt", "public_goods", "ipd", "lighthouse", "river"]
    games += ["coin_2", "coin_4", "cleanup_10x10", "harvest_12", "ssd_cleanup"]
    table = [["game", *_SIZE, "collective return", "worst-off payoff", "own-coin share"]]
    for game in games:
        runs = [_run(f"wages/{game}/{x}") for x in ("lio_wages", "no_incentives")]
        returns = _medians(runs, lambda run: run.last("collective_return"))
        worst = _medians(runs, Experiment.worst_off)
        table.append([_TITLES[game], *_size(runs[0]), returns, worst, _own_coins(runs[0])])
    return table


def auto() -> Cells:
    table = [["game", *_SIZE, "collective return", "pay", "own-coin share"]]
    for game, column in _SHEET.study("auto").items():
        run = column.runs["lio_auto"]
        pay = np.median(run.last("incentives_given") / np.abs(run.last("collective_return")))
        table.append([_TITLES[game], *_size(run), _return(run), f"{pay:.2f}", _own_coins(run)])
    return table


def learner() -> Cells:
    methods = _methods("no_incentives summed_reward lio_auto", "learner/")
    return _by_game("each seed's return", list(_SHEET.study("learner")), methods, _each_seed)


def _audits(runs: Sequence[str], trials: Mapping[str, str]) -> Cells:
    table = [["game", "method", "collective return", *trials]]
    for name in runs:
        _, game, method = name.split("/")
        tempted = audit.most_tempted(pd.DataFrame(findings.read(_SHEET.runs[name]).audit))
        gains = tempted.groupby("incentives")["gain"].mean()
        figures = [_figure(gains[trial]) for trial in trials.values()]
        table.append([_TITLES[game.split("-")[0]], f"`{method}`", _mean(_run(name)), *figures])
    return table


_ACTING = {"acting otherwise": "on", "the same with pay off": "off"}
TABLES: dict[str, Callable[[], Cells]] = {
    **{f.__name__: f for f in (headline, rooms, cleanup, beyond, scores, benchmark)},
    **{f.__name__: f for f in (wages, auto, learner)},
    "alone": lambda: _study("alone"),
    "audits": lambda: _audits(
        [f"audits/{x}/{y}" for x in ("er_3_2", "ipd", "coin_2") for y in ("lio", "lio_auto")],
        _ACTING,
    ),
    "wages_audits": lambda: _audits(
        [f"wages/{x}/lio_wages" for x in ("er_2_1-audit", "ipd-long", "coin_2-long")],
        _ACTING | {"halving its pay": "halved", "stopping its pay": "stopped"},
    ),
}

if __name__ == "__main__":
    for path in PAGES:
        path.write_text(refreshed(path.read_text("utf-8")), "utf-8")
