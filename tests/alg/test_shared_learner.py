"""The parts of the shared learner, against hand-worked numbers and NumPy."""

from dataclasses import replace
from unittest import mock

import numpy as np
import pytest
import tensorflow as tf

from lio.alg.core.hyper import Hyper
from lio.alg.core.iteration import iterate
from lio.alg.core.tensors import swapped, tree_map
from lio.alg.core.turns import Turns
from lio.alg.learners.minibatches import over_minibatches
from lio.alg.learners.policy import Likelihood
from lio.alg.learners.shared.learner import barrier
from lio.alg.learners.shared.observations import Colours, Deviations
from lio.alg.learners.shared.remainder import Evidence, split
from lio.alg.nets.models import default_model
from lio.alg.nets.network import Network
from lio.alg.nets.one_hot import expanded
from lio.config.resolve import resolve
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


@pytest.mark.parametrize(("steps", "gamma"), [(5, 0.98), (100, 0.999), (145, 0.99), (1000, 0.9729)])
def test_the_discount_follows_the_time_limit_unless_it_is_given(steps, gamma):
    assert built("ipd/no_incentives", env__max_steps=steps)[1].settings.gamma == pytest.approx(
        gamma
    )
    assert resolve("ipd/no_incentives", ["alg.gamma=0.5"]).alg.for_game(steps).gamma == 0.5


def together(*episodes):
    return tree_map(lambda *x: tf.concat(x, axis=2), *(x._replace(incentives=()) for x in episodes))


def of_rewards(rewards, steps=None, **options):
    """An episode of two agents that see zeros, and get the same rewards."""
    both, padding = np.c_[rewards, rewards], (steps or len(rewards)) - len(rewards)
    seen = np.zeros((len(rewards) + 1, 2, 5))
    return episode(seen, 0 * both, both, 2, padding=padding, **options)


def silent_learner(outputs=(), **settings):
    """Return a learner, its state and `hyper`. The critic's network gives `outputs`, or zeros."""
    method = built("ipd/no_incentives", env__max_steps=3, **settings)[1].core
    state = method.init(tf.constant([0]))
    *rest, bias = [0 * w for w in state.critic.value.network]
    bias += np.pad(outputs, (0, bias.shape[-1] - len(outputs)))
    critic = state.critic._replace(value=state.critic.value._replace(network=[*rest, bias]))
    return method.learner, state._replace(critic=critic), hyper_for(method.settings)


@pytest.mark.parametrize("ended", [False, True])
def test_the_critic_by_hand(ended):
    """The usual reward is 3. With γ = ½, episodes of 3 and 1 steps leave H = 1.375, 1.5 and 1.

    The network adds 1 + 3·H(t)/1.5. A time limit is an end like any other.
    """
    learner, state, hyper = silent_learner([1, 3], alg__gamma=0.5)
    played = together(of_rewards([2, 4, 3], ended=ended), of_rewards([3], 3, ended=ended))
    value = learner.advantage.observed(state.critic, played, played.reward, hyper).value
    first = 3 * 1.375 + 1 + 2.75
    values = learner.advantage.values(value, played)
    assert_close(values[0, 0], [[first, 4.5 + 4, 3 + 3, 0], [first, 0, 0, 0]])

    piece = of_rewards([0])._replace(first_step=tf.constant([[[1], [2]]]))
    assert_close(learner.advantage.values(value, piece)[0, :, 0], [[8.5, 6], [6, 0]])


def test_an_agent_that_takes_turns_counts_only_its_own_decisions():
    learner, state, hyper = silent_learner(alg__gamma=1)
    played = of_rewards([1e4] * 3)
    acted = played.acted * np.float32([[1, 0, 1], [0, 1, 0]])[:, None]
    played = played._replace(acted=acted, turns=Turns.of(played.acted, acted))
    value = learner.advantage.observed(state.critic, played, played.reward, hyper).value
    values = learner.advantage.values(value, played)
    assert_close(values[0, :, 0], [[3e4, 0, 1.5e4, 0], [0, 3e4, 0, 0]])


@pytest.mark.parametrize("method", ["no_incentives", "lio_auto", "mate"])
def test_what_is_learned_does_not_depend_on_the_last_observation(method):
    """A game that resets itself shows the next episode's first observation there."""
    game, method = built(f"ipd/{method}", alg__batch_steps=20, alg__policy_layers=[4])
    state, hyper = method.init(tf.constant([0])), hyper_for(method.settings)
    played = play(game, method, method.weights(state, hyper), episodes=4)
    is_last = np.arange(6)[:, None] == 5
    other = played._replace(observations=tf.where(is_last, 7.0, played.observations))
    learned = [method.update(state, x, lambda _, x=x: x, hyper)[0] for x in (played, other)]
    tree_map(np.testing.assert_array_equal, *learned)


def test_the_remainders_by_hand():
    """V is 0, and TD errors are clipped at 5. With γ = 1 and λ = ½, the last reward is 20."""
    learner, state, hyper = silent_learner(alg__gamma=1, alg__gae_lambda=0.5, alg__outlier_limit=5)
    played = together(of_rewards([0, 4, 20]), of_rewards([0, -4, -20]))
    steady, remainders = split(learner.advantage, state.critic, played, played.reward, hyper)
    assert_close(steady[0, 0, 0], [3.25, 6.5, 5])
    assert_close(remainders["rare"][0, 0, 0], [0, 0, 15])
    assert_close(remainders["late"][0, 0, 0], [24 - 3.25, 24 - 6.5, 0])


def test_a_rare_reward_is_not_shrunk_by_the_clip_or_by_its_own_batch():
    """In the 100th batch, the clip takes 500 off the last of three steps. So far σ has been 2."""
    settings = {"alg__gamma": 1, "alg__gae_lambda": 1, "alg__deviation_floor": 0}
    learner, state, hyper = silent_learner(**settings)
    state = state._replace(optimizer=state.optimizer._replace(deviation=tf.fill([1, 2], 2.0)))
    played = together(of_rewards([0, 0, 510]), of_rewards([0, 0, -510]))
    found = learner.advantages(
        state, played, played.reward, Hyper(hyper.numbers, tf.constant([99]))
    )
    rare, late = 500 * np.sqrt([1 / 300, 2 / 300])
    assert_close(found[0, 0, 0], [510 / (2 + (rare + late) / 10)] * 3)


@pytest.mark.parametrize(
    ("gradients", "weight"),
    [([], 1), ([[3, 4], [6, 8]], 1), ([[3, 4], [-3, 4]], 0.6), ([[3, 4], [-3, -4]], 0)],
)
def test_a_remainder_counts_as_far_as_its_gradients_agree(gradients, weight):
    """The third pair has an agreement of 8/10, where ½ is the least."""
    evidence = Evidence.start([tf.zeros([1, 1, 2])])
    for gradient in gradients:
        evidence = evidence.added([tf.constant([[gradient]], tf.float32)])
    hyper = hyper_for(resolve("ipd/no_incentives", ["alg.least_agreement=0.5"]).alg)
    assert_close(evidence.weight(hyper), [[weight]])


def test_agents_that_share_a_policy_share_its_evidence():
    settings = {"alg__policies": {"0": "pair", "2": "pair"}, "alg__batch_steps": 20}
    game, method = built("er_3_2/no_incentives", alg__least_agreement=0.5, **settings)
    seed = tf.constant([0])
    state = method.init(seed)
    for iteration in range(3):
        hyper = hyper_for(method.settings, iteration=iteration)
        state = iterate(method, game, state, seed, hyper).state
    played = play(game, method, method.weights(state, hyper))
    first, other, third = method.diagnose(state, played, hyper)["late_weight"][0].numpy()
    assert first == third != other


def test_features_of_any_size_offset_and_rarity_come_out_near_one():
    bell, rare = RNG.normal(size=4000), np.arange(4000) % 1000 == 0
    columns = [bell, 1e-6 * bell, 1e5 + 50 * bell, rare, 0 * bell + 1e6]
    seen = tf.constant(np.stack(columns, -1).reshape(1, 1, 4, 1000, 5), tf.float32)
    spread = Deviations(*[tf.zeros([1, 1, 5])] * 2, tf.zeros([1, 1]), tf.zeros([1, 1, 5]))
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
