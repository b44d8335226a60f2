"""What the rollout records of games in Python, and what is learned from it, worked by hand."""

import numpy as np
import pytest
import tensorflow as tf
from gymnasium import spaces
from numpy.testing import assert_allclose, assert_array_equal

import lio
from lio.alg.core.compiling import program
from lio.alg.core.iteration import iterate
from lio.alg.core.measures import measure
from lio.alg.learners.advantage import Advantage, td_error
from lio.alg.meta import cost
from lio.assembly import build
from lio.config.resolve import resolve
from lio.trained import own_terms
from tests.helpers import assert_close, built, fresh_weights, hyper_for, play
from tests.outside import games

END = {"end": ["__all__"]}


def built_on(factory, method="lio", kwargs=None, **settings):
    settings = {key.replace("__", "."): value for key, value in settings.items()}
    defaults = {"env.max_steps": 6, "alg.gamma": 0.5, "env.kwargs": kwargs or {}}
    return build(resolve(f"outside/{method}", defaults | settings, {"env": factory}))


def played_by(game, method, **options):
    return play(game, method, fresh_weights(method), **options)


def scripted(script, method="lio", episodes=1, **kwargs):
    game, method = built_on(games.Scripted, method, {"script": script, **kwargs})
    return game, played_by(game, method, episodes=episodes)


def rows(x, steps=None):
    """[agent, step] of the first episode."""
    return np.asarray(x)[0, :, 0, :steps].reshape(x.shape[1], -1).tolist()


@pytest.fixture(scope="module")
def busy():
    game, method = built_on(games.busy, env__max_agents=2)
    return game, method, played_by(game, method), hyper_for(method.settings)


def test_agents_wait_join_and_leave(busy):
    game, _, played, _ = busy
    # Nobody observes at step 2. At step 4 a's last observation passes before c takes its seat.
    assert rows(played.acted, 8) == [[1, 0, 0, 1, 0, 1, 1, 0], [0, 1, 0, 1, 0, 0, 0, 0]]
    assert rows(played.turns.present, 8) == [[1, 1, 1, 1, 0, 1, 1, 0], [0, 1, 1, 1, 1, 1, 0, 0]]
    assert rows(played.observations, 8) == [[1, 1, 1, 3, 5, 6, 8, 9], [0, 2, 2, 4, 4, 4, 7, 7]]
    assert rows(played.terminated, 8) == [[0] * 8, [0, 0, 0, 0, 0, 1, 0, 0]]
    heard = game.copies.envs[0].heard
    assert [list(actions) for actions in heard] == [["a"], ["b"], [], ["a", "b"], ["c"], ["c"]]
    assert heard[3] == dict(zip("ab", played.action[0, :, 0, 3].numpy(), strict=True))
    figures = measure(game, played)
    assert np.ravel(figures["return"]).tolist() == [21 + 15, 42]
    assert figures["episode_length"] == 5


def test_discounting_runs_over_an_agents_own_decisions(busy):
    _, _, played, hyper = busy
    returns = Advantage().estimate((), played, played.reward, hyper)
    # a earns 1 + 4, then 16; c earns 3 + 5, then 7; b earns 2 + 8, then 32.
    assert rows(returns, 7) == [[13, 13, 13, 16, 16, 11.5, 7], [26, 26, 26, 32, 32, 32, 32]]

    ones = tf.ones([1, 2, 1, 1, 12]) * played.turns.present[:, :, None]
    assert np.ravel(cost.l1(ones, played, hyper)).tolist() == [3 + 0.5 + 1 + 0.5, 2 + 3 * 0.5]


def test_a_time_limit_bootstraps_from_the_last_observation_and_a_true_end_does_not(busy):
    _, _, played, hyper = busy
    values = played.observations[..., 0]
    assert rows(td_error(values, values, played, played.reward, hyper), 7) == [
        [5 + 3 / 2 - 1, 0, 0, 16 + 5 / 2 - 3, 0, 8 + 8 / 2 - 6, 7 + 9 / 2 - 8],
        [0, 10 + 4 / 2 - 2, 0, 32 - 4, 0, 0, 0],
    ]


def test_present_agents_give_from_their_latest_observation_to_those_that_acted(busy):
    _, method, played, _ = busy
    paid = played.incentives[0, :, :, 0].numpy()
    assert np.flatnonzero(paid[0, 1]).tolist() == [1, 3]
    assert np.flatnonzero(paid[1, 0]).tolist() == [3, 5]
    model = method.incentive.network.exported(fresh_weights(method).incentive, 1)
    logits = model([np.float32([[4]]), np.eye(3)[[played.action[0, 0, 0, 5]]]])
    assert_allclose(paid[1, 0, 5], 2 * tf.sigmoid(logits[0, 0]), rtol=1e-5)


def test_a_giver_sees_nothing_of_an_agent_that_waits(busy):
    _, method, played, _ = busy
    seen = method.incentive.seen_by_each(played.steps)
    assert_array_equal(np.sum(seen, axis=-1), played.acted[:, ::-1])


@pytest.mark.parametrize("cell", ["gru", "lstm"])
def test_memory_moves_at_an_agents_own_decisions_and_leaves_with_it(cell):
    fed = {"alg__sees_previous_action": True, "alg__sees_previous_reward": True}
    game, method = built_on(games.busy, "pg", env__max_agents=2, alg__memory=cell, **fed)
    weights, chosen, act = fresh_weights(method), [], method.act
    method.act = lambda *arguments: chosen.append(act(*arguments)) or chosen[-1]
    played = play(game, method, weights)
    replayed = method.policy.network.over(weights, played, with_last=True)[0, 0, 0]

    model = method.policy.network.exported(weights, 0)
    for life in [[(0, 1, 0), (3, 3, 5), (4, 5, 16)], [(5, 6, 0), (6, 8, 8), (7, 9, 7)]]:
        memory, action = np.zeros((1, method.memory_size)), 0
        for step, observation, reward in life:
            previous = np.append(np.eye(3)[action], reward)[None]
            logits, memory = model([np.float32([[observation]]), previous, np.array(memory)])
            assert_close(replayed[step], logits[0])
            assert_close(chosen[step].logits[0, 0, 0], logits[0])
            action = played.action[0, 0, 0, step]


def test_a_parallel_game_whose_agents_finish_early():
    played = played_by(*built_on(games.Leaving))
    assert rows(played.acted, 4) == [[1, 0, 0, 0], [1, 1, 0, 0], [1, 1, 1, 0]]
    assert rows(played.terminated, 4) == [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 0, 0]]
    assert rows(played.observations, 4) == [[0, 10, 10, 10], [1, 11, 21, 21], [2, 12, 22, 32]]


def test_a_turn_based_game():
    game, method = built_on(games.Alternating)
    played = played_by(game, method)
    assert rows(played.acted, 4) == [[1, 0, 1, 0], [0, 1, 0, 0]]
    assert rows(played.observations, 4) == [[0, 0, 2, 3], [0, 1, 1, 3]]
    values, hyper = played.observations[..., 0], hyper_for(method.settings)
    errors = td_error(values, values, played, played.reward, hyper)
    assert rows(errors, 3) == [[2 + 2 / 2 - 0, 0, 0 - 2], [0, 1 + 3 - 1, 0]]


@pytest.mark.filterwarnings("error:an episode was cut short")
def test_a_cap_that_the_user_chose_is_a_time_limit_without_a_warning():
    played = played_by(*built_on(games.Leaving, env__max_steps=1))
    assert played.acted.shape[-1] == 1 and np.all(played.acted)


def test_a_long_episode_is_cut_as_by_a_time_limit():
    with pytest.warns(UserWarning, match="cut short at env.max_steps=2"):
        played = played_by(*built_on(games.Alternating, env__max_steps=2))
    assert rows(played.observations) == [[0, 0, 2], [0, 1, 2]]
    assert not np.any(played.terminated)


@pytest.mark.parametrize("before", [2, 3])
def test_an_episode_keeps_nothing_of_the_one_before(before):
    sees = spaces.Discrete(3, start=1)
    script = [
        {"see": {"b": 1}},
        {"see": {"a": 3, "b": 2}, "pay": {"a": 1}, "info": {"a": {"action_mask": [0, 1, 0]}}},
        {"see": {"a": 2}, "pay": {"b": 4}, "end": ["__all__"]},
    ]
    copies = built_on(games.Scripted, "pg", {"script": script, "sees": sees})[0].copies

    def frames(count):
        action, pay = np.ones((count, 2), np.int32), np.zeros((count, 2, 2))
        return [copies.reset(np.arange(count)), *(copies.step(action, pay) for _ in range(2))]

    first = frames(2)
    assert [x.observation[0].tolist() for x in first] == [
        [[0, 0, 0], [1, 0, 0]],
        [[0, 0, 1], [0, 1, 0]],
        [[0, 1, 0], [0, 1, 0]],
    ]
    frames(before)
    np.testing.assert_equal(frames(2), first)


def test_episodes_of_unequal_length():
    class Random(games.Scripted):
        def reset(self, *, seed=None, options=None):
            self.script = [{"see": {"a": 0}, "pay": {"a": 1}}] * (1 + seed % 5) + [END]
            return super().reset()

    game, method = built_on(Random, kwargs={"script": []})
    lengths = np.sum(played_by(game, method, episodes=20).acted[0, 0], axis=-1)
    assert lengths.tolist() == [len(env.script) - 1 for env in game.copies.envs]
    assert len(set(lengths)) > 2


IMAGE = np.arange(12, dtype=np.uint8).reshape(2, 2, 3) * 20
NESTED = spaces.Dict(
    {
        "at": spaces.Tuple([spaces.Discrete(2), spaces.Dict(x=games.NUMBER)]),
        "on": spaces.MultiBinary(2),
    }
)


@pytest.mark.parametrize(
    ("space", "value", "expected"),
    [
        (spaces.Box(0, 9, (2, 2)), [[1, 2], [3, 4]], [1, 2, 3, 4]),
        (spaces.Discrete(3, start=5), 6, [0, 1, 0]),
        (spaces.MultiDiscrete([2, 3]), [1, 0], [0, 1, 1, 0, 0]),
        (spaces.Box(0, 255, (2, 2, 3), np.uint8), IMAGE, IMAGE / 255),
        (NESTED, {"on": [1, 1], "at": (0, {"x": [7]})}, [1, 0, 7, 1, 1]),
    ],
)
def test_observations(space, value, expected):
    _, played = scripted([{"see": {"a": value}}, END], sees=space)
    assert_allclose(played.observations[0, 0, 0, 0], expected, rtol=1e-6)


@pytest.mark.parametrize("key", ["observation", "obs", None])
def test_action_masks(key):
    first, space = {"see": {"a": 5}, "info": {"a": {"action_mask": [1, 0, 1]}}}, games.NUMBER
    if key:
        first = {"see": {"a": {key: [5], "action_mask": [1, 0, 1]}}}
        space = spaces.Dict({key: space, "action_mask": spaces.MultiBinary(3)})
    _, played = scripted([first, END], episodes=30, sees=space)
    assert set(played.action[0, 0, :, 0].numpy()) == {0, 2}
    assert played.observations[0, 0, 0, 0].numpy().tolist() == [5]


def test_unequal_agents_and_box_actions():
    game, method = built_on(games.Aiming)
    played = played_by(game, method)
    heard, z = game.copies.envs[0].heard, played.action[0, :, 0, 1].numpy()
    assert_allclose(heard["wide"], 6 + 4 * np.tanh(z[0, :1]), rtol=1e-6)
    assert_allclose(heard["plane"], np.tanh(z[1, :2]), rtol=1e-6)
    assert z[2].tolist() == np.eye(3)[heard["sign"] + 1].tolist()
    assert not np.any(played.observations[0, 0, ..., 1:])


def test_the_density_of_a_squashed_action_integrates_to_one():
    _, method = built_on(games.Aiming)
    u = np.linspace(-1, 1, 4001, dtype=np.float32)[1:-1]
    z = tf.broadcast_to(np.arctanh(u)[:, None], [1, 3, len(u), 3])
    outputs = tf.broadcast_to([0.4, 9, 9, -1, 9, 9], [1, 3, len(u), 6])
    own = tf.broadcast_to([True, False, False], z.shape)
    density = np.exp(method.policy.distribution.log_prob(outputs, own, z)[0, 0])
    assert np.trapezoid(density, u) == pytest.approx(1, abs=1e-3)

    noise = np.random.default_rng(0).uniform(size=z.shape).astype(np.float32)
    drawn = method.policy.distribution.choose(outputs, own, noise, tf.zeros([1])).action
    assert np.tanh(drawn[0, 0, :, 0]).mean() == pytest.approx(
        np.trapezoid(u * density, u), abs=0.02
    )


@pytest.mark.parametrize("method", ["lio", "pg_d", "central"])
def test_an_overridden_action_is_learned_from_as_taken(method):
    first = {"see": {"a": 0, "b": 0}, "info": {"a": {"action_mask": [1, 1, 0]}}}
    _, played = scripted([first, END | {"info": {"a": {"action_taken": 2}}}], method, episodes=8)
    assert set(played.real.action[0, 0, :, 0].numpy()) == {2}
    own = played.action[0, 0, :, 0].numpy()
    assert set(own // 3 if method == "central" else own % 3) == {2}
    assert played.legal[0, 0, :, 0].numpy()[range(8), own].all()


def test_an_overridden_box_action():
    script = [{"see": {"a": 0}}, END | {"info": {"a": {"action_taken": [3, 4]}}}]
    _, played = scripted(script, does=spaces.Box(0, 4, (2,)))
    assert_allclose(np.tanh(played.action[0, 0, 0, 0]), [0.5, 1], rtol=1e-5)


def test_agents_that_share_a_policy_sum_their_steps():
    game, apart = built_on(games.Leaving, "pg")
    _, shared = built_on(games.Leaving, "pg", alg__policies={0: "pair", 2: "pair"})
    state, hyper = shared.init(tf.constant([0])), hyper_for(shared.settings)
    copies = state._replace(policy=[tf.gather(w, [0, 1, 0], axis=1) for w in state.policy])
    played = play(game, shared, state.policy)
    together, alone = (
        m.update(s, played, None, hyper)[0] for m, s in [(shared, state), (apart, copies)]
    )
    for before, after, each in zip(copies.policy, together.policy, alone.policy, strict=True):
        steps = (each - before)[0]
        assert_close(after[0] - before[0, :2], [steps[0] + steps[2], steps[1]], 1e-3)


@pytest.mark.parametrize(
    "method",
    ["lio_dec", "ac_d", "ac_c", "ia", "central", "summed_reward", "lola_c", "iql", "vdn", "qmix"],
)
def test_every_method_learns_from_a_game_with_turns(method):
    game, method = built_on(games.busy, method, env__max_agents=2, alg__memory="gru")
    state, hyper = method.init(tf.constant([0])), hyper_for(method.settings)
    played = play(game, method, method.weights(state, hyper))
    after, _ = method.update(state, played, lambda weights: play(game, method, weights), hyper)
    assert measure(game, played)["collective_return"] == 78
    assert all(np.isfinite(x).all() for x in tf.nest.flatten(after))
    assert np.any(tf.nest.flatten(after)[0] != tf.nest.flatten(state)[0])


def test_a_mask_holds_while_its_agent_waits_and_at_its_last_observation():
    def masked(**masks):
        return {
            "see": dict.fromkeys(masks, 0),
            "info": {a: {"action_mask": m} for a, m in masks.items()},
        }

    last = masked(a=[0, 0, 1], b=[0, 0, 0]) | {"stop": ["__all__"]}
    _, played = scripted([masked(a=[1, 0, 0]), masked(b=[0, 1, 0]), last])
    assert played.legal[0, 0, 0, :3].numpy().tolist() == [[1, 0, 0], [1, 0, 0], [0, 0, 1]]
    assert played.last_legal[0, :, 0].numpy().tolist() == [[0, 0, 1], [1, 1, 1]]


def test_seats_are_dealt_to_each_kind_of_agent():
    def pasture():
        wolves = {f"a_wolf_{k}": spaces.Discrete(2) for k in range(9)}
        does = spaces.Dict(wolves | {"sheep": spaces.Discrete(3)})
        env = games.Scripted([{"see": {"sheep": 1, "a_wolf_7": 2, "stray": 3}}, END], does.keys())
        env.action_space = does
        return env

    game, method = built_on(pasture, env__max_agents=3)
    assert game.spec.n_actions == [2, 3, 2]
    assert rows(played_by(game, method).observations, 1) == [[2], [1], [3]]


def test_a_games_own_ids_come_before_seat_numbers():
    game, _ = built_on(games.Scripted, kwargs={"script": [], "agents": [1, 2]})
    assert own_terms.seats(game, [1, 2, "2", 0]) == [0, 1, 1, 0]


@pytest.mark.slow
@pytest.mark.parametrize("memory", [None, "gru"])
def test_on_the_host_an_update_is_traced_once_however_often_it_plays(memory):
    calls = []

    class Counting(lio.alg.LIO):
        def update(self, state, first, play, hyper):
            calls.append(1)
            state, _ = super().update(state, first, play, hyper)
            return super().update(state, play(self.weights(state, hyper)), play, hyper)

    settings = {"env__factory": "tests.outside.games:Leaving", "env__max_steps": 3}
    game, method = built("outside", alg__episodes_per_update=2, alg__memory=memory, **settings)
    method, seed = Counting(method.settings, game.spec), tf.constant([0])

    def iteration(state):
        return iterate(method, game, state, seed, hyper_for(method.settings)).state

    after = program(game, iteration)(method.init(seed))
    assert len(calls) == 1
    expected = iteration(method.init(seed))
    for ours, eager in zip(
        after.policy + after.incentive, expected.policy + expected.incentive, strict=True
    ):
        assert_close(ours, eager, 1e-3)
