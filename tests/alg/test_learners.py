"""PPO, and what every learner owes to a user's layers and parts."""

import keras
import numpy as np
import pytest
import tensorflow as tf

import lio
from lio.alg.baselines.independent import Independent
from lio.alg.core.hyper import Hyper, numbers_of, with_numbers
from lio.alg.core.iteration import iterate
from lio.alg.core.optimizers import clipping_factors
from lio.alg.learners.advantage import Advantage, standardized
from lio.alg.learners.categorical import Categorical
from lio.alg.learners.policy import Likelihood, Policy
from lio.alg.learners.ppo import ppo_loss
from lio.alg.nets.recurrent import Recurrent
from tests.helpers import assert_close, built, compiled, episode, fresh_weights, hyper_for, play


def test_the_clipped_loss_by_hand():
    hyper = Hyper({"ppo_clip": tf.constant([0.2]), "entropy_coeff": tf.constant([0.5])}, None)
    ratios, advantages = (
        tf.constant([[1.5, 1.5, 0.5, 0.5, 1.1]]),
        tf.constant([[2.0, -2, 2, -2, 1]]),
    )
    likelihood = Likelihood(tf.math.log(0.2 * ratios), tf.ones([1, 5]))
    loss = ppo_loss(likelihood, tf.math.log(0.2), advantages, hyper)
    assert_close(loss, -np.array([[2.4, -3, 1, -1.6, 1.1]]) - 0.5)


@pytest.mark.parametrize(("ended", "expected"), [(False, [0.5, 2, 2]), (True, [0.375, 1.5, 0])])
def test_generalised_advantages_by_hand(ended, expected):
    """V is 4 throughout, and γ = λ = ½. So δ is 0, 1.5 and then 2, or 0 at a true end."""
    _, method = built("er_2_1/pg", alg__learner="ppo", alg__gamma=0.5, alg__gae_lambda=0.5)
    advantage = method.advantage
    advantage.values = lambda weights, played: played.observations[..., 0]
    played = episode(np.full((4, 1, 1), 4), [[0]] * 3, [[2], [3.5], [4]], 2, ended=ended, padding=1)
    state = advantage.init(tf.constant([0]))
    estimate = advantage.estimate(state, played, played.reward, hyper_for(method.settings))
    assert_close(estimate[0, 0, 0], [*expected, 0])


def test_advantages_are_standardised_over_the_steps_that_were_played():
    advantages, acted = tf.constant([[[[1.0, 3, 99]]]]), tf.constant([[[[1.0, 1, 0]]]])
    assert_close(standardized(advantages, acted, tf.ones([1]))[0, 0, 0, :2], [-0.5, 0.5])


def test_each_agents_gradient_is_clipped_on_its_own():
    gradient = [tf.constant([[[3.0], [0.3]]]), tf.constant([[[4.0], [0.4]]])]
    assert_close(clipping_factors(gradient, tf.ones([1]))[0], [[[0.2], [1]]])


def test_mates_learner_is_keras_adam_on_the_critic_and_then_on_the_policy():
    game, method = built(
        "coin_2/pg", alg__learner="monte_carlo", env__max_steps=12, alg__lr_critic=0.05
    )
    state, hyper = method.init(tf.constant([0])), hyper_for(method.settings)
    played = play(game, method, state.policy, episodes=3, epsilon=0.0)
    update = compiled(lambda state: method.update(state, played, None, hyper)[0])

    seen, action = np.reshape(played.observation[0, 1], [36, -1]), np.ravel(played.action[0, 1])
    discounts = np.triu(0.95 ** (np.arange(12) - np.arange(12)[:, None]))
    returns = np.ravel(played.reward[0, 1].numpy() @ discounts.T).astype("f")
    actor = method.policy.network.exported(state.policy, 1)
    critic = method.advantage.network.exported(state.critic.value, 1)
    for weights, inputs in zip(actor.get_weights(), [36, 36, 64, 64, 64, 64], strict=True):
        assert 0.3 < np.abs(weights).max() * np.sqrt(inputs) <= 1
    assert actor.layers[1].activation is keras.activations.elu

    def log_prob():
        return tf.gather(tf.nn.log_softmax(actor(seen)), action, batch_dims=1)

    losses = {
        critic: lambda: tf.reduce_mean((returns - critic(seen)[:, 0]) ** 2),
        actor: lambda: -tf.reduce_sum(log_prob() * (returns - critic(seen)[:, 0])),
    }
    adams = [keras.optimizers.Adam(x, epsilon=1e-8, global_clipnorm=1) for x in (0.05, 1e-3)]
    for _ in range(3):
        state = update(state)
        for (model, loss), adam in zip(losses.items(), adams, strict=True):
            with tf.GradientTape() as tape:
                value = loss()
            adam.apply(tape.gradient(value, model.trainable_variables), model.trainable_variables)
    for ours, model in [(state.critic.value, critic), (state.policy, actor)]:
        for stacked, expected in zip(ours, model.get_weights(), strict=True):
            assert_close(stacked[0, 1], expected, 1e-3)


def test_ppo_is_keras_adam_on_the_clipped_loss():
    game, method = built(
        "er_2_1/pg",
        alg__learner="ppo",
        alg__ppo_epochs=4,
        alg__lr_actor=0.02,
        alg__max_grad_norm=0.1,
    )
    state, hyper = method.init(tf.constant([0])), hyper_for(method.settings)
    played = play(game, method, state.policy, episodes=8, epsilon=0.0)
    advantages = method.learner.advantages(state, played, played.reward, hyper)
    after = compiled(lambda: method.update(state, played, None, hyper)[0])()

    real = played.acted[0, 1] > 0
    seen, action, gain = (x[0, 1][real] for x in (played.observation, played.action, advantages))
    model = method.policy.network.exported(state.policy, 1)
    adam = keras.optimizers.Adam(0.02, beta_2=0.99, epsilon=1e-6, global_clipnorm=0.1)
    behaviour = tf.gather(tf.nn.softmax(model(seen)), action, batch_dims=1)
    for _ in range(4):
        with tf.GradientTape() as tape:
            chances = tf.nn.softmax(model(seen))
            ratio = tf.gather(chances, action, batch_dims=1) / behaviour
            gains = tf.minimum(ratio * gain, tf.clip_by_value(ratio, 0.8, 1.2) * gain)
            loss = -tf.reduce_mean(gains - 0.01 * tf.reduce_sum(chances * tf.math.log(chances), 1))
        adam.apply(tape.gradient(loss, model.trainable_variables), model.trainable_variables)
    assert np.abs(ratio - 1).max() > 0.2  # or nothing was clipped
    for ours, theirs in zip(after.policy, model.get_weights(), strict=True):
        assert_close(ours[0, 1], theirs, 2e-3)


@pytest.mark.parametrize("name", ["lio", "lio_dec", "ac_d", "ac_c", "ia", "mate", "summed_reward"])
def test_ppo_serves_every_method(name):
    game, method = built(f"er_3_2/{name}", alg__learner="ppo", alg__ppo_epochs=4, env__max_steps=2)
    seed = tf.constant([0])
    state = iterate(method, game, method.init(seed), seed, hyper_for(method.settings)).state
    assert state.optimizer.steps[0] == state.critic.moments.steps[0] == 4
    assert all(np.isfinite(x).all() for x in tf.nest.flatten(state))


def with_layers(base, **options):
    class Edited(base):
        def _model(self, inputs, outputs):
            x = keras.layers.Concatenate()(inputs) if len(inputs) > 1 else inputs[0]
            return keras.Model(inputs, keras.layers.Dense(outputs, **options)(x))

        def policy_model(self, sizes):
            return self._model([keras.Input(sizes.observation)], sizes.actions)

        def value_model(self, sizes):
            return self._model([keras.Input(sizes.observation)], 1)

        def incentive_model(self, sizes):
            inputs = [keras.Input(sizes.observation), keras.Input((sizes.seen_actions,))]
            return self._model(inputs, sizes.agents)

    return Edited


def one_iteration(kind, preset, **settings):
    game, method = built(preset, env__max_steps=2, **settings)
    method, seed = kind(method.settings, game.spec), tf.constant([0])
    before = method.init(seed)
    return before, iterate(method, game, before, seed, hyper_for(method.settings)).state


def test_a_regulariser_adds_its_gradient_to_the_plain_step():
    regularized = with_layers(Independent, kernel_regularizer=keras.regularizers.L2(3.0))
    before, after = one_iteration(regularized, "er_2_1/pg", alg__lr_actor=0.01)
    _, plain = one_iteration(with_layers(Independent), "er_2_1/pg", alg__lr_actor=0.01)
    assert_close(after.policy[0] - plain.policy[0], -0.01 * 2 * 3 * before.policy[0], 1e-3)


@pytest.mark.parametrize("learner", ["actor_critic", "ppo"])
def test_regularisers_and_constraints_reach_every_network(learner):
    def kernels(state):
        return state.policy[0], state.critic.value[0], state.incentive[0]

    shrinking = with_layers(lio.alg.LIO, kernel_regularizer=keras.regularizers.L1(1e3))
    states = one_iteration(shrinking, "er_2_1", alg__learner=learner, alg__lr_cost=0)
    for before, after in zip(*map(kernels, states), strict=True):
        large = np.abs(before) > 0.05
        np.testing.assert_array_equal(np.sign(before - after)[large], np.sign(before)[large])

    positive = with_layers(lio.alg.LIO, kernel_constraint="non_neg")
    before, after = one_iteration(positive, "er_2_1", alg__learner=learner)
    assert [np.min(x) < 0 for x in kernels(before) + kernels(after)] == [True] * 3 + [False] * 3


def test_an_assigned_advantage_is_still_centred():
    game, method = built("er_2_1/lio_plus", alg__learner="actor_critic")
    method.advantage = Advantage()
    state, hyper = method.init(tf.constant([0])), hyper_for(method.settings)
    played = play(game, method, fresh_weights(method), episodes=10)
    advantages = method.learner.advantages(state, played, played.reward, hyper)
    assert state.critic == ()
    assert np.abs(np.sum(advantages, axis=2)).max() < 1e-4 < np.abs(advantages).max()


def test_an_assigned_policy_brings_its_memory():
    game, method = built("er_2_1")
    settings = method.settings.model_copy(update={"memory": "lstm", "memory_units": 3})
    method.policy = Policy(
        Recurrent("policy", method.policy_model, game.spec, settings), Categorical()
    )
    assert method.memory_size == 6
    assert method.learner.policy is method.recipients.policy is method.policy


def test_an_opponent_model_learns_at_the_rate_of_the_agent_that_it_models():
    game, method = built("er_2_1/lio_dec")
    state, played = method.init(tf.constant([0])), play(game, method, fresh_weights(method))

    def imagined(rates):  # [giver, recipient]
        hyper = with_numbers(hyper_for(method.settings), lr_actor=tf.constant([rates]))
        each = method.recipients.log_probs(
            state.models, None, played, played.incentives, played, hyper
        )
        return np.sum(each[0], axis=(2, 3))

    changed = imagined([0.0, 0.1]) != imagined([0.0, 0.0])
    np.testing.assert_array_equal(changed, [[False, True], [False, False]])


def test_a_setting_may_be_named_epsilon():
    class Settings(lio.alg.LIOSettings):
        epsilon: float = 7.0

    assert Hyper(numbers_of(Settings(), 1), tf.constant([0])).epsilon == 7
