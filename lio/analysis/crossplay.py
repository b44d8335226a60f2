"""Self-play against cross-play, from the rows of `lio crossplay`."""

import numpy as np
import pandas as pd

from lio.analysis import statistics
from lio.analysis.statistics import LEAST_SEEDS, Estimate

METRICS = ["collective_return", "incentives_given"]


def by_pair(table: pd.DataFrame, metric: str) -> np.ndarray:
    return table.pivot_table(metric, "row", "column").to_numpy()


def mean_and_interval(matrix: np.ndarray, cross: bool) -> Estimate:
    """Of the diagonal or of the rest. A jackknife leaves out each member's row and column."""
    n = len(matrix)
    if not cross:
        return statistics.mean(np.diagonal(matrix))
    others = matrix * (1 - np.eye(n))
    value = others.sum() / (n * (n - 1))
    if n < LEAST_SEEDS:
        return Estimate(value)
    without_each = (others.sum() - others.sum(axis=0) - others.sum(axis=1)) / ((n - 1) * (n - 2))
    return statistics.student(value, (n - 1) * without_each.var(), n - 1)


def summary(table: pd.DataFrame) -> str:
    lines = []
    for metric in METRICS:
        matrix = by_pair(table, metric)
        for kind in ["self-play", "cross-play"][: len(matrix)]:
            mean, low, high = mean_and_interval(matrix, cross=kind == "cross-play")
            interval = (
                f" (95% interval {low:.2f} to {high:.2f})" if len(matrix) >= LEAST_SEEDS else ""
            )
            lines.append(f"{metric.replace('_', ' '):<18}{kind:<11}{mean:7.2f}{interval}")
    return "\n".join(lines)
