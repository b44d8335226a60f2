import numpy as np
import pytest
import tensorflow as tf

import lio
from lio.alg.baselines.q_learning import Nets, Utilities
from lio.alg.core import replay
from tests.helpers import built, episode, fresh_weights, hyper_for, play


def test_replay_keeps_the_latest_episodes_of_each_replica_and_draws_evenly():
    ring = replay.empty(tf.constant([0, 1]), slots=5, numbers=9)
    for first in (1, 3, 5, 7):
        number = tf.constant(np.add.outer([[0, 10], [100, 110]], [first, first + 1]), tf.int32)
        episodes = {"number": number, "odd": tf.stack([number % 2 == 1] * 3, axis=-1)}
        ring = replay.added(ring, episodes)
        batch = replay.drawn(ring, episodes, 2000, tf.fill([2], first))
        kept = np.arange(max(first - 3, 1), first + 2)
        for replica in (0, 1):
            values, counts = np.unique(batch["number"][replica, 0], return_counts=True)
            assert values.tolist() == (100 * replica + kept).tolist()
            np.testing.assert_allclose(counts / 2000, 1 / len(kept), atol=0.04)
        assert np.all(batch["number"][:, 1] == batch["number"][:, 0] + 10)
        assert np.all(batch["odd"] == (batch["number"] % 2 == 1)[..., None])


def test_the_target_net_values_the_best_legal_action_of_the_online_net():
    _, method = built("er_2_1/iql", alg__memory=None)
    state = method.init(tf.constant([0]))

    def constant(values):
        return Nets([*(0 * w for w in state.online.q[:-1]), tf.constant([[values] * 2])])

    state = state._replace(online=constant([1.0, 2, 3]), target=constant([30.0, 20, 10]))
    played = episode(np.zeros((3, 2, 7)), [[0, 0], [1, 1]], np.zeros((2, 2)), 3)
    played = played._replace(last_legal=tf.constant([[[[True, True, False]]] * 2]))
    taken, best = method.utilities(state, played)
    assert taken[0, 0, 0, :2].numpy().tolist() == [1, 2]
    assert best[0, 0, 0].numpy().tolist() == [10, 10, 20]


@pytest.mark.parametrize(
    ("name", "ended", "errors"),
    [
        ("iql", False, [[3 + 2 - 1, 7 + 3 - 2], [3 + 4 - 3, 7 + 5 - 4]]),
        ("iql", True, [[3 + 2 - 1, 7 - 2], [3 + 4 - 3, 7 - 4]]),
        ("vdn", False, [[3 + 6 - 4, 7 + 8 - 6]]),
        ("vdn", True, [[3 + 6 - 4, 7 - 6]]),
    ],
)
def test_the_loss_as_worked_by_hand(name, ended, errors):
    _, method = built(f"er_2_1/{name}", alg__gamma=0.5)
    played = episode(np.zeros((3, 2, 7)), np.zeros((2, 2)), [[1, 2], [3, 4]], 3, None, ended, 1)
    taken, best = [[1.0, 2, 99, 99], [3, 4, 99, 99]], [[99.0, 4, 6, 99], [99, 8, 10, 99]]
    utilities = Utilities(*(tf.constant(x)[None, :, None] for x in (taken, best)))
    loss = method.loss(method.init(tf.constant([0])), utilities, played, hyper_for(method.settings))
    np.testing.assert_allclose(loss[0], np.mean(np.square(errors), axis=1))


def test_the_mixer_rises_with_every_utility_and_reads_the_whole_state():
    game, method = built("er_3_2/qmix")
    played = play(game, method, fresh_weights(method, [0, 1]), [0, 1], episodes=10)
    np.testing.assert_array_equal(played.whole[:, 0, ..., 11:22], played.observations[:, 1])
    utilities = tf.constant(np.random.default_rng(0).normal(0, 3, (2, 3, 10, 6)), tf.float32)
    with tf.GradientTape() as tape:
        tape.watch([utilities, played.whole])
        mixed = method.mix(method.nets(tf.range(2)).mixer, utilities, played)
    by_utility, by_state = tape.gradient(mixed, [utilities, played.whole])
    assert np.all(by_utility > 0)
    assert np.any(by_state)


@pytest.mark.slow
def test_qmix_conforms():
    game, method = built("er_2_1/qmix", alg__episodes_per_update=2, alg__replay_episodes=3)
    lio.alg.check(method, game)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "expected"), [("qmix", 8), ("vdn", 7)])
def test_the_two_step_game_under_full_exploration(name, expected, tmp_path):
    metrics = lio.train(f"two_step/{name}", {"run.seeds": 6}, out=tmp_path).metrics
    assert metrics["collective_return"].tail(6).tolist() == [expected] * 6
