"""Games written elsewhere come in, and the built-in ones go out."""

import numpy as np
import pytest
import tensorflow as tf
from mpe2 import simple_speaker_listener_v4, simple_spread_v4
from pettingzoo.classic.tictactoe import tictactoe
from pettingzoo.test import parallel_api_test, parallel_seed_test

import lio
from lio.alg.core.compiling import program
from lio.alg.core.iteration import iterate
from lio.alg.core.measures import measure
from lio.config import presets
from lio.config.resolve import resolve
from lio.inspection.evaluate import evaluation_table
from lio.trained.saved import Saved
from tests.helpers import assert_close, built, hyper_for
from tests.outside import games
from tests.outside.test_trajectories import built_on, played_by

EXPORTED = ["coin_2", "er_3_2", "er_asymmetric", "ipd", "two_step", "cleanup_7x7", "harvest"]
EXPORTED += ["ipd_150", "coin_pola", "harvest_12", "ssd_cleanup", "ssd_harvest"]


def test_every_built_in_game_is_exported_below():
    every = {resolve(name).env.name for name in presets.game_names() if name != "outside"}
    assert {resolve(name).env.name for name in EXPORTED} == every


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("preset", EXPORTED)
def test_a_built_in_game_passes_pettingzoos_tests(preset):
    parallel_api_test(lio.parallel_env(preset), num_cycles=60)
    parallel_seed_test(lambda: lio.parallel_env(preset), num_cycles=30)
    env = lio.parallel_env(preset, render_mode="rgb_array")
    observations, _ = env.reset(seed=0)
    assert all(x in env.observation_space(agent) for agent, x in observations.items())
    assert env.state() in env.state_space
    before = env.render()
    env.step(dict.fromkeys(env.agents, 0))
    assert (before.dtype, before.ndim, before.shape[2]) == (np.uint8, 3, 3)
    assert (before != env.render()).any()


@pytest.mark.slow
def test_escape_room_through_pettingzoo_gives_the_built_in_update():
    settings = {
        "alg__episodes_per_update": 3,
        "alg__lr_actor": 0.01,
        "alg__incentive_optimizer": "sgd",
    }
    outside = {"env__factory": "lio:parallel_env", "env__kwargs": {"config": "er_3_2"}}
    seed = tf.constant([3, 4])

    def iteration(game, method):
        return iterate(method, game, start, seed, hyper_for(method.settings, 2))

    game, method = built("er_3_2", alg__learner="actor_critic", **settings)
    start = method.init(seed)
    expected = iteration(game, method)
    game, method = built(
        "er_3_2", alg__learner="actor_critic", **settings, **outside, env__max_steps=8
    )
    actual = program(game, lambda: iteration(game, method))()
    assert actual.env_steps.numpy().tolist() == expected.env_steps.numpy().tolist()
    for part in ("policy", "incentive", "critic"):
        leaves = (tf.nest.flatten(getattr(x, part)) for x in (start, actual.state, expected.state))
        for before, ours, theirs in zip(*leaves, strict=True):
            assert_close(ours - before, theirs - before, 1e-3, part)


def test_tic_tac_toe_is_played_by_its_rules():
    game, method = built_on(tictactoe.env, env__max_steps=9)
    played = played_by(game, method, episodes=12)
    returns = measure(game, played)["return"][0].numpy().T
    lines = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
    for episode, result in enumerate(returns):
        acted, action = (x[0, :, episode].numpy() for x in (played.acted, played.action))
        crosses, noughts = (set(action[k][acted[k] > 0]) for k in (0, 1))
        assert len(crosses | noughts) == acted.sum()
        assert not acted[0, 1::2].any()
        won = [any(marks >= set(line) for line in lines) for marks in (crosses, noughts)]
        assert result.tolist() == [won[0] - won[1], won[1] - won[0]]
    assert len({*returns[:, 0]}) > 1


@pytest.mark.parametrize("continuous", [False, True])
@pytest.mark.parametrize("module", [simple_spread_v4, simple_speaker_listener_v4])
def test_an_episode_replays_in_a_fresh_environment(module, continuous):
    kwargs = {"max_cycles": 4, "continuous_actions": continuous}
    game, method = built_on(module.parallel_env, kwargs=kwargs)
    played, env = played_by(game, method), module.parallel_env(**kwargs)
    env.reset(seed=game.copies.episodes[0].seed)
    for step in range(4):
        actions = dict(zip(env.agents, played.action[0, :, 0, step].numpy(), strict=True))
        if continuous:  # the bounds are 0 and 1
            actions = {
                a: (1 + np.tanh(z[: env.action_space(a).shape[0]])) / 2 for a, z in actions.items()
            }
        observations, rewards, *_ = env.step(actions)
        assert_close(played.reward[0, :, 0, step], list(rewards.values()))
        for seat, x in enumerate(observations.values()):
            assert_close(played.observations[0, seat, 0, step + 1, : len(x)], x)


def test_a_factory_made_by_a_function_is_saved_under_a_name_that_imports():
    reference = resolve("outside", given={"env": simple_spread_v4.parallel_env}).env.factory
    assert reference == "mpe2.simple_spread_v4:parallel_env"


def mean_return(env, choose, episodes):
    total = 0
    for seed in range(episodes):
        observations, _ = env.reset(seed=seed)
        while True:
            actions = {agent: choose(x, agent) for agent, x in observations.items()}
            observations, rewards, terminated, truncated, _ = env.step(actions)
            total += sum(rewards.values())
            if any([*terminated.values(), *truncated.values()]):
                break
    return total / episodes


@pytest.mark.slow
def test_box_actions_are_learned_and_loaded_agents_answer_in_the_games_own_terms(tmp_path):
    overrides = {"run.seeds": 1, "run.iterations": 300, "env.max_steps": 2, "alg.lr_actor": 3e-3}
    overrides["alg.max_incentive"] = 0.05
    run = lio.train("outside", overrides, out=tmp_path, game=games.Aiming)
    agents, env = lio.load(run.path), games.Aiming()
    # Random play loses about 3.6, and the best constant actions 2.6.
    assert run.metrics["collective_return"].iloc[-1] > -1.3
    assert evaluation_table(Saved(run.path), 32)["collective_return"][0] > -1.3
    assert (
        mean_return(
            env, lambda x, agent: agents.compute_single_action(x, agent, seed=0, explore=False), 30
        )
        > -1
    )
    observations, _ = env.reset(seed=0)
    actions = agents.compute_actions({0: observations})[0]
    paid = agents.compute_incentives(observations, actions | {"sign": None})
    assert (paid > 0).tolist() == [[0, 1, 0], [1, 0, 0], [1, 1, 0]]


@pytest.mark.slow
def test_learners_clearly_beat_random_play_on_simple_spread(tmp_path):
    overrides = {"run.seeds": 1, "run.iterations": 250, "run.eval_every": 250, "env.max_steps": 25}
    overrides |= {"run.final_eval_episodes": 200, "alg.policies": {"*": "all"}}
    run = lio.train("outside/ac", overrides, out=tmp_path, game=simple_spread_v4.parallel_env)
    rng = np.random.default_rng(0)
    random = mean_return(simple_spread_v4.parallel_env(), lambda *_: rng.integers(5), 200)
    assert run.metrics["collective_return"].iloc[-1] > random + 8  # four standard errors
