"""Each baseline against numbers worked by hand."""

import itertools

import numpy as np
import pytest
import tensorflow as tf
from scipy import special, stats

import lio
from lio import InputError
from lio.alg.baselines.exact_lio import State
from lio.alg.baselines.lola import LOLA
from lio.alg.core.actor import Actor, Choice
from lio.alg.core.measures import measure
from lio.config import presets
from lio.config.resolve import resolve
from tests.helpers import assert_close, built, compiled, episode, fresh_weights, hyper_for, play

PLAIN = {"alg__epsilon_start": 0, "alg__entropy_coeff": 0, "alg__gamma": 0.5, "alg__lr_actor": 1}


def zeroed(method):
    """With all weights zero, policies are uniform and only output biases have a gradient."""
    return tf.nest.map_structure(tf.zeros_like, method.init(tf.constant([0])))


def stepped(game, action, state=None):
    n, nothing = game.spec.n_agents, tf.zeros([1, 0])
    state = game.reset(nothing) if state is None else state
    return game.step(state, tf.constant([action]), tf.zeros([1, n, n]), nothing)


def two_rounds():
    return episode(np.zeros((3, 2, 5)), [[0, 1], [1, 1]], [[-3, 0], [-2, -2]], 2)


def test_policy_gradient():
    _, method = built("ipd/pg", **PLAIN)
    after, _ = method.update(zeroed(method), two_rounds(), None, hyper_for(method.settings))
    # Returns are [−4, −2] and [−1, −2], and ∇log π is ±1/2.
    np.testing.assert_allclose(after.policy[-1][0], [[-1, 1], [1.5, -1.5]], rtol=1e-6)


def test_actor_critic_over_two_steps():
    _, method = built("ipd/ac", **PLAIN, alg__lr_critic=0.1)
    state = zeroed(method)
    state.critic.value[-1] += 2
    state.critic.target[-1] += 4
    played = two_rounds()._replace(terminated=tf.constant([[[[0, 1.0]]] * 2]))
    after, _ = method.update(state, played, None, hyper_for(method.settings))
    # Agent 0's TD errors are −3 + 1 − 2 and −2 − 2. Its critic's targets are −3 + 2 and −2.
    np.testing.assert_allclose(after.policy[-1][0], [[0, 0], [2.5, -2.5]], atol=1e-6)
    gradient = after.critic.moments.mean[-1][0, :, 0] / 0.1
    np.testing.assert_allclose(gradient, [(2 + 1) + (2 + 2), (2 - 2) + (2 + 2)], rtol=1e-6)
    np.testing.assert_allclose(after.critic.target[-1], 0.01 * 1.9 + 0.99 * 4, rtol=1e-6)


def test_discrete_gifts():
    game, method = built("er_3_2/pg_d", alg__gift_cost=0.25)
    # Agent 0 pulls and pays both, agent 1 pulls and pays agent 2, and agent 2 just leaves.
    action = tf.reshape([0 + 3 * 0b11, 0 + 3 * 0b10, 2] * 5, [1, 5, 3, 1])
    method.act = Replaying(tf.transpose(action, [0, 2, 3, 1])).act
    played = play(game, method, fresh_weights(method))
    assert game.spec.n_actions == [12] * 3
    np.testing.assert_array_equal(played.reward[0, :, 0, 0], [-1, -1, 10])
    gifts = [[0, 2, 2], [0, 0, 2], [0, 0, 0]]
    np.testing.assert_array_equal(np.sum(played.incentives[0, :, :, 0], axis=-1), gifts)
    np.testing.assert_array_equal(played.observations[0, :, 0, 1, -2:], [[2, 2], [0, 2], [0, 0]])
    rewards = method.rewards(played, hyper_for(method.settings))[0, :, 0, 0]
    np.testing.assert_array_equal(rewards, [-1 - 1, -1 + 2 - 0.5, 10 + 4])


def test_on_cleanup_a_gift_is_apart_from_cleaning():
    game, method = built("cleanup_7x7/ac_d", env__max_steps=1)
    method.act = Replaying(tf.reshape([5, 4 + 6], [1, 2, 1, 1])).act
    played = play(game, method, fresh_weights(method))
    np.testing.assert_array_equal(np.ravel(played.counts["waste_cleared"]), [1, 0])
    np.testing.assert_array_equal(played.incentives[0, :, :, 0, 0], [[0, 0], [2, 0]])


def test_continuous_gifts():
    _, method = built("ipd/pg_c", **PLAIN)
    state, hyper = zeroed(method), hyper_for(method.settings)
    state.policy.gift[-2] += 1  # each of the last layer's 8 inputs is now 1
    state.policy.gift[-1] += [0, 2.5]  # so agent 0's mean is 20, where a naive density is NaN
    played = two_rounds()._replace(
        gift_noise=tf.fill([1, 2, 1, 2, 2], np.float32(stats.norm.cdf(1)))
    )
    gifts = method.give(method.weights(state, hyper), played.steps, None)
    z = np.array([21.0, 1.0])
    to_first, to_second = 3 * special.expit(1), 3
    assert_close(gifts[0, :, :, 0, 0], [[0, to_second], [to_first, 0]], 1e-5)

    density = stats.norm.logpdf(1) - special.log_expit(z) - special.log_expit(-z)
    likelihood = method.policy.likelihood(state.policy, played, tf.zeros([1]))
    assert_close(likelihood.log_prob[0, :, 0, 0], np.log(0.5) + density, 1e-5)

    after, _ = method.update(state, played._replace(incentives=gifts), None, hyper)
    # ∇log p is z − mean = 1 at both steps, so the kernel moves by the sum of the two returns.
    net = to_first - to_second
    moved = (after.policy.gift[-1] - state.policy.gift[-1])[0, :, 0]
    assert_close(moved, [[0, -6 + 2.5 * net], [-3 - 2.5 * net, 0]], 1e-4)


def wanted(method, rewards):
    """What agents learn from, as `[step, agent]`, in an episode with these rewards."""
    steps, agents = np.shape(rewards)
    played = episode(np.zeros((steps + 1, agents, 1)), np.zeros((steps, agents)), rewards, 2)
    return np.transpose(method.rewards(played, hyper_for(method.settings))[0, :, 0])


def test_inequity_aversion():
    table, plain = [[[1, 0], [0, 0]], [[0, 0], [0, 0]]], {"alg__learner": "policy_gradient"}
    game, method = built("ipd/ia", env__payoffs=table, alg__envy=5, alg__guilt=0.05, **plain)
    trace = 0.95 * 0.99
    assert_close(wanted(method, [[1, 0], [0, 0]]), [[1 - 0.05, -5], [-0.05 * trace, -5 * trace]])
    state, _ = stepped(game, [1, 1], stepped(game, [0, 0])[0])
    np.testing.assert_allclose(game.observe(state).observation[1], [[[trace, 0]] * 2], rtol=1e-6)


def test_inequity_is_a_mean_over_the_others():
    _, method = built("er_3_2/ia", alg__envy=1, alg__guilt=0.5, alg__learner="policy_gradient")
    assert_close(wanted(method, [[-1, -1, 10]]), [[-1 - 5.5, -1 - 5.5, 10 - 0.5 * 11]])


def test_a_team_and_a_centralised_learner_get_the_summed_reward():
    _, method = built("er_3_2/summed_reward", alg__learner="policy_gradient")
    np.testing.assert_array_equal(wanted(method, [[-1, 10, -1]]), [[8] * 3])
    game, _ = built("er_3_2/central")
    _, outcome = stepped(game, [0 * 9 + 2 * 3 + 0])
    assert (game.spec.n_actions, game.spec.observation_shape) == ([27], (33,))
    np.testing.assert_array_equal(outcome.reward, [[8]])
    np.testing.assert_array_equal(outcome.report.reward, [[-1, 10, -1]])


@pytest.mark.parametrize(("method", "actions"), [("pg_d", "6,144"), ("central", "531,441")])
def test_exploding_action_spaces_are_refused(method, actions):
    with pytest.raises(InputError, match=f"makes {actions} actions"):
        built(f"er_2_1/{method}", env__n_agents=12)


def test_lola_equals_its_exact_gradient():
    """Three agents, two rounds. The episodes are all there are, each as often as it is likely."""
    rng = np.random.default_rng(0)
    table = rng.normal(size=(2, 2, 2, 3)).astype(np.float32)
    changes = {"env__payoffs": table.tolist(), "alg__gamma": 0.8, "alg__lr_lookahead": 0.7}
    game, method = built("ipd/lola_d", alg__lr_actor=1, alg__givers=[], **changes)
    method = LOLA(method.settings, game.spec)
    state = method.init(tf.constant([0]))
    state.policy[-2] *= 0
    state.policy[-1] += np.log([[3, 1], [1, 1], [1, 1]], dtype=np.float32)
    state.critic.value[0] += rng.normal(size=state.critic.value[0].shape)  # must add no bias

    joint = list(itertools.product([0, 0, 0, 1], [0, 1], [0, 1]))
    episodes = [
        episode(
            np.eye(9)[[[8] * 3, [np.dot(a, [4, 2, 1])] * 3, [0] * 3]],
            [a, b],
            [table[a], table[b]],
            2,
        )
        for a, b in itertools.product(joint, joint)
    ]
    played = tf.nest.map_structure(lambda *each: tf.concat(each, axis=2), *episodes)
    played = played._replace(incentives=tf.zeros([1, 3, 3, len(episodes), 2]))
    after, _ = compiled(lambda: method.update(state, played, None, hyper_for(method.settings)))()

    def returns(weights):
        logits = method.policy.network(weights, tf.tile(tf.eye(9)[None, None], [1, 3, 1, 1]))[0]
        p = tf.nn.softmax(logits)
        chances = p[0, :, :, None, None] * p[1, :, None, :, None] * p[2, :, None, None, :]
        chances = tf.reshape(chances, [9, 8])
        expected = chances @ table.reshape(8, 3)
        return expected[8] + 0.8 * (chances[8:] @ expected[:8])[0]

    for i in range(3):
        with tf.GradientTape() as outer:
            outer.watch(state.policy)
            with tf.GradientTape(persistent=True) as inner:
                inner.watch(state.policy)
                values = tf.unstack(returns(state.policy))
            slopes = [inner.gradient(value, state.policy) for value in values]
            objective = values[i] + 0.7 * sum(
                tf.reduce_sum(tf.stop_gradient(mine[0, j]) * theirs[0, j])
                for j in {0, 1, 2} - {i}
                for mine, theirs in zip(slopes[i], slopes[j], strict=True)
            )
        exact = outer.gradient(objective, state.policy)
        for k in (-2, -1):
            assert_close((after.policy[k] - state.policy[k])[0, i], exact[k][0, i])
            assert np.abs(exact[k] - slopes[i][k])[0, i].max() > 0.01 * np.abs(exact[k][0, i]).max()


def test_exact_lio_has_its_closed_form_and_reaches_cooperation():
    game, method = built("ipd/exact_lio", alg__lr_actor=1e-3, alg__lr_incentive=2e-3)
    hyper = hyper_for(method.settings)
    state = State(tf.constant([[0.3, 0.6]]), tf.constant([[[2.5, 0.5], [0.25, 1.0]]]))
    after = method.step(state, hyper)
    assert_close(after.policy, [[0.3 + 0.1 * (0.25 - 1 - 1), 0.6 + 0.1 * (2.5 - 0.5 - 1)]])
    assert_close(after.incentive - state.incentive, np.array([[[1, -1]] * 2]) * 2 * 2e-6 / 1e-4)

    update, state = compiled(lambda s: method.update(s, None, None, hyper)[0]), zeroed(method)
    for _ in range(100):
        state = update(state)
    figures = measure(game, play(game, method, state))
    assert (figures["collective_return"], figures["incentives_given"]) == (-10, 30)


class Replaying(Actor):
    def __init__(self, actions):
        self.actions = iter(tf.unstack(actions, axis=-1))

    def act(self, weights, view, past, noise, epsilon):
        return Choice(next(self.actions), noise)


@pytest.mark.parametrize(
    "preset",
    [
        *[
            "er_3_2/pg_d",
            "er_asymmetric/lola_d",
            "er_asymmetric/central",
            "ipd/lola_c",
        ],
        *["cleanup_7x7/ia", "cleanup_7x7/ac_c", "cleanup_7x7/central"],
    ],
)
def test_baselines_learn_from_what_they_play_and_report_the_real_game(preset):
    game, method = built(preset, env__max_steps=3)
    state, hyper = method.init(tf.constant([0])), hyper_for(method.settings, iteration=900)
    played = play(game, method, fresh_weights(method), episodes=4)
    after, _ = method.update(state, played, None, hyper)
    for old, new in zip(*map(tf.nest.flatten, (state.policy, after.policy)), strict=True):
        assert np.isfinite(new).all()
        assert np.any(old != new)

    plain_game, plain = built(preset.split("/")[0], env__max_steps=3)
    expected = measure(plain_game, play(plain_game, plain, fresh_weights(plain), episodes=4))
    figures = measure(game, played)
    assert {k: v.shape for k, v in figures.items()} == {k: v.shape for k, v in expected.items()}
    # The same actions and noise in the plain game: no penalty or gift has leaked into the return.
    replayed = play(plain_game, Replaying(played.real.action), (), episodes=4)
    np.testing.assert_array_equal(figures["return"], np.sum(replayed.reward, axis=-1))


@pytest.mark.slow
@pytest.mark.parametrize("method", ["ac_d", "ia", "central", "lola_c"])
def test_baselines_conform(method):
    game, method = built(f"er_3_2/{method}", alg__episodes_per_update=2, env__max_steps=3)
    lio.alg.check(method, game)


def test_every_method_of_a_game_plays_as_many_steps_and_is_evaluated_alike():
    for game in set(presets.game_names()) - {"outside", "two_step"}:
        budgets = set()
        for method in set(presets.methods(game)) - {"exact_lio"}:
            config = resolve(f"{game}/{method}")
            run, limit = config.run, config.env.max_steps
            each = config.alg.rollouts * config.alg.episodes(limit) * limit
            assert run.steps - each < run.iterations * each <= run.steps
            counts = (run.steps, run.eval_steps, run.eval_episodes, run.seeds)
            budgets.add((*counts, run.final_eval_episodes, str(config.env)))
        assert len(budgets) == 1, game
