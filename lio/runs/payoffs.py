"""How equal payoffs are, and the payoffs of rows that were logged in format 1."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from lio.config.migrations import PAY_WAS_UNSEEN


def equality(payoffs: np.ndarray) -> np.ndarray:
    """Return 1 − Σᵢⱼ|xᵢ − xⱼ| / (2N·Σᵢxᵢ) of `[row, agent]` payoffs: 1 less the Gini coefficient.

    It compares shares of a total, so it is NaN where a payoff is negative or all are 0.
    """
    n, summed = payoffs.shape[1], payoffs.sum(axis=1)
    gaps = 2 * np.sort(payoffs, axis=1) @ np.arange(1 - n, n, 2)
    is_defined = (payoffs >= 0).all(axis=1) & (summed > 0)
    return np.asarray(1 - gaps / (2 * n * np.where(is_defined, summed, np.nan)))


def with_payoffs(metrics: pd.DataFrame, config: Mapping[str, Any]) -> pd.DataFrame:
    """Their `net_return` took off all that was given, whether or not the giver was charged."""
    if not (alg := config.get("alg")):  # a run of the 2020 program
        return metrics
    table = metrics.copy()
    old = table["charged_0"].isna() if "charged_0" in table else table["seed"].notna()
    if "transfers" in table:
        table["incentives_given"] = table["transfers"].where(old, table.get("incentives_given"))
    rate = 1 if alg.get("real_pay") or alg.get("cost") == "chain_rule" else alg.get("gift_cost", 0)
    rate = np.nan if alg.get("name") in PAY_WAS_UNSEEN else rate
    for column in table.filter(regex=r"^net_return_\d+$").columns:
        if (given := table.get(column.replace("net_return", "given"))) is not None:
            table[column] = table[column].mask(old, table[column] + (1 - rate) * given)
    if not (payoffs := table.filter(regex=r"^net_return_\d+$")).empty:
        table["equality"] = equality(payoffs.to_numpy(float))
    return table
