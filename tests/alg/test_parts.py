"""Each part against numbers worked by hand."""

import keras
import numpy as np
import pytest
import tensorflow as tf

from lio.alg import LIOSettings
from lio.alg.core.hyper import exploration_rate
from lio.alg.core.noise import sample
from lio.alg.core.optimizers import Adam
from lio.alg.core.sums import discounted_sums
from lio.alg.core.trajectory import Steps
from lio.alg.learners.advantage import Advantage, td_error
from lio.alg.learners.categorical import exploring, masked
from lio.alg.meta import cost, funds, schedules
from lio.runs.columns import equality
from tests.helpers import assert_close, built, episode, fresh_weights, hyper_for, play

HALF = hyper_for(LIOSettings(gamma=0.5))


def two_steps(ended=False, padding=1):
    return episode(np.zeros((3, 1, 1)), [[0], [0]], [[1], [2]], 2, ended=ended, padding=padding)


def test_returns_stop_at_the_end_of_the_episode():
    played = two_steps()
    rewards = played.reward + 4  # also in the padding
    np.testing.assert_allclose(Advantage().estimate((), played, rewards, HALF)[0, 0, 0], [8, 6, 0])


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize("steps", [1, 2, 3, 8, 9, 64, 65, 513])
def test_discounted_sums_equal_the_recursion(steps, compiled):
    rewards, discounts = np.random.default_rng(steps).uniform(0.98, 1, size=(2, steps))
    expected = np.zeros(steps + 1)
    for t in reversed(range(steps)):
        expected[t] = rewards[t] + discounts[t] * expected[t + 1]
    sums = tf.function(discounted_sums, jit_compile=True) if compiled else discounted_sums
    np.testing.assert_allclose(sums(tf.constant(rewards), tf.constant(discounts)), expected[:-1])


@pytest.mark.parametrize("discount", [0.5, [[0.5]]])
def test_one_discount_holds_at_every_step(discount):
    sums = discounted_sums(tf.ones([1, 4]), tf.constant(discount))
    np.testing.assert_allclose(sums, [[1.875, 1.75, 1.5, 1]])


def test_discounted_sums_have_the_first_and_second_derivatives_of_their_matrix():
    rewards, discounts, along = np.random.default_rng(0).uniform(0.9, 1, size=(3, 70))
    reach = np.triu([[discounts[t:u].prod() for u in range(70)] for t in range(70)])
    x = tf.constant(rewards)
    with tf.GradientTape() as outer:
        outer.watch(x)
        with tf.GradientTape() as inner:
            inner.watch(x)
            loss = tf.reduce_sum(discounted_sums(x, tf.constant(discounts)) ** 2) / 2
        first = inner.gradient(loss, x)
    np.testing.assert_allclose(first, reach.T @ reach @ rewards)
    np.testing.assert_allclose(
        outer.gradient(first, x, tf.constant(along)), reach.T @ reach @ along
    )


@pytest.mark.parametrize(("ended", "last"), [(False, 2 + 0.5 * 300 - 20), (True, 2 - 20)])
def test_a_time_limit_bootstraps_and_a_true_end_does_not(ended, last):
    played = two_steps(ended)
    values, targets = (
        tf.constant([[[[10.0, 20, 30, 40]]]]),
        tf.constant([[[[100.0, 200, 300, 400]]]]),
    )
    error = td_error(values, targets, played, played.reward, HALF)
    np.testing.assert_allclose(error[0, 0, 0], [1 + 0.5 * 200 - 10, last, 0])


def test_cost_norms():
    shares = np.zeros((1, 3, 3, 1, 2), np.float32)
    shares[0, 0, 1, 0], shares[0, 0, 2, 0] = [0.2, 0.4], [0.1, 1.0]
    played = episode(np.zeros((3, 3, 1)), np.zeros((2, 3)), np.zeros((2, 3)), 2)
    np.testing.assert_allclose(
        cost.l1(tf.constant(shares), played, HALF), [[0.3 + 0.5 * 1.4, 0, 0]]
    )
    np.testing.assert_allclose(
        cost.l2(tf.constant(shares), played, HALF), [[1.21, 0, 0]], rtol=1e-6
    )


@pytest.mark.parametrize(("iteration", "epsilon"), [(0, 0.5), (250, 0.4), (1000, 0.1), (9999, 0.1)])
def test_epsilon_falls_and_then_stays(iteration, epsilon):
    np.testing.assert_allclose(
        exploration_rate(hyper_for(LIOSettings(), 1, iteration)), epsilon, rtol=1e-6
    )


def test_linear_schedule():
    weights = [
        schedules.Linear(8).weight((), hyper_for(LIOSettings(), 1, i)) for i in (0, 2, 8, 20)
    ]
    np.testing.assert_allclose(np.ravel(weights), [0, 0.25, 1, 1])


def test_adaptive_schedule():
    schedule = schedules.Adaptive(2)
    state, weights = schedule.init(tf.zeros([1])), []
    for collective_return in [5.0, 6, 7, 8, 8, 1, 0]:
        state = schedule.after_evaluation(state, tf.constant([collective_return], tf.float32))
        weights.append(float(schedule.weight(state, HALF)[0]))
    assert weights == [0, 0.5, 1, 1, 0.5, 0, 0]


def test_adam_equals_keras():
    rng = np.random.default_rng(0)
    weights = [tf.constant(rng.normal(size=(1, 2, 3)), tf.float32)]
    variable, state = keras.Variable(weights[0]), Adam().init(weights)
    reference = keras.optimizers.Adam(0.1, epsilon=1e-8)
    for scale in (1e-7, 1e-6, 1, 10):
        gradient = [tf.constant(scale * rng.normal(size=(1, 2, 3)), tf.float32)]
        weights, state = Adam().step(state, weights, gradient, tf.constant([0.1]))
        reference.apply(gradient, [variable])
        np.testing.assert_allclose(weights[0], variable.numpy(), atol=1e-5)


def test_exploration_covers_only_legal_actions():
    _, method = built("er_2_1")
    weights = [tf.zeros_like(w) for w in method.init(tf.constant([0])).policy]
    weights[-1] += np.log([3, 100, 1], dtype=np.float32)
    legal = tf.constant([[[[True, False, True]]] * 2])
    logits = masked(method.policy.network(weights, tf.zeros([1, 2, 1, 7])), legal)
    chances = exploring(logits, legal, tf.constant([0.2]))
    np.testing.assert_allclose(chances[0, 0, 0], [0.7, 0, 0.3], rtol=1e-6)

    noise = np.random.default_rng(0).uniform(size=(20_000, 3)).astype(np.float32)
    noise[0] = [2**-24, 1 - 2**-24, 2**-24]  # the most that noise can favour an illegal action
    shares = np.bincount(sample(chances[0, 0], noise)) / len(noise)
    assert shares[1] == 0
    assert shares[0] == pytest.approx(0.7, abs=0.01)


@pytest.mark.parametrize(
    ("returns", "expected"),
    [
        ([3, 3], 1),
        ([4, 0], 0.5),
        ([1, 3], 0.75),
        ([6, 2, 0], 0.5),
        ([0, 0], np.nan),
        ([-1, -3], np.nan),
        ([10, -1, -1], np.nan),
    ],
)
def test_equality(returns, expected):
    measured = equality(np.array([returns], float))
    np.testing.assert_allclose(measured, expected, rtol=1e-6)


def test_centred_advantages_as_worked_by_hand():
    _, method = built("er_2_1/lio_plus", alg__gamma=0.5)
    # One agent's three episodes; the last ends after one step.
    reward, acted = (
        tf.reshape(x, [1, 1, 3, 2]) for x in ([1.0, 4, 0, 2, 5, 0], [1.0, 1, 1, 1, 1, 0])
    )
    played = episode(np.zeros((3, 1, 1)), [[0], [0]], [[0], [0]], 2)._replace(acted=acted)
    advantages = method.advantage.estimate((), played, reward, hyper_for(method.settings))
    assert_close(advantages[0, 0], [[0, 1], [-2, -1], [2, 0]])  # returns: 3, 4; 1, 2; 5


def test_earned_funds_are_last_steps_reward_shared_out():
    income = tf.reshape([-1.0, 0, 1, 10] * 3, [1, 3, 1, 4])
    limit = funds.Earned().limit(tf.constant([2.0]), Steps(*[None] * 4, income=income))
    assert_close(limit[0, 0, 0, 0], [0, 0, 0.5, 2])


@pytest.mark.parametrize("preset", ["stag_hunt", "er_3_2"])  # paid after the episode, and in it
def test_a_giver_with_earned_funds_never_pays_more_than_it_has_earned(preset):
    game, method = built(preset, alg__funds="earned")
    weights = fresh_weights(method)
    played = play(game, method, weights, episodes=30)
    before = np.pad(played.reward[..., :-1], [(0, 0)] * 3 + [(1, 0)])
    np.testing.assert_array_equal(played.income, before)
    assert np.all(np.sum(played.incentives, axis=2) <= np.maximum(before, 0))
    assert np.any(played.incentives) == (preset == "stag_hunt")  # in the room, a gain is the end
    assert_close(method.incentives_on(played, weights), played.incentives)
