import numpy as np
import pandas as pd

from lio.analysis import audit


def trials(gains):
    rows = [
        {"seed": seed, "agent": agent, "incentives": "on", "gain": gain}
        for seed, each in enumerate(gains)
        for agent, gain in enumerate(each)
    ]
    return pd.DataFrame(rows).assign(payoff=1.0, collective_return=2.0, group_loss=0.0)


def test_a_failed_trial_hides_its_seeds_largest_gain_and_is_reported():
    table = trials([[3, 1], [np.nan, 0], [2, 5]])
    most = audit.most_tempted(table).sort_values("seed")
    np.testing.assert_array_equal(most["gain"], [3, np.nan, 5])
    assert "1 of 6 trials became non-finite" in audit.summary(table)
    assert "non-finite" not in audit.summary(trials([[3, 1]]))
