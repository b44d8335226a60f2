"""`lio compare`: the runs' last evaluations, side by side."""

import re
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from lio.plot.experiments import Experiment
from lio.plot.statistics import resampled_means
from lio.terminal import printable


def comparison(
    experiments: Sequence[Experiment], metric: str = "collective_return"
) -> pd.DataFrame:
    """A row per experiment. Seeds that went non-finite have no value, and count as failures."""
    finals = [
        experiment.by_seed(metric).iloc[-1].dropna().to_numpy(float) for experiment in experiments
    ]
    # Each experiment is resampled apart from the first, so that their difference has an interval.
    means = [resampled_means(final[None], seed=0)[:, 0] for final in finals]
    first = resampled_means(finals[0][None], seed=1)[:, 0]
    rows = []
    for index, (experiment, final) in enumerate(zip(experiments, finals, strict=True)):
        returns, threshold = (
            experiment.by_seed("collective_return").iloc[-1],
            experiment.game["success_above"],
        )
        values = pd.Series(final)
        low, high = np.percentile(means[index], [2.5, 97.5]) if len(final) > 1 else [np.nan] * 2
        comparable = index > 0 and min(len(final), len(finals[0])) > 1
        gaps = np.percentile(means[index] - first, [2.5, 97.5]) if comparable else [np.nan] * 2
        rows.append(
            {
                "run": experiment.label + ("" if experiment.finished else " (unfinished)"),
                "seeds": len(returns),
                "non_finite": len(experiment.diverged),
                "mean": values.mean(),
                "low": low,
                "high": high,
                "iqm": stats.trim_mean(final, 0.25) if len(final) else np.nan,
                "worst": values.min(),
                "success": np.nan if threshold is None else (returns > threshold).mean(),
                "difference": values.mean() - pd.Series(finals[0]).mean() if index else np.nan,
                "difference_low": gaps[0],
                "difference_high": gaps[1],
            }
        )
    return pd.DataFrame(rows)


def warn_if_unlike(experiments: Sequence[Experiment]) -> None:
    """A difference from the first run says little across games, or across lengths of training."""
    first, *others = experiments
    for other in others:
        theirs, firsts = (int(each.by_seed("episodes").iloc[-1].max()) for each in (other, first))
        if other.game != first.game:
            reason = "is of another game than the first run"
        elif theirs != firsts:
            reason = f"trained on {theirs:,} episodes, and the first run on {firsts:,}"
        else:
            continue
        warnings.warn(printable(f"{other.label} {reason}"), stacklevel=2)


def as_csv(table: pd.DataFrame) -> str:
    # A leading apostrophe keeps a spreadsheet from running a name as a formula.
    names = {
        str(column): [re.sub(r"^(?=[=+\-@])", "'", printable(str(name))) for name in cells]
        for column, cells in table.select_dtypes(exclude="number").items()
    }
    return table.assign(**names).to_csv(index=False, float_format="%.6g", lineterminator="\n")


def as_text(table: pd.DataFrame) -> str:
    return aligned(_cells(table))


def aligned(cells: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = [[row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])] for row in cells]
    return "".join("  ".join(line).rstrip() + "\n" for line in lines)


def as_latex(table: pd.DataFrame) -> str:
    """A tabular that needs the booktabs package."""
    head, *rows = ("{}" + " & ".join(map(_escaped, row)) + r" \\" for row in _cells(table))
    start = r"\begin{tabular}{lrrrrrrr}"
    return "\n".join(
        [start, r"\toprule", head, r"\midrule", *rows, r"\bottomrule", r"\end{tabular}", ""]
    )


def shown(template: str, *values: float) -> str:
    return "" if np.isnan(values).any() else template.format(*values)


def seeds_cell(row: Any) -> str:
    return f"{row['seeds']}" + (f" ({row['non_finite']} non-finite)" if row["non_finite"] else "")


def _cells(table: pd.DataFrame) -> list[list[str]]:
    head = ["run", "seeds", "mean", "95% interval", "IQM", "worst", "succeed", "vs. first"]
    return [head] + [
        [
            printable(row["run"]).replace("\n", " "),
            seeds_cell(row),
            shown("{:.2f}", row["mean"]),
            shown("[{:.2f}, {:.2f}]", row["low"], row["high"]),
            shown("{:.2f}", row["iqm"]),
            shown("{:.2f}", row["worst"]),
            shown("{:.0%}", row["success"]),
            shown("{:+.2f}", row["difference"])
            + shown(" [{:+.2f}, {:+.2f}]", row["difference_low"], row["difference_high"]),
        ]
        for row in table.to_dict("records")
    ]


def _escaped(text: str) -> str:
    named = {"\\": "backslash", "~": "asciitilde", "^": "asciicircum", "<": "less", ">": "greater"}
    return re.sub(
        r"[\\~^<>&%$#_{}]",
        lambda c: rf"\text{named[c[0]]}{{}}" if c[0] in named else "\\" + c[0],
        text,
    )


FORMATS = {"text": as_text, "csv": as_csv, "latex": as_latex}
