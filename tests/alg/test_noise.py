import numpy as np
import pytest
import tensorflow as tf
from scipy import stats

from lio.alg.core.noise import Stream, threefry
from tests.helpers import compiled

# Random123's known answers for Threefry-2x32 with 20 rounds: key, counter, result.
PUBLISHED = [
    ((0, 0), (0, 0), (0x6B200159, 0x99BA4EFE)),
    ((0xFFFFFFFF, 0xFFFFFFFF), (0xFFFFFFFF, 0xFFFFFFFF), (0x1CB996FC, 0xBB002BE7)),
    ((0x13198A2E, 0x03707344), (0x243F6A88, 0x85A308D3), (0xC4923A9C, 0x483DF7A0)),
]


@pytest.mark.parametrize("function", [threefry, compiled(lambda *words: threefry(*words))])
def test_published_vectors(function):
    for key, counter, expected in PUBLISHED:
        words = [tf.constant(word, tf.uint32) for word in (*key, *counter)]
        assert tuple(int(word) for word in function(*words)) == expected


def stream(seeds, iteration=7, purpose=16, first_episode=0):
    return Stream(tf.constant(seeds), tf.fill([len(seeds)], iteration), purpose, first_episode)


def test_the_layout_of_keys_and_counters_is_fixed():
    """Stored results depend on it."""
    words = [tf.constant(word, tf.uint32) for word in (3, 7, 16 << 24 | 2, 4 << 18 | 1)]
    np.testing.assert_array_equal(stream([3]).bits(3, 5, 4)[4, 0, 2, 2:], threefry(*words))


def test_a_number_does_not_depend_on_what_else_is_drawn():
    among_twenty = compiled(lambda: stream(list(range(20))).uniform(6, 9, 11))()
    alone = stream([3], first_episode=4).uniform(2, 5, 3)
    np.testing.assert_array_equal(alone, among_twenty[:5, 3:4, 4:, :3])


def test_noise_is_uniform_and_every_coordinate_changes_it():
    draws = [stream([0, 1], *rest).uniform(10, 10, 50) for rest in [(0, 1), (1, 1), (0, 2)]]
    values = np.ravel(draws)
    assert stats.kstest(values, "uniform").pvalue > 0.01
    assert values.min() > 0
    assert values.max() < 1
    assert len(np.unique(values)) > 0.995 * len(values)
