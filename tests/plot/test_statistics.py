import numpy as np
import pytest
from scipy import stats

from lio.analysis import statistics

RNG = np.random.default_rng(0)
GAMES = [RNG.exponential(size=n).round(1) for n in (20, 8, 12, 30)]  # rounded, to have ties


def test_estimates_agree_with_scipy():
    a, b, c, d = GAMES
    assert statistics.mean(a) == pytest.approx(
        [a.mean(), *stats.ttest_1samp(a, 0).confidence_interval()]
    )
    welch = stats.ttest_ind(a, b, equal_var=False).confidence_interval()
    assert statistics.difference(a, b) == pytest.approx([a.mean() - b.mean(), *welch])
    yuen = stats.ttest_ind(a, np.zeros(8), equal_var=False, trim=0.25).confidence_interval()
    assert statistics.iqm(a) == pytest.approx([np.sort(a)[5:15].mean(), *yuen])
    ranks = stats.quantile_test(d).confidence_interval()
    assert statistics.median(d) == pytest.approx([np.median(d), *ranks])
    wins = [stats.mannwhitneyu(x, y).statistic / (len(x) * len(y)) for x, y in [(a, b), (c, d)]]
    assert statistics.beats((a, b), (c, d)).value == pytest.approx(np.mean(wins))
    assert statistics.mean_over_games(GAMES).value == pytest.approx(np.mean([*map(np.mean, GAMES)]))


# Each takes three groups of standard normal seeds, and stands beside its true value.
INTERVALS = {
    "mean": (lambda a, b, c: statistics.mean(a), 0),
    "iqm": (lambda a, b, c: statistics.iqm(a), 0),
    "median": (lambda a, b, c: statistics.median(np.append(a, b[0])), 0),
    "difference": (lambda a, b, c: statistics.difference(a + 1, 3 * b), 1),
    "score": (lambda a, b, c: statistics.mean_over_games([a, 5 * b + 3, c]), 1),
    "beats": (lambda a, b, c: statistics.beats((a + 2, b)), stats.norm.cdf(2 / np.sqrt(2))),
    "band": (lambda a, b, c: (0, *statistics.band(a[None])[:, 0]), 0),
}


@pytest.mark.parametrize("seeds", [5, 10])
@pytest.mark.parametrize("name", INTERVALS)
def test_intervals_cover_the_truth_as_often_as_they_say(name, seeds):
    """The standard error of the coverage is 0.007."""
    estimate, truth = INTERVALS[name]
    samples = np.random.default_rng(1).normal(size=(1000, 3, seeds))
    covered = [low <= truth <= high for _, low, high in (estimate(*each) for each in samples)]
    assert 0.93 <= np.mean(covered) < 0.995


def test_winning_with_every_seed_is_no_certainty():
    value, low, high = statistics.beats((np.ones(5), np.zeros(5)))
    assert value == high == 1 and 0.5 < low < 0.7


def test_four_seeds_get_no_interval():
    value, low, high = statistics.difference(GAMES[0], np.ones(4))
    assert value == pytest.approx(GAMES[0].mean() - 1) and np.isnan([low, high]).all()


def test_the_area_and_the_steps_as_worked_by_hand():
    x = np.array([[10, 10], [20, 20], [50, 50]])
    curves = np.array([[0, 1], [4, 1], [2, 1]])
    assert statistics.area(x, curves).tolist() == [(20 + 90) / 40, 1]
    assert statistics.first_above(x, curves, 1).tolist() == [20, np.inf]
