"""Games in JAX inside the compiled loop, against hand-worked numbers and the bare game."""

from collections import OrderedDict
from functools import partial
from types import SimpleNamespace

import gymnasium
import jax
import jax.numpy as jnp
import jaxmarl
import numpy as np
import pytest
import tensorflow as tf
from jaxmarl.environments import spaces
from numpy.testing import assert_allclose

import lio
from lio.alg.core.noise import Stream
from lio.alg.core.rollout import rollout
from lio.assembly import build
from lio.cli import main
from lio.config.resolve import resolve
from lio.env.adapters.jax_episode import JaxEpisode
from lio.env.adapters.jax_game import key_of
from lio.env.settings import KeywordSettings
from lio.errors import GameError, InputError
from tests.helpers import fresh_weights
from tests.outside import jax_games
from tests.outside.jax_games import Trio
from tests.outside.test_trajectories import rows

STREAM = Stream(tf.constant([3]), tf.constant([0]), 16)


def played_on(factory, episodes=1, **settings):
    settings = {f"env.{key}": value for key, value in settings.items()}
    game, method = build(resolve("outside/pg", settings, {"env": factory}))
    weights = fresh_weights(method)
    play = tf.function(
        lambda: rollout(game, method, weights, tf.zeros([1]), STREAM, episodes),
        jit_compile=True,
        autograph=False,
    )
    return game, play()


def test_unlike_agents_masks_and_an_early_end():
    game, played = played_on(jax_games.Relay, log_infos=["laps"])
    assert (game.spec.names, game.spec.n_actions) == (["sprinter", "walker"], [4, 6])
    assert rows(played.acted) == [[1, 1, 0, 0, 0], [1, 1, 1, 1, 0]]
    assert rows(played.reward) == [[1, 2, 0, 0, 0], [3, 3, 3, 3, 0]]
    assert rows(played.counts["laps"], 4) == [[1] * 4, [2] * 4]
    assert rows(played.terminated) == [[0, 1, 0, 0, 0], [0, 0, 0, 1, 0]]
    # Each keeps the last observation that it acted on.
    assert played.observations[0, :, 0, 4].numpy().tolist() == [
        [0, 1, 0, 0, 0, 0],
        [30, 1, 1, 0, 0, 0],
    ]


def test_a_wrapper_keeps_its_rewards_and_the_masks_within_it():
    _, played = played_on(jax_games.relay_with_prize)
    assert rows(played.reward) == [[1, 2, 0, 0, 0], [3, 3, 103, 0, 0]]
    assert rows(played.terminated) == [[0, 1, 0, 0, 0], [0, 0, 1, 0, 0]]


def test_a_cap_that_the_user_gives_holds():
    game, played = played_on(jax_games.Arrays, max_steps=100)
    assert game.spec.max_steps == np.sum(played.acted[0, 0]) == 100


def test_a_game_that_calls_python_is_refused():
    with pytest.raises(GameError, match=r"cannot compile the JAX game .*callback"):
        played_on(jax_games.Calling)


def test_a_missing_reward_is_refused():
    with pytest.raises(GameError, match="one entry for each of its agents"):
        played_on(jax_games.OneShort)


def returns_of(played):
    return np.sum(played.reward, axis=(0, 3)).tolist()


@pytest.mark.parametrize(
    "factory",
    [
        lambda: jax_games.Forwarding(Trio(masked=True)),
        lambda: jax_games.Counting(jax_games.Forwarding(Trio(masked=True))),
        lambda: Trio(look=lambda time: jax_games.Glance(jnp.ones(2), jax_games.LAST)),
        lambda: Trio(look=lambda time: jax_games.Card(jnp.ones(2), jax_games.LAST)),
        jax_games.Stacked,
    ],
)
def test_a_mask_holds_wherever_it_stands(factory):
    assert returns_of(played_on(factory, episodes=4)[1]) == [[6] * 4] * 2


def test_a_wrapper_may_build_on_the_automatic_reset():
    _, played = played_on(lambda: jax_games.Twice(Trio(pay=lambda time, _: time + 1)))
    assert rows(played.reward, 7) == [[1, 2, 3, 1, 2, 3, 0]] * 2


@pytest.mark.parametrize(
    ("space", "rewards"),
    [
        (gymnasium.spaces.Discrete(2, start=-1), {-1, 0}),
        (gymnasium.spaces.MultiBinary(2), {0, 1, 2}),
    ],
)
def test_gymnasiums_action_spaces_mean_the_same(space, rewards):
    game = Trio(pay=lambda _, action: action.sum())
    game.action_spaces = dict.fromkeys(game.agents, space)
    assert set(np.ravel(played_on(lambda: game, 20)[1].reward[..., :3])) == rewards


def test_a_nest_is_read_in_one_order_and_its_bytes_are_scaled():
    def look(time):
        return OrderedDict(z=jnp.full(2, 51, jnp.uint8), a=jax_games.Glance(7.0 + time, None))

    declared = spaces.Dict({"z": spaces.Box(0, 255, (2,), jnp.uint8)})
    game, played = played_on(lambda: Trio(look=look, declared=declared))
    assert_allclose(played.observations[0, 0, 0, 0], [0.2, 0.2, 7])
    assert_allclose(game.layout.observations[0].encode(look(0))[0], [0.2, 0.2, 7])


@pytest.mark.parametrize("unseen", [5.0, np.nan])
def test_what_nobody_acts_on_changes_nothing(unseen):
    game = Trio(look=lambda time: jnp.full(2, jnp.where(time == 3, unseen, 1.0)))
    _, played = played_on(lambda: game)
    assert np.all(played.observations == 1) and not np.any(played.faults)


def trained_on(game, tmp_path):
    settings = ["run.seeds=1", "run.iterations=1", "run.compile=false", "run.eval_episodes=2"]
    settings += ["run.final_eval_episodes=2", "alg.episodes_per_update=2"]
    return lio.train("outside/pg", settings, out=tmp_path, game=lambda: game)


@pytest.mark.parametrize(
    ("broken", "message"),
    [
        ({"pay": lambda time, _: jnp.where(time == 1, jnp.nan, 1)}, "the reward of 'a' holds NaN"),
        ({"look": lambda time: jnp.ones(2) / (time - 2)}, "the observation of 'a' holds NaN"),
    ],
)
def test_a_number_that_is_not_finite_is_the_games_fault(broken, message, tmp_path):
    with pytest.raises(GameError, match=message):
        trained_on(Trio(**broken), tmp_path)
    with pytest.raises(AssertionError, match=message):
        lio.env.check(Trio(**broken))


@pytest.mark.slow
def test_an_episode_that_outlasts_the_measured_length_draws_a_warning(tmp_path):
    settings = ["run.seeds=1", "run.iterations=1", "run.final_eval_episodes=4000"]
    with pytest.warns(UserWarning, match="cut short at env.max_steps=100"):
        lio.train("outside/pg", settings, out=tmp_path, game=jax_games.Seldom)


def test_the_longest_game_is_taken_and_a_longer_one_refused():
    def limit(steps):
        return JaxEpisode(Trio(max_steps=steps), KeywordSettings()).max_steps

    assert limit(10_000) == 10_000
    with pytest.raises(InputError, match="over 10,000 steps"):
        limit(10_001)


@pytest.mark.parametrize(
    "setting",
    [
        partial(jax.enable_x64, True),
        partial(jax.default_prng_impl, "rbg"),
        partial(jax.legacy_prng_key, "error"),
    ],
)
def test_the_settings_of_jax_change_no_result(setting):
    with setting():
        game = Trio(look=lambda time: time, declared=spaces.Discrete(4), masked=True)
        _, played = played_on(lambda: game)
    assert returns_of(played) == [[6]] * 2
    assert played.observations[0, 0, 0, :3].numpy().tolist() == np.eye(3, 4).tolist()


@pytest.mark.parametrize(
    ("factory", "message"),
    [
        (lambda: Trio(pay=lambda t, _: jnp.linalg.det(t + jnp.eye(4))), "Trio: .*jnp.linalg"),
        (jax_games.Parametrised, "JaxMARL's interface, not that of gymnax"),
        (lambda: jaxmarl.make("storm"), r"observations\['inventory'\] has shape \(5, 2\)"),
        (jax_games.Square, "either axis may be the agents'"),
        (lambda: SimpleNamespace(num_agents=101, reset=id, step=lambda a, b, c: 0), "is 100$"),
    ],
)
def test_a_refusal_names_its_cause(factory, message):
    with pytest.raises(AssertionError, match=message):
        lio.env.check(factory)


def real(env_id, **settings):
    return pytest.param(lambda: jaxmarl.make(env_id, **settings), id=env_id, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    "factory",
    [
        jax_games.Arrays,
        real("MPE_simple_speaker_listener_v4"),
        real("MPE_simple_spread_v3", action_type="Continuous"),
        real("coin_game"),
    ],
)
def test_our_actions_earn_the_same_in_the_bare_game(factory):
    game, played = played_on(factory, episodes=2)
    spec, env = game.spec, factory()
    keys = key_of(STREAM.uniform(2, spec.max_steps + 1, 2)[:, 0]).numpy()
    step = jax.jit(env.step)
    for episode in range(2):
        (seen, state), over, time = env.reset(keys[0, episode]), False, 0
        while not over:
            ours = played.observations[0, :, episode, time].numpy()
            for seat, agent in enumerate(env.agents):
                own = np.ravel(seen[agent])
                assert_allclose(ours[seat].ravel()[: own.size], own, atol=1e-3)
            actions = played.action[0, :, episode, time].numpy()
            if any(spec.continuous):
                actions = (1 + np.tanh(actions)) / 2  # between the bounds 0 and 1
            if isinstance(seen, dict):
                actions = dict(zip(env.agents, actions, strict=True))
            seen, state, rewards, dones, _ = step(keys[time + 1, episode], state, actions)
            wanted = [rewards[agent] for agent in env.agents]
            assert_allclose(played.reward[0, :, episode, time], wanted, atol=1e-3)
            over, time = dones["__all__"], time + 1
        assert np.sum(played.acted[0, 0, episode]) == time


@pytest.mark.slow
def test_a_run_resumes_exactly_and_serves_every_command(tmp_path):
    settings = ["env.factory=tests.outside.jax_games:Relay", "run.eval_every=1", "run.seeds=2"]
    settings += [
        "alg.episodes_per_update=4",
        "run.iterations=3",
        "run.final_eval_episodes=16",
    ]

    def train(name, **options):
        return lio.train("outside/exchange", settings, out=tmp_path / name, resume=True, **options)

    whole = train("whole")
    train("halves", callback=lambda rows: rows["iteration"].max() == 2)
    halves = train("halves")
    assert whole.metrics.drop(columns="seconds").equals(halves.metrics.drop(columns="seconds"))
    assert set(whole.metrics["collective_return"]) == {15}

    seen = jax_games.Relay().reset(jax.random.PRNGKey(0))[0]["walker"]
    action = lio.load(whole.path).compute_single_action(
        seen, "walker", action_mask=([0, 1], [0, 0, 1])
    )
    assert action.tolist() == [1, 2]
    for command in ("payments", "render"):
        assert not main([command, str(whole.path)])
