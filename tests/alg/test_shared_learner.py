"""The parts of the shared learner, against hand-worked numbers and NumPy."""

from dataclasses import replace
from unittest import mock

import numpy as np
import pytest
import tensorflow as tf

from lio.alg.core.tensors import swapped, tree_map
from lio.alg.core.turns import Turns
from lio.alg.learners.minibatches import over_minibatches
from lio.alg.learners.policy import Likelihood
from lio.alg.learners.scaled_critic import ScaledGAE
from lio.alg.learners.shared import barrier
from lio.alg.learners.time_limit import shows_the_time
from lio.alg.learners.timeline import Timeline
from lio.alg.nets.models import default_model
from lio.alg.nets.network import Network
from lio.alg.nets.one_hot import expanded
from lio.alg.wrappers.encodings import Colours, Spread
from lio.errors import InputError
from tests.helpers import assert_close, built, compiled, episode, fresh_weights, hyper_for, play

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


def test_every_minibatch_has_decisions_of_both_agents_that_take_turns():
    game, method = built("ipd/no_incentives")
    played = play(game, method, fresh_weights(method), episodes=3)
    acted = played.acted * np.float32([[1, 0, 1, 0, 1], [0, 1, 0, 1, 0]])[:, None]
    played = played._replace(acted=acted, turns=Turns.of(played.acted, acted))
    counts = []

    def note(done, part, targets):
        counts.append(np.sum(part.acted, axis=(0, 2, 3)).tolist())
        return done

    over_minibatches(note, tf.constant(0), played, (), 1, 2)
    assert counts == [[6, 4], [3, 2]]


def test_the_barrier_acts_only_on_rare_legal_actions():
    hyper = hyper_for(built("ipd/no_incentives", alg__rare_below=0.01)[1].settings)
    logs = tf.math.log([[[0.5, 0.5, 1e-9], [0.999, 0.001, 1e-9]]])
    legal = tf.constant([[[True, True, False]] * 2])
    expected = [[0, 0.03 * (1 - np.sqrt(0.1)) ** 2 / 2]]
    assert_close(barrier(Likelihood(None, None, logs), legal, hyper), expected)


@pytest.mark.parametrize(("ended", "last"), [(True, 4), (False, 4 + 3)])
def test_the_timeline_by_hand(ended, last):
    """With γ = ½, play beyond the time limit is worth the mean reward of 3, twice."""
    played = episode(np.zeros((3, 1, 1)), [[0]] * 2, [[2], [4]], 2, ended=ended)
    timeline = Timeline.empty(1, 1, 2).observed(played, played.reward, tf.constant([[20.0]]))
    values = timeline.values(timeline.usual_rewards(), tf.constant([0.5]))
    assert_close(values[0, 0, :2], [2 + last / 2, last])


@pytest.mark.parametrize(
    ("rewards", "usual"),
    [
        ([1, 1, 9, 1, 1], [1, 1, 9, 1, 1]),
        ([0, 0, 0, 0, 9], [0, 0, 0, 0, 9]),
        ([0, 0, 4, 4, 4], [0, 0, 4, 4, 4]),
        ([8, 8, 5, 2, 2], [5, 5, 5, 5, 5]),
    ],
)
def test_the_timeline_keeps_a_jump_and_leaves_a_trend_to_the_network(rewards, usual):
    played = episode(np.zeros((6, 1, 1)), [[0]] * 5, np.c_[rewards], 2)
    timeline = Timeline.empty(1, 1, 5).observed(played, played.reward, tf.constant([[20.0]]))
    assert_close(timeline.usual_rewards()[0, 0], usual)
    # The same holds for an agent that acts at every second step.
    spaced = [tf.reshape(tf.stack([x, 0 * x], -1), [1, 1, 10]) for x in timeline[:5]]
    assert_close(Timeline(*spaced, timeline.unit).usual_rewards()[0, 0, ::2], usual)


def together(*episodes):
    return tree_map(lambda *x: tf.concat(x, axis=2), *(x._replace(incentives=()) for x in episodes))


def test_the_timelines_typical_error_by_hand():
    """Rewards of 0 and 4 miss their mean by 2. With γ = ½, an end misses ½·b(1) = 4/3."""
    played = together(
        *(episode(np.zeros((2, 1, 1)), [[0]], [[4 * k]], 2, ended=k) for k in range(2))
    )
    timeline = Timeline.empty(1, 1, 1).observed(played, played.reward, tf.constant([[20.0]]))
    usual = timeline.usual_rewards()
    error = timeline.typical_error(usual, timeline.values(usual, tf.constant([0.5])))
    assert_close(error, [[np.hypot(2, 4 / 3)]])


@pytest.mark.parametrize(
    ("seen", "ended", "expected"),
    [
        ([[0, 1, 2], [0, 1, 2]], [], True),
        ([[2, 1, 0], [2, 1, 0]], [], True),
        ([[0, 1, 2], [0, 1, 2], [0, 1]], [2], True),
        ([[0, 1, 2], [0, 1, 2]], [0, 1], False),  # nothing follows a true end
        ([[0, 1, 2], [0, 2, 3]], [], False),
        ([[0, 1, 2], [0, 0, -1]], [], False),
        ([[0, 1, 2], [0, 1]], [1], False),  # one episode proves nothing
        ([[5, 5, 5], [5, 5, 5]], [], False),
    ],
)
def test_a_clock_is_a_feature_that_ends_every_truncated_episode_out_of_range(seen, ended, expected):
    def padded(k, values):
        observations, zeros = np.c_[values, np.ones(len(values))], np.zeros((len(values) - 1, 1))
        padding = 4 - len(values)
        return episode(observations[:, None], zeros, zeros, 2, ended=k in ended, padding=padding)

    played = together(*(padded(k, values) for k, values in enumerate(seen)))
    assert shows_the_time(played).numpy().tolist() == [[expected]]


def test_agents_that_take_turns_have_a_clock_if_they_ever_decide():
    """Agent 0 acts at the first step and waits. Agent 1 never acts, and agent 2 sees no clock."""
    seen, zeros = np.float32([[0, 0, 0], [0, 1, 1], [1, 2, 0]])[..., None], np.zeros((2, 3))
    played = together(*[episode(seen, zeros, zeros, 2)] * 2)
    acted = played.acted * np.float32([[1, 0], [0, 0], [1, 1]])[:, None]
    played = played._replace(acted=acted, turns=Turns.of(played.acted, acted))
    assert shows_the_time(played).numpy().tolist() == [[True, False, False]]


@pytest.mark.parametrize(("first_step", "guesses"), [(None, 1), (0, 0), (4, 1)])
def test_a_distrusted_last_observation_is_worth_what_the_timeline_says(first_step, guesses):
    """A piece of an episode ends in a last observation only at the time limit of 5."""
    game, method = built("ipd/no_incentives")
    network = Network("", lambda sizes: default_model(method.settings, sizes, [32], 1), game.spec)
    critic = ScaledGAE(network, 1, 1, max_steps=5)
    value = critic.init(tf.constant([0])).value  # its timeline is all zeros
    seen = np.random.default_rng(0).random((2, 2, *game.spec.observation_shape))
    played = episode(seen, [[0, 0]], [[0, 0]], 2)
    if first_step is not None:
        played = played._replace(first_step=tf.fill([1, 2, 1], first_step))
    expected = critic.values(value, played).numpy()
    assert expected.all()
    expected[0, 1, 0, 1] *= 1 - guesses
    assert_close(
        critic.values(value._replace(trusts_last=tf.constant([[1.0, 0]])), played), expected
    )


def test_an_agent_that_always_sees_the_same_is_shown_a_one():
    seen = np.full((1, 2, 1, 4, 2), 7, np.float32)
    seen[0, 1, 0, :, 0] = [0, 2, 0, 2]
    spread = Spread(*[tf.zeros([1, 2, 2])] * 2, tf.zeros([1, 2]), tf.zeros([1, 2, 2]))
    spread = spread.updated(tf.constant(seen), tf.ones([1, 2, 1, 4]))
    for agent, expected in enumerate([[1, 0], [-1, 0]]):
        assert_close(spread.applied(tf.constant(seen))[0, agent, 0, 0], expected)
        assert_close(spread.in_keras(seen[0, agent, 0, 0], agent), expected)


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
    view = game.observe(game.reset(tf.constant(RNG.random((3, game.spec.reset_noise)), tf.float32)))
    seen = swapped(view.observation[None])
    encoded = expanded(weights.statistics.applied(seen), len(game.spec.palette), tf.float32).numpy()
    assert encoded.sum(axis=-1).max() == 1
    assert_close(encoded @ np.array(game.spec.palette), seen)
    assert_close(weights.statistics.in_keras(seen, 0), encoded)
    assert play(game, method, weights).observations.dtype == tf.uint8


@pytest.mark.parametrize("extra", [None, 3])
def test_a_network_makes_the_same_of_one_byte_a_cell_as_of_one_hot_floats(extra):
    """That covers its outputs, and their first and second derivatives."""
    game, method = built("cleanup_7x7/no_incentives")
    spec = replace(game.spec, observation_shapes=[(2, 3, 4)] * 2)
    network = Network("", lambda sizes: default_model(method.settings, sizes, [5], 2, extra), spec)
    weights = network.init(tf.constant([0, 1]))
    image = RNG.integers(5, size=(2, 2, 9, 2, 3, 1), dtype=np.uint8)
    beside = [tf.constant(RNG.normal(size=(2, 2, 9, extra)), tf.float32)] if extra else []

    def derivatives(observation):
        with tf.GradientTape() as outer:
            outer.watch(weights)
            with tf.GradientTape() as inner:
                inner.watch(weights)
                outputs = network(weights, observation, *beside)
                loss = outputs**3
            first = inner.gradient(loss, weights)
            size = sum(tf.reduce_sum(x**2) for x in first)
        return outputs, *first, *outer.gradient(size, weights)

    expected = derivatives(tf.constant(np.eye(5, dtype=np.float32)[image[..., 0], 1:]))
    for function in derivatives, compiled(derivatives):
        for found, right in zip(function(tf.constant(image)), expected, strict=True):
            assert_close(found, right)
    with pytest.raises(InputError, match="must be float32"):
        network(weights, tf.zeros([2, 2, 9, 2, 3, 4], tf.uint8), *beside)


@pytest.mark.parametrize("hides", [False, True])
@pytest.mark.parametrize("preset", ["cleanup_7x7", "ssd_cleanup"])
def test_a_rollout_keeps_the_colours_that_the_observations_show(preset, hides, monkeypatch):
    game, method = built(f"{preset}/no_incentives", env__max_steps=8)
    weights, observe, pictures = fresh_weights(method), game.observe, []

    def noted(state):
        view = observe(state)
        if hides:
            view = view._replace(observation=0 * view.observation)
        pictures.append(swapped(view.observation[None]))
        return view

    monkeypatch.setattr(game, "observe", noted)
    with mock.patch.object(
        Colours, "renumbered", autospec=True, side_effect=Colours.renumbered
    ) as by_number:
        kept = play(game, method, weights, episodes=2).observations
    assert by_number.called != hides
    assert kept.numpy().any() != hides
    assert (kept.numpy() == weights.statistics.applied(tf.stack(pictures, axis=3))).numpy().all()
