import numpy as np
import pytest
from scipy import stats

from lio.plot import statistics

RNG = np.random.default_rng(0)
GAMES = [RNG.exponential(size=n).round(1) for n in (20, 8, 12, 30)]  # rounded, to have ties


def mann_whitney(ours, theirs):
    return stats.mannwhitneyu(ours, theirs).statistic / (len(ours) * len(theirs))


@pytest.mark.parametrize(
    ("statistic", "strata", "plainly"),
    [
        (statistics.iqm, 1, lambda x: np.sort(x)[5:15].mean()),
        (statistics.difference, 2, lambda x, y: x.mean() - y.mean()),
        (statistics.beats, 2, mann_whitney),
        (statistics.mean_over_games, 4, lambda *games: np.mean([x.mean() for x in games])),
        (
            statistics.beats_over_games,
            4,
            lambda a, b, c, d: (mann_whitney(a, b) + mann_whitney(c, d)) / 2,
        ),
    ],
)
def test_estimates_agree_with_scipys_stratified_bootstrap(statistic, strata, plainly):
    value, *bounds = statistics.estimate(statistic, *GAMES[:strata])
    assert value == pytest.approx(plainly(*GAMES[:strata]))
    options = {"vectorized": False, "method": "percentile", "n_resamples": 4000, "rng": 1}
    low, high = stats.bootstrap(GAMES[:strata], plainly, **options).confidence_interval
    np.testing.assert_allclose(bounds, [low, high], atol=0.07 * (high - low))


def test_four_seeds_get_no_interval():
    value, low, high = statistics.estimate(statistics.difference, GAMES[0], np.ones(4))
    assert value == pytest.approx(GAMES[0].mean() - 1) and np.isnan([low, high]).all()


def test_the_area_and_the_steps_as_worked_by_hand():
    x = np.array([[10, 10], [20, 20], [50, 50]])
    curves = np.array([[0, 1], [4, 1], [2, 1]])
    assert statistics.area(x, curves).tolist() == [(20 + 90) / 40, 1]
    assert statistics.first_above(x, curves, 1).tolist() == [20, np.inf]
