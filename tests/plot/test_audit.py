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
    assert "1 of 6 trials became non-finite" in told(table)
    assert "non-finite" not in told(trials([[3, 1]]))


def told(table):
    named = table.assign(agent=table["agent"].map({0: "ann", 1: "bo"}))
    return " ".join(audit.sentences(named, ["ann", "bo"], np.full(3, 0.1)))


def test_the_verdict_names_who_gains_in_most_seeds():
    assert told(trials([[0.1, 3], [0, 0.2], [0, 5]])).startswith("No: bo would gain 4.0 (in 2 of 3")
    assert told(trials([[3, 0], [0, 3]])).startswith("No: ann or bo would gain 3.0 (in 2 of 2")
    assert told(trials([[0.1, 3], [0, 0.2], [0, -5]])).startswith("Yes in 2 of 3 seeds: no agent")
    assert told(trials([[0, 0.2], [0, -5]])) == "Yes: no agent would gain by acting otherwise."
    assert told(trials([[np.nan, 0]])).startswith("There is no telling")
    cut = trials([[4, -1]]).assign(incentives="halved", group_loss=7.0)
    verdict = told(pd.concat([trials([[0, 0]]), cut]))
    assert verdict.startswith("No: ann would gain 4.0")
    assert "by halving its pay, and the group would lose 7.0" in verdict
