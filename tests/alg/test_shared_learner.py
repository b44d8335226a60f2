"""The parts of the shared learner, against hand-worked numbers and NumPy."""

import numpy as np
import pytest
import tensorflow as tf

from lio.alg.learners.minibatches import over_minibatches
from lio.alg.learners.policy import Likelihood
from lio.alg.learners.shared import barrier
from lio.alg.learners.timeline import Timeline
from lio.alg.wrappers.encodings import Spread
from tests.helpers import assert_close, built, episode, fresh_weights, hyper_for, play

RNG = np.random.default_rng(0)


@pytest.mark.parametrize(("episodes", "count"), [(6, 2), (5, 3), (1, 2)])
def test_an_epoch_of_minibatches_takes_every_decision_once(episodes, count):
    game, method = built("ipd/no_incentives")
    played = play(game, method, fresh_weights(method), episodes=episodes)
    names = tf.reshape(tf.range(2 * episodes * 5, dtype=tf.float32), played.acted.shape)
    taken = []

    def note(done, part, targets):
        taken.extend(targets[part.acted > 0].numpy())
        return done + 1

    assert over_minibatches(note, tf.constant(0), played, names, 1, count) == count
    assert sorted(taken) == list(range(2 * episodes * 5))


def test_the_barrier_acts_only_on_rare_legal_actions():
    hyper = hyper_for(built("ipd/no_incentives", alg__rare_below=0.01)[1].settings)
    logs = tf.math.log([[[0.5, 0.5, 1e-9], [0.999, 0.001, 1e-9]]])
    legal = tf.constant([[[True, True, False]] * 2])
    expected = [[0, 0.03 * (0.1 - np.log(0.1) - 1) / 2]]
    assert_close(barrier(Likelihood(None, None, logs), legal, hyper), expected)


@pytest.mark.parametrize(("ended", "last"), [(True, 4), (False, 4 + 3)])
def test_the_timeline_by_hand(ended, last):
    """With γ = ½, play beyond the time limit is worth the mean reward of 3, twice."""
    played = episode(np.zeros((3, 1, 1)), [[0]] * 2, [[2], [4]], 2, ended=ended)
    timeline = Timeline.empty(1, 1, 2).observed(played, played.reward, tf.constant([[20.0]]))
    assert_close(timeline.values(tf.constant([0.5]))[0, 0, :2], [2 + last / 2, last])


def test_features_of_any_size_offset_and_rarity_come_out_near_one():
    bell, rare = RNG.normal(size=4000), np.arange(4000) % 1000 == 0
    columns = [bell, 1e-6 * bell, 1e5 + 50 * bell, rare, 0 * bell + 1e6]
    seen = tf.constant(np.stack(columns, -1).reshape(1, 1, 4, 1000, 5), tf.float32)
    spread = Spread(*[tf.zeros([1, 1, 5])] * 2, tf.zeros([1, 1]), tf.zeros([1, 1, 5]))
    encoded = spread.updated(seen, tf.ones(seen.shape[:-1])).applied(seen).numpy().reshape(-1, 5)
    centred = bell - bell.mean()
    for column in encoded.T[:3]:
        assert_close(column, centred * np.abs(centred).mean() / centred.var(), 1e-2)
    assert encoded[:, 3].max() == pytest.approx(2, abs=0.01)
    assert not encoded[:, 4].any()


@pytest.mark.parametrize("preset", ["cleanup_7x7", "ssd_cleanup"])
def test_one_hot_colours_lose_nothing_of_a_view(preset):
    game, method = built(f"{preset}/no_incentives", env__max_steps=8)
    weights = fresh_weights(method)
    seen = play(game, method, weights).observations
    encoded = weights.statistics.applied(seen).numpy()
    assert encoded.sum(axis=-1).max() == 1
    assert_close(encoded @ np.array(game.spec.palette), seen)
