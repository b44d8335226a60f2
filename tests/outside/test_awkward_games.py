"""Games as people really write them. Every expected number is worked out from the game's rules."""

import pickle

import gymnasium
import keras
import numpy as np
import pandas as pd
import pytest
import tensorflow as tf
from gymnasium import spaces

import lio
from lio.alg.core.measures import measure
from lio.cli import main
from lio.env.adapters.spaces import Actions
from tests.helpers import assert_close, fresh_weights, play
from tests.outside import awkward
from tests.outside.test_trajectories import built_on, played_by, rows

TINY = {"run.seeds": 1, "run.iterations": 1, "run.compile": False, "alg.episodes_per_update": 2}
TINY |= {"run.eval_episodes": 2, "run.final_eval_episodes": 2, "env.max_steps": 5}


def figures(factory, kwargs=None, **settings):
    game, method = built_on(factory, "pg", kwargs, **settings)
    return {
        k: x.numpy()[0, ..., 0].tolist() for k, x in measure(game, played_by(game, method)).items()
    }


def test_an_episode_ends_although_its_agents_stay_listed():
    assert figures(awkward.Together, {"stays_listed": True})["return"] == [3, 6]


def test_none_is_no_reward():
    assert figures(awkward.Unpaid)["return"] == [0, 6]


@pytest.mark.parametrize(
    ("how", "expected"),
    [
        *[(how, [22, 22]) for how in ("both", "only rewards", "only last()")],
        *[(how, [22, 22]) for how in ("without clearing", "and never leaves")],
        ("at the reset", [122, 22]),
        ("in an empty turn", [22, 122]),
    ],
)
def test_every_way_of_paying_in_turns(how, expected):
    assert figures(awkward.InTurn, {"how": how})["return"] == expected


def test_a_game_with_a_last_of_its_own():
    assert figures(awkward.WithOwnLast)["return"] == [22, 22]


def test_agents_see_their_own_observation_of_a_shared_array():
    played = played_by(*built_on(awkward.InTurn))
    assert rows(played.observations, 5) == [[1] * 5, [2] * 5]


def test_games_in_tuples():
    measured = figures(awkward.AllAtOnce, env__log_infos=["loads"])
    assert (measured["return"], measured["loads"]) == ([1, 6], [1, 3])


def test_level_based_foraging_replays_in_a_fresh_environment():
    name = "lbforaging:Foraging-5x5-2p-1f-v3"
    game, method = built_on(
        gymnasium.make, "pg", {"id": name, "disable_env_checker": True}, env__max_steps=50
    )
    played = played_by(game, method, episodes=8)
    assert np.sum(played.reward) > 0
    for index, episode in enumerate(game.copies.episodes):
        env, length = (
            gymnasium.make(name, disable_env_checker=True),
            int(np.sum(played.acted[0, 0, index])),
        )
        env.reset(seed=episode.seed)
        rewards = [env.step(tuple(a))[1] for a in np.transpose(played.action[0, :, index])[:length]]
        assert_close(played.reward[0, :, index, :length], np.transpose(rewards))


def test_infos_become_columns_and_the_rest_is_ignored():
    info = {"hard/collisions": True, "note": "text", "nested": {"x": None}}
    measured = figures(awkward.Together, {"info": info}, env__log_infos=["hard/collisions"])
    assert measured["hard_collisions"] == [3, 3]
    assert figures(awkward.InTurn, env__log_infos=["moves"])["moves"] == [2, 2]
    with pytest.raises(lio.InputError, match=r"the 'note' of '.' must be numbers"):
        figures(awkward.Together, {"info": info}, env__log_infos=["note"])
    with pytest.raises(lio.InputError, match="'return', which is the name of a standard column"):
        figures(awkward.Together, env__log_infos=["return"])


def test_a_key_that_no_info_has_is_named(tmp_path):
    with pytest.warns(match="no info has had 'colisions'"):
        lio.train(
            "outside/pg",
            TINY | {"env.log_infos": ["colisions"]},
            game=awkward.Together,
            out=tmp_path,
        )


@pytest.mark.parametrize(
    ("space", "choices"),
    [
        (spaces.MultiDiscrete([3, 2]), 6),
        (spaces.MultiDiscrete([[2, 1], [2, 2]], start=[[-1, 0], [4, 0]]), 8),
        (spaces.MultiBinary(2), 4),
    ],
)
def test_actions_of_several_parts(space, choices):
    game, method = built_on(awkward.Together, "pg", {"does": space})
    played_by(game, method, episodes=20)
    heard = [each["a"] for env in game.copies.envs for each in env.heard]
    assert len({action.tobytes() for action in heard}) == choices
    actions = game.layout.actions[0]
    for index in np.arange(choices, dtype=np.int32):
        assert actions.encode(actions.decode(index), "it", index) == index


@pytest.mark.parametrize(
    ("space", "mask"),
    [
        (spaces.MultiDiscrete([3, 2]), (np.int8([1, 0, 1]), np.int8([0, 1]))),
        (spaces.MultiBinary(3), np.int8([2, 0, 1])),
    ],
)
def test_their_masks_allow_what_gymnasium_samples(space, mask):
    actions = Actions(space, "it")
    ours = {tuple(actions.decode(k)) for k in np.flatnonzero(actions.legal(mask, True))}
    space.seed(0)
    assert ours == {tuple(space.sample(mask)) for _ in range(50)}


def test_a_large_state_hinders_only_the_methods_that_read_it():
    assert figures(awkward.WithLargeState)["return"] == [3, 6]
    with pytest.raises(lio.InputError, match="state_space has 3,000,000 numbers"):
        built_on(awkward.WithLargeState, "central")


def test_non_finite_actions_end_their_own_seed_and_never_reach_the_game():
    game, method = built_on(awkward.Together, "pg", {"does": spaces.Box(-1, 1, (2,))})
    weights = [
        w * tf.reshape([1.0, np.nan], [2] + [1] * (w.shape.rank - 1))
        for w in fresh_weights(method, (0, 1))
    ]
    returns = measure(game, play(game, method, weights, seeds=(0, 1)))["collective_return"]
    np.testing.assert_array_equal(returns, [[9], [np.nan]])
    assert [len(env.heard) for env in game.copies.envs] == [3, 0]


@pytest.mark.parametrize("ids", [[("red", 1), ("blue", 0)], [1, "1"], [1, 0]])
def test_any_hashable_id(ids, tmp_path):
    run = lio.train(
        "outside/pg", TINY | {"env.kwargs": {"ids": ids}}, game=awkward.Together, out=tmp_path
    )
    agents = lio.load(run)
    for seat, agent in enumerate(ids):
        extras = agents.compute_single_action([1], agent, full_fetch=True)[2]
        with np.load(run.path / "checkpoints" / "000000001.npz") as saved:
            np.testing.assert_array_equal(
                agents.policy_model(agent).get_weights()[0], saved["method/policy/0"][0, seat]
            )
        assert_close(extras["action_dist_inputs"], agents.policy_model(agent)(np.ones((1, 1)))[0])
    assert set(agents.compute_actions({0: dict.fromkeys(ids, (1,))})[0]) == set(ids)


def test_each_name_keeps_its_weights_when_the_order_changes(tmp_path, monkeypatch):
    def train(name, *more, **options):
        settings = TINY | dict(more)
        return lio.train(
            "outside/pg", settings, game=awkward.in_any_order, out=tmp_path / name, **options
        )

    monkeypatch.setenv("AGENT_ORDER", "ship keeper")
    before = lio.load(train("run")).policy_model("ship").get_weights()[0]
    unbroken = train("unbroken", ("run.iterations", 2))
    monkeypatch.setenv("AGENT_ORDER", "keeper ship")
    np.testing.assert_array_equal(
        lio.load(tmp_path / "run").policy_model("ship").get_weights()[0], before
    )
    resumed = train("run", ("run.iterations", 2), resume=True)
    pd.testing.assert_frame_equal(*(r.metrics.drop(columns="seconds") for r in (resumed, unbroken)))
    with pytest.raises(lio.InputError, match=r"env\.agent_order"):
        lio.Population([resumed, train("other")])


def test_a_game_that_ignores_its_seed_draws_a_warning(tmp_path):
    with pytest.warns(match="will not repeat"):
        lio.train("outside/pg", TINY, game=awkward.Unseeded, out=tmp_path)


def test_the_conformance_test_takes_games_in_python():
    for game in (awkward.Together(), awkward.InTurn, awkward.AllAtOnce(), lio.parallel_env("ipd")):
        lio.env.check(game)
    with pytest.raises(AssertionError, match="differently twice"):
        lio.env.check(awkward.Unseeded())
    with pytest.raises(AssertionError, match="which is not in Discrete"):
        lio.env.check(awkward.Together(sees=spaces.Discrete(2)))


def test_a_policy_on_pixels_loads_again_with_keras_alone(tmp_path):
    _, method = built_on(awkward.Together, "pg", {"sees": spaces.Box(0, 255, (5, 5, 3), np.uint8)})
    state, images = (
        method.init(tf.constant([0])),
        np.random.default_rng(0).random((1, 2, 4, 5, 5, 3), "f"),
    )
    method.models(state, 1)["policy"].save(tmp_path / "policy.keras")
    loaded = keras.saving.load_model(tmp_path / "policy.keras")
    assert all(type(layer).__module__.startswith("keras.") for layer in loaded.layers)
    assert_close(
        loaded(images[0, 1]), method.policy.network(state.policy, tf.constant(images))[0, 1]
    )


def test_greedy_evaluation_plays_the_likeliest_actions(tmp_path):
    settings = {
        "run.seeds": 3,
        "run.iterations": 1,
        "run.compile": False,
        "run.final_eval_episodes": 10,
    }
    lio.train("ipd/pg", settings | {"env.max_steps": 1}, out=tmp_path)
    assert main(["evaluate", str(tmp_path), "--greedy"]) == 0
    table = pd.read_csv(tmp_path / "evaluation_greedy.csv")
    for seed in range(3):
        logits = lio.load(tmp_path, seed).policy_model(0)(np.eye(5)[[4]])
        assert table["cooperate_0"][seed] == (np.argmax(logits) == 0)


def test_an_exported_game_pickles_in_mid_episode():
    env = lio.parallel_env("coin_2")
    env.reset(seed=3)
    env.step({"agent_0": 0, "agent_1": 3})
    twin = pickle.loads(pickle.dumps(env))
    for action in [0, 3, 1, 2] * 5:
        first, second = (each.step(dict.fromkeys(env.agents, action))[:2] for each in (env, twin))
        np.testing.assert_equal(first, second)
