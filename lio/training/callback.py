"""The function that `lio.train(callback=...)` calls after each evaluation."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from lio.errors import InputError
from lio.runs.metrics_file import Columns

Callback = Callable[[pd.DataFrame], object]


def asks_to_stop(callback: Callback | None, rows: Columns) -> bool:
    """Only True stops a run, so that the count which `file.write` returns does not."""
    answer = callback and callback(pd.DataFrame(rows))
    if isinstance(answer, pd.Series) and answer.dtype == bool:
        raise InputError("the callback returned a value for each seed; end it in .all() or .any()")
    return answer is True or answer is np.True_
