"""The rows of metrics.csv that were logged in format 1."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

_PAY_WAS_UNSEEN = ("mate", "drive", "drive_tokens", "exchange", "lase", "designer")


def upgraded_metrics(metrics: pd.DataFrame, config: Mapping[str, Any]) -> pd.DataFrame:
    """Their `net_return` took off all that was given, whether or not the giver was charged."""
    if not (alg := config.get("alg")):  # a run of the 2020 program
        return metrics
    table = metrics.copy()
    old = table["charged_0"].isna() if "charged_0" in table else table["seed"].notna()
    if "transfers" in table:
        table["incentives_given"] = table["transfers"].where(old, table.get("incentives_given"))
    rate = 1 if alg.get("real_pay") or alg.get("cost") == "chain_rule" else alg.get("gift_cost", 0)
    rate = np.nan if alg.get("name") in _PAY_WAS_UNSEEN else rate
    for column in table.filter(regex=r"^net_return_\d+$").columns:
        if (given := table.get(column.replace("net_return", "given"))) is not None:
            table[column] = table[column].mask(old, table[column] + (1 - rate) * given)
    return table
