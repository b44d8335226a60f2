"""A study's five questions about one game: each answer in words, with its figures and tables."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from lio.alg.registry import CEILING, CONTROL
from lio.analysis import audit, pay, statistics
from lio.analysis.cells import estimate_cell, number, shown
from lio.analysis.pay import Rows
from lio.analysis.payoffs import Change, changes
from lio.analysis.settling import least_changes, still_moving
from lio.analysis.statistics import LEAST_SEEDS, Estimate
from lio.plot import answers as figures
from lio.plot.learning_curves import figure
from lio.studies import tables
from lio.studies.cells import HORIZONS
from lio.studies.found import Answer, Found, Table

_ALONE = f"That needs a method with incentives beside {CONTROL}."
_MOST_NAMED = 3


class Answers:
    """The first method with incentives leads each answer, and `lio_wages` is always the first."""

    def __init__(self, runs: Sequence[Found]) -> None:
        self.runs, self.names = runs, runs[0].findings.agents
        self.control = next((run for run in runs if run.method == CONTROL), None)
        self.ceilings = [run for run in runs if run.method in (CEILING, *HORIZONS)]
        others = [run for run in runs if run is not self.control and run not in self.ceilings]
        self.methods = sorted(others, key=lambda run: run.method != "lio_wages")
        self.least = least_changes(*(run.experiment for run in runs))
        self.size = 50 * self.least[-1] or 1  # the range of returns, which sets the decimals
        # Any method's gain shows a dilemma, but the stake is the summed reward's, if that has one.
        gaining = [
            [x for x in some if self._verdict(x) == "gains"] for some in (self.ceilings, others)
        ]
        self.best = max(gaining[0] or gaining[1], key=lambda run: run.last().mean(), default=None)

    def all(self) -> list[Answer]:
        return [self.dilemma(), self.returns(), self.agents(), self.pay(), self.audit()]

    def finds_no_dilemma(self) -> bool:
        return bool(self.control and self.ceilings and not (self.best or self._is_team_game()))

    def dilemma(self) -> Answer:
        question = "Is there a dilemma, and how much is at stake?"
        if self._is_team_game():
            reason = "every agent always gets the same reward"
            advice = "If the game has an option such as shared_rewards, turn it off."
            return Answer(question, [f"No, this is a team game: {reason}.", advice])
        if not (self.control and self.ceilings):
            return Answer(question, [f"That needs runs of both {CONTROL} and {CEILING}."])
        best = self.best or max(self.ceilings, key=lambda run: run.last().mean())
        selfish, united = (self._text(Estimate(run.last().mean())) for run in (self.control, best))
        returns = f"the group earns {selfish} if selfish, and {united} under {best.method}"
        if self.best:
            verdict = f"Yes: {self._gain_in_words(best)} is at stake in an episode, as {returns}."
            found = changes(best.experiment, self.control.experiment, self.names, self.least)
            verdict += f" There, {_who_gains(found, most=1)}."
        elif not self.least.any():
            verdict = "There is no telling, because no agent ever earned or lost anything."
        elif all(self._verdict(run) == "loses" for run in self.ceilings):
            verdict = f"There is no telling, because the summed reward failed to learn: {returns}."
        elif any(self._verdict(run) == "unclear" for run in self.ceilings):
            verdict = f"The seeds are too few to tell: {returns}."
        elif len(self.ceilings) > 1:
            verdict = f"None shows, at a short horizon or at the whole episode's: {returns}."
        else:
            verdict = f"Only one horizon was tried, so there may yet be one: {returns}."
        return Answer(question, [verdict])

    def returns(self) -> Answer:
        stake = next((self._gain(x).value for x in self.ceilings if x is self.best), np.nan)
        parts = []
        for run in self.methods if self.control else ():
            gain, verdict = self._gain(run), self._verdict(run)
            share = shown(", which is {:z.0%} of the stake", gain.value / stake)
            words = {
                "gains": f"gains {self._gain_in_words(run)}{share}",
                "loses": f"loses {self._gain_in_words(run, sign=-1)}",
                "none": "changes nothing",
                "unclear": f"gains {self._text(gain)}, but the seeds are too few to tell",
            }
            parts.append(f"{run.method} {words[verdict]}")
        told = [
            f"{'; '.join(some)}." for some in (parts[:_MOST_NAMED], parts[_MOST_NAMED:]) if some
        ]
        runs = {"runs": [x.experiment for x in self.runs], "labels": [x.method for x in self.runs]}
        drawn = [
            (f"Each method's {x.replace('_', ' ')}", figure(metrics=[x], x="steps", **runs))  # type: ignore[arg-type]
            for x in tables.CURVES
        ]
        table = tables.returns(self.runs, self.control, stake, self.size)
        note = f"A gain is over {CONTROL}. Seeds that went non-finite are left out of the means."
        return Answer("How much does each method win?", told or [_ALONE], drawn, [table], note)

    def agents(self) -> Answer:
        question, control = "Who gains and who loses?", self.control
        if not (control and self.methods):
            return Answer(question, [_ALONE], tables=[tables.agents(self.runs, {}, self.size)])
        found = {
            run.method: changes(run.experiment, control.experiment, self.names, self.least)
            for run in (*self.methods, *self.ceilings)
        }
        told = [
            f"Under {run.method}, {_who_gains(found[run.method])}"
            + "; its givers do not bear all that they pay" * _has_free_pay(run)
            + "."
            for run in self.methods
        ]
        lead = self.methods[0]
        by_news = sorted(
            found[lead.method], key=lambda x: (x.verdict != "loses", -abs(x.gain.value))
        )
        drawn = [
            (f"The payoff of {x.name}", figures.payoff(x, lead.experiment, control.experiment))
            for x in by_news
        ]
        note = "A payoff is the game reward, plus the pay received, less what giving is charged."
        return Answer(question, told, drawn, [tables.agents(self.runs, found, self.size)], note)

    def pay(self) -> Answer:
        question, told, drawn = "Who pays whom, and for what?", [], []
        for run in self.methods:
            found = run.findings
            flows = found.pay if found.deals else self._largest(found.pay)
            first, *rest = pay.sentences(flows, found.deals)
            first = f"Under {run.method}, {first if flows else first.lower()}"
            told += [first, *rest] if run is self.methods[0] else [first]
            if flows and run is self.methods[0]:
                drawn.append(("The net flows of pay", figures.flows(flows)))
                drawn += [("What an action earns and does", x) for x in figures.deals(found.deals)]
        listed = [tables.listed(name, self.methods) for name in ("pay", "deals", "by_action")]
        note = (
            "Pay is measured in each method's seed with the median return. What an action costs "
            "and gains is found by trying it at random, and counts the rest of the episode."
        )
        told = told or ["No method here pays."]
        return Answer(question, told, drawn, [x for x in listed if x], note)

    def audit(self) -> Answer:
        told: list[str] = []
        drawn, listed = [], []
        for run in (
            x for x in (*self.methods, *self.ceilings, self.control) if x and x.findings.audit
        ):
            rows = pd.DataFrame(run.findings.audit)
            first, *rest = audit.sentences(rows, self.names, least_changes(run.experiment))
            verdict, _, reason = first.partition(": ")
            told += [f"{verdict}: under {run.method}, {reason}" if reason else first, *rest]
            drawn.append((f"The temptations under {run.method}", figures.temptations(rows)))
            listed.append(Table(f"audit_{run.method}", rows, audit.cells(rows)))
        note = (
            "A gain comes from a learner that trained for a limited number of steps, so the best "
            "possible gain may be larger. The command lio audit RUN --steps N tries for longer."
        )
        told = told or ["No run here was audited; the command lio audit RUN audits any of them."]
        return Answer("Would it last?", told, drawn, listed, note * bool(listed))

    def settled(self) -> str:
        moves, told = {run: still_moving(run.experiment) for run in self.runs}, []
        for run, change in moves.items():
            if change is not None and change.any():
                k = int(np.argmax(np.abs(change) / self.least))
                what = [*(f"the payoff of {x}" for x in self.names), "the collective return"][k]
                how = f"{'rose' if change[k] > 0 else 'fell'} by {number(abs(change[k]))}"
                limit = ", at its limit," * (run.cell.options.get("growth", 1) > 1)
                told.append(f"{run.method} ended{limit} while {what} still {how}")
        if told:
            return f"Not settled: {'; '.join(told)}. Raise run.steps, and the same runs go on."
        if any(change is None for change in moves.values()):
            return "The evaluations are too few to tell whether the runs have settled."
        return "The runs have settled: no return or payoff moved much in their last quarter."

    def _largest(self, flows: Rows) -> Rows:
        """Without a deal, only their size tells the flows apart."""
        sized = sorted(flows, key=lambda x: -x["paid"] - x["fined"])
        return [x for x in sized if x["paid"] + x["fined"] > self.least[:-1].min() / 2]

    def _is_team_game(self) -> bool:
        """Only equal rewards give equal returns in every evaluation, untrained ones too."""
        by_run = (run.experiment.by_agent("return") for run in self.runs)
        returns = np.concatenate([evaluation for each in by_run for evaluation in each])
        returns = returns[np.isfinite(returns).all(axis=1)]
        are_equal = np.allclose(returns, returns[:, :1], rtol=1e-5, atol=0)
        return len(self.names) > 1 and bool(are_equal and np.ptp(returns))

    def _gain(self, run: Found) -> Estimate:
        return (
            statistics.difference(run.last(), self.control.last()) if self.control else Estimate()
        )

    def _gain_in_words(self, run: Found, sign: int = 1) -> str:
        value, *ends = sign * np.array(self._gain(run))
        seeds = len(run.last())
        few = f" (in each of {seeds} seeds)" if seeds > 1 else " (in its one seed)"
        return self._text(Estimate(value, *sorted(ends))) + few * (seeds < LEAST_SEEDS)

    def _verdict(self, run: Found) -> str:
        unpaid = self.control.last() if self.control else np.array([])
        return statistics.verdict(run.last(), unpaid, self.least[-1])

    def _text(self, estimate: Estimate) -> str:
        return estimate_cell(*estimate, like=self.size)


def _who_gains(found: Sequence[Change], most: int = _MOST_NAMED) -> str:
    def listed(some: Sequence[Change], verb: str, most: int) -> str:
        words = [f"{x.name} {verb}s {number(abs(x.gain.value))}" for x in some[:most]]
        rest = len(some) - len(words)
        more = f"{rest} more {verb}{'s' * (rest == 1)}"
        return ", ".join([*words, *[more] * bool(rest)])

    ordered = sorted(found, key=lambda x: x.gain.value)
    gainers = listed([x for x in ordered[::-1] if x.verdict == "gains"], "gain", most)
    losers = [x for x in ordered if x.verdict == "loses"]
    doubtful = [x for x in ordered if x.verdict == "unclear" and x.seeds_lost]
    if not (losers or doubtful):
        return f"nobody loses: {gainers}" if gainers else "nobody loses, and nobody clearly gains"
    worst = (losers or doubtful)[0]
    seeds = f"in {worst.seeds_lost} of {worst.paid.shape[1]} seeds"
    words = f"{worst.name} loses most, {number(-worst.gain.value)}, and does so {seeds}"
    words = words if losers else f"nobody loses on the whole, but {worst.name} loses {seeds}"
    return "; ".join(filter(None, [words, listed(losers[1:], "lose", most - 1), gainers]))


def _has_free_pay(run: Found) -> bool:
    is_logged = bool(run.experiment.columns("charged"))
    return is_logged and bool(run.last("charged").sum() < 0.99 * run.last("given").sum())
