"""A study's five questions about one game: each answer's table, and the answer in words."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lio.alg.registry import CEILING, CONTROL
from lio.analysis import audit, statistics
from lio.analysis.cells import Cells, estimate_cell, seeds_cell, shown
from lio.analysis.experiments import Experiment
from lio.analysis.statistics import Estimate
from lio.runs.run import Run
from lio.studies import findings
from lio.studies.cells import Cell
from lio.studies.findings import Rows

_PARTS = {"return": "game reward", "received": "pay received", "given": "pay given"}
WORST_OFF = "the worst-off of each seed"
_ALONE = f"That needs a method with incentives beside {CONTROL}; the report has the figures."
_NOTICEABLE = 0.02  # of the range of returns; a smaller gain or loss counts as none
_ROUNDING = 1e-6  # of the same range; less pay counts as none


class Found:
    """A finished run of a study."""

    def __init__(self, cell: Cell, path: Path) -> None:
        self.cell, self.path, self.method = cell, path, cell.method
        self.experiment = Experiment(cell.method, [Run(path)])

    @cached_property
    def findings(self) -> Any:
        return findings.read(self.path)

    def last(self, column: str) -> np.ndarray:
        """Return the last value of each seed that stayed finite."""
        values = self.experiment.last(column)
        return np.asarray(values[np.isfinite(values)])

    def has_free_pay(self) -> bool:
        given, charged = (self.last(name).sum() for name in ("given", "charged"))
        return bool(charged < 0.99 * given)

    def payoffs(self) -> dict[str, np.ndarray]:
        agents = self.findings.agents
        each = {name: self.last(f"net_return_{k}") for k, name in enumerate(agents)}
        return each | {WORST_OFF: pd.Series(self.experiment.worst_off()).dropna().to_numpy()}


class Table(NamedTuple):
    name: str
    rows: pd.DataFrame  # for its CSV file
    cells: Cells


class Answer(NamedTuple):
    question: str
    sentences: list[str]
    tables: list[Table]
    note: str = ""


class Answers:
    def __init__(self, runs: Sequence[Found]) -> None:
        self.runs = runs
        by_method = {run.method: run for run in runs}
        self.control, self.ceiling = by_method.get(CONTROL), by_method.get(CEILING)
        self.others = [run for run in runs if run is not self.control]
        self.stake = self._gain(self.ceiling) if self.ceiling else Estimate()
        returns = np.concatenate([run.last("collective_return") for run in runs])
        # Where the methods tie, only untrained play shows how large the game's range is.
        untrained = runs[0].experiment.by_seed("collective_return").iloc[0].dropna()
        self.size = np.ptp([*returns, *untrained] or [0])  # also sets the decimals
        self.least = _NOTICEABLE * self.size

    def all(self) -> list[Answer]:
        return [self.dilemma(), self.returns(), self.agents(), self.pay(), self.audit()]

    def dilemma(self) -> Answer:
        question = "Is there a dilemma, and how much is at stake?"
        if not (self.control and self.ceiling):
            return Answer(question, [f"That needs runs of both {CONTROL} and {CEILING}."], [])
        selfish, united = (self._text(_mean(run)) for run in (self.control, self.ceiling))
        verdict = {
            "gains": f"Yes: {self._text(self.stake)} is at stake in an episode.",
            "loses": "None shows: selfish agents do better than those who want the group's reward.",
            "none": "None shows: selfish agents do as well as those who want the group's reward.",
        }.get(self._verdict(self.stake), "The seeds are too few to tell.")
        figures = f"The group earns {selfish} if selfish, and {united} if all want its reward."
        return Answer(question, [verdict, figures], [])

    def returns(self) -> Answer:
        rows: Rows = []
        sentences = []
        metric = self.runs[0].cell.metric
        is_dilemma = self._verdict(self.stake) == "gains"
        for run in self.runs:
            values, bar = run.last("collective_return"), run.experiment.game["success_above"]
            gain = self._gain(run) if run in self.others else Estimate()
            share = gain.value / self.stake.value if is_dilemma else np.nan
            own = statistics.mean(run.last(metric)) if metric else Estimate()
            rows.append(
                {"method": run.method, "seeds": len(values) + len(run.experiment.diverged)}
                | {"non_finite": len(run.experiment.diverged)}
                | {"succeed": np.nan if bar is None else np.sum(values > bar)}
                | {"median": statistics.median(values).value, "share_of_stake": share}
                | _mean(run).columns("return")
                | gain.columns("gain")
                | (own.columns(metric) if metric else {})
            )
            if self.control and run not in (self.control, self.ceiling):
                words = {"unclear": "; the seeds are too few to tell"}.get(self._verdict(gain), "")
                sentences.append(
                    f"{run.method} gains {self._text(gain) or 'nothing finite'}"
                    f"{shown(', which is {:z.0%} of the stake', share)}{words}."
                )
        head = ["method", "seeds", "succeed", "median", "collective return", "gain", "of the stake"]
        cells = [head + ([metric] if metric else [])] + [
            [
                row["method"],
                seeds_cell(row),
                shown("{:.0f}", row["succeed"]),
                self._text(Estimate(row["median"])),
                *(self._text(_estimate(row, name)) for name in ("return", "gain")),
                shown("{:z.0%}", row["share_of_stake"]),
                *([estimate_cell(*_estimate(row, metric))] if metric else []),
            ]
            for row in rows
        ]
        note = f"A gain is over {CONTROL}. Seeds that went non-finite are left out of the means."
        tables = [Table("returns", pd.DataFrame(rows), _filled(cells))]
        return Answer("How much of that does each method win?", sentences or [_ALONE], tables, note)

    def agents(self) -> Answer:
        rows: Rows = []
        sentences = []
        unpaid = self.control.payoffs() if self.control else {}
        for run in self.runs:
            verdicts = {}
            for k, (agent, payoff) in enumerate(run.payoffs().items()):
                gain = Estimate()
                if run in self.others and unpaid:
                    gain = statistics.difference(payoff, unpaid[agent])
                    verdicts[agent] = f"{agent} {self._text(gain)}", self._verdict(gain)
                parts = {
                    name: statistics.mean(run.last(f"{name}_{k}")).value
                    for name in (_PARTS if agent != WORST_OFF else ())
                }
                figures = statistics.mean(payoff).columns("payoff") | gain.columns("gain")
                rows.append({"method": run.method, "agent": agent} | parts | figures)
            if verdicts and run is not self.ceiling:
                worst, bar = run.payoffs()[WORST_OFF], unpaid[WORST_OFF].mean() - self.least
                sentences.append(
                    f"Under {run.method}, {_who_gains(verdicts)}. The worst-off agent's payoff "
                    f"changes by {self._text(gain)}, and falls in {np.sum(worst < bar)} of "
                    f"{len(worst)} seeds."
                    + " Its givers do not bear all that they pay."
                    * run.has_free_pay()
                )
        cells = [["method", "agent", *_PARTS.values(), "payoff", "gain"]] + [
            [
                *(row["method"], row["agent"]),
                *(self._text(Estimate(row.get(name, np.nan))) for name in _PARTS),
                *(self._text(_estimate(row, name)) for name in ("payoff", "gain")),
            ]
            for row in rows
        ]
        note = (
            "A payoff is the game reward, plus the pay received, less what giving is charged. "
            "Some methods charge nothing. Where roles are interchangeable, read the worst-off."
        )
        tables = [Table("agents", pd.DataFrame(rows), _filled(cells))]
        return Answer("Who gains and who loses?", sentences or [_ALONE], tables, note)

    def pay(self) -> Answer:
        def pays(run: Found) -> bool:
            return any(
                row["paid"] + row["fined"] > _ROUNDING * self.size for row in run.findings.pay
            )

        paying = [run for run in self.runs if pays(run)]
        sentences = []
        for run in paying:
            most = max(run.findings.pay, key=lambda row: row["paid"] + row["fined"])
            actions = [x for x in run.findings.by_action if x["recipient"] == most["recipient"]]
            fines = shown(" and fines it {:.3g}", most["fined"]) * bool(most["fined"])
            sentences.append(
                f"Under {run.method}, in seed {run.findings.seed}, {most['giver']} pays "
                f"{most['recipient']} {most['paid']:.3g}{fines} in an episode.{_extremes(actions)}"
            )
        tables = [_listed(name, paying) for name in ("pay", "by_action") if paying]
        note = (
            "These are of each method's seed with the median return. Pay by action is the net "
            "amount at a step with that action, measured with some exploration."
        )
        question = "Who pays whom, and for which actions?"
        return Answer(question, sentences or ["Nobody pays."], tables, note * bool(paying))

    def audit(self) -> Answer:
        sentences, tables = [], []
        for run in (run for run in self.runs if run.findings.audit):
            rows = pd.DataFrame(run.findings.audit)
            most = audit.most_tempted(rows).groupby("incentives")["gain"]
            gains = {
                key: self._text(statistics.mean(most.get_group(key).dropna().to_numpy()))
                for key in rows["incentives"].unique()
            }
            sentences.append(
                f"Under {run.method}, the most tempted agent gains {gains['on']} by acting "
                f"otherwise with pay on, and {gains['off']} with pay off."
            )
            if "halved" in gains:
                sentences.append(
                    f"The most tempted giver gains {gains['halved']} by halving its pay, and "
                    f"{gains['stopped']} by stopping it."
                )
            sentences += audit.failures(rows)
            head, *body = audit.cells(rows)
            cells = [["method", *head], *([run.method, *row] for row in body)]
            tables.append(Table(f"audit_{run.method}", rows, cells))
        note = (
            "A gain comes from a learner that trained for a limited number of steps, so the best "
            "possible gain may be larger. `lio audit RUN --steps N` tries for longer."
        )
        sentences = sentences or ["No run here was audited; `lio audit RUN` audits any of them."]
        return Answer("Would it last?", sentences, tables, note * bool(tables))

    def _gain(self, run: Found) -> Estimate:
        if not self.control:
            return Estimate()
        return statistics.difference(*(x.last("collective_return") for x in (run, self.control)))

    def _verdict(self, gain: Estimate) -> str:
        """With under five seeds there is no interval, and every comparison is false."""
        if -self.least <= gain.low and gain.high <= self.least:
            return "none"
        return "gains" if gain.low > 0 else "loses" if gain.high < 0 else "unclear"

    def _text(self, estimate: Estimate) -> str:
        return estimate_cell(*estimate, like=self.size)


def _filled(cells: Cells) -> Cells:
    """Leave out the columns that have only a heading."""
    columns = [column for column in zip(*cells, strict=True) if any(column[1:])]
    return [list(row) for row in zip(*columns, strict=True)]


def _mean(run: Found) -> Estimate:
    return statistics.mean(run.last("collective_return"))


def _estimate(row: dict[str, Any], name: str) -> Estimate:
    return Estimate(row[name], row[f"{name}_low"], row[f"{name}_high"])


def _who_gains(verdicts: dict[str, tuple[str, str]]) -> str:
    """`verdicts` has each agent's gain as text, and what to make of it."""
    kinds = {verdict for _, verdict in verdicts.values()}
    if "loses" in kinds:
        named = (each for name, each in verdicts.items() if name != WORST_OFF)
        losers = ", ".join(text for text, verdict in named if verdict == "loses")
        return f"some are worse off: {losers or 'who they are differs from seed to seed'}"
    if "unclear" in kinds:
        return "the seeds are too few to tell for every agent"
    return "every agent is better off" if kinds == {"gains"} else "nobody is worse off"


def _extremes(actions: Rows) -> str:
    """Pay teaches by the gap between actions, and even the best paid one may be fined."""
    if len(actions) < 2:
        return ""
    worst, *_, best = sorted(actions, key=lambda row: row["pay"])
    ends = (f'{row["pay"]:z.3g} for "{row["action"]}"' for row in (worst, best))
    return f" The latter's net pay at a step ranges from {' to '.join(ends)}."


def _listed(name: str, runs: Sequence[Found]) -> Table:
    rows = pd.DataFrame(
        {"method": run.method, "seed": run.findings.seed} | row
        for run in runs
        for row in getattr(run.findings, name)
    )
    body = [[f"{x:z.3g}" if isinstance(x, float) else str(x) for x in row] for row in rows.values]
    return Table(name, rows, [list(rows.columns), *body])
