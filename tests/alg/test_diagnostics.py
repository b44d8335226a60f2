import numpy as np
import pytest
import tensorflow as tf
from numpy.testing import assert_allclose

from lio.alg.core.iteration import iterate
from lio.alg.meta.diagnostics import GradientSums, saturation
from tests.helpers import assert_close, built, hyper_for, play


def test_norm_and_signal_to_noise_of_gradients_with_a_known_distribution():
    # 2,000 replicas draw 12 gradients of 50 numbers: Normal(0.5, 1) for giver 0, (0, 2) for 1.
    rng = np.random.default_rng(0)
    draws = rng.normal([[0.5], [0]], [[1], [2]], (12, 2000, 2, 50)).astype("f")
    sums = GradientSums.zero([tf.zeros([2000, 2, 4, 5]), tf.zeros([2000, 2, 30])])
    for draw in draws:
        sums = sums.added(
            [tf.reshape(draw[..., :20], [2000, 2, 4, 5]), tf.constant(draw[..., 20:])]
        )
    norm, ratio = (np.mean(x, axis=0) for x in sums.figures().values())
    assert_allclose(norm, np.sqrt([50 * 1.25, 50 * 4]), rtol=0.01)
    assert ratio[0] == pytest.approx(0.5, abs=0.01)
    assert ratio[1] < 0.06  # uncorrected, 12 draws would give 0.29


def test_saturation_counts_only_what_could_be_paid():
    paid, payable = (
        tf.reshape(x, [1, 1, 1, 1, 6]) for x in ([0, 0.01, 0.03, 1, 1.99, 0], [1.0] * 5 + [0])
    )
    figures = saturation(paid, payable, tf.constant(2.0))
    assert_allclose([figures["saturated_low"], figures["saturated_high"]], [[0.4], [0.2]])
    figures = saturation(paid, payable, tf.constant([0, 0.01, 2, 1, 2, 2]))  # funds that vary
    assert_allclose([figures["saturated_low"], figures["saturated_high"]], [[0], [0.75]])


def test_entropy_and_an_opponent_models_accuracy():
    game, method = built("ipd/lio_dec")
    state, hyper = method.init(tf.constant([0])), hyper_for(method.settings)

    def constant(chances):
        return [*(0 * w for w in state.policy[:-1]), tf.math.log([chances])]

    models = state.models._replace(policy=constant([[0.6, 0.4], [0.6, 0.4]]))
    state = state._replace(policy=constant([[0.5, 0.5], [0.9, 0.1]]), models=models)
    played = play(game, method, method.weights(state, hyper), episodes=20, epsilon=0.0)
    figures = method.diagnose(state, played, hyper)
    assert_allclose(figures["policy_entropy"], [[0.6931, 0.3251]], atol=1e-4)
    assert_allclose(figures["opponent_accuracy"], [np.mean(played.action == 0)], rtol=1e-6)


def test_the_sums_are_of_the_steps_taken_since_the_last_evaluation():
    game, method = built(
        "ipd", alg__incentive_optimizer="sgd", alg__lr_incentive=1, alg__epsilon_start=0
    )
    seed, states = tf.constant([0]), [method.init(tf.constant([0]))]
    for iteration in range(3):
        state = method.after_evaluation(states[-1], tf.zeros([1])) if iteration == 1 else states[-1]
        states.append(
            iterate(method, game, state, seed, hyper_for(method.settings, 1, iteration)).state
        )
    assert_close(
        states[3].cost.gradients.total[-1], states[1].incentive[-1] - states[3].incentive[-1], 1e-3
    )


def test_scaled_rewards_scale_the_policy_step():
    def step(scale):
        game, method = built(
            "ipd/pg", alg__reward_scale=scale, alg__entropy_coeff=0, alg__epsilon_start=0
        )
        state = method.init(seed := tf.constant([0]))
        return iterate(method, game, state, seed, hyper_for(method.settings)).state.policy[-1]

    assert_close(step(10), 10 * step(1))
    assert np.any(step(1))
