"""`lio_auto`: its pay, its gradient, and its indifference to the rewards' units."""

from unittest import mock

import numpy as np
import pandas as pd
import pytest
import tensorflow as tf

import lio
from lio.alg.checks.gradients import check_gradients
from lio.alg.checks.shortcut import verify_shortcut
from lio.alg.core.hyper import with_numbers
from lio.alg.core.iteration import iterate
from lio.alg.core.tensors import named
from lio.alg.meta.gradients import in_rotation
from lio.alg.wrappers.scaled_rewards import DRIFTS
from lio.cli import main
from lio.config import presets
from lio.config.resolve import resolve
from tests.dilemmas import SideBySide
from tests.helpers import assert_close, built, compiled, core_state, episode, hyper_for, play

SMALL = {"alg__batch_steps": 6, "alg__policy_layers": [4], "alg__incentive_layers": [4]}
# With only one decision, an agent's centred advantage and so the gradient would be zero.
TURNS = {"env__factory": "tests.outside.games:Alternating", "env__kwargs": {"moves": 5}}
TURNS |= {"env__max_steps": 6}


def test_every_game_has_the_one_setting_and_its_controls_share_the_learner():
    one = lio.alg.AutoSettings(name="lio_auto")
    for game in presets.game_names():
        assert resolve(f"{game}/lio_auto").alg == one
        for name in ("fixed_shares", "no_incentives", "summed_reward"):
            control = resolve(f"{game}/{name}")
            assert {k for k, x in control.alg if x != getattr(one, k)} <= {"name", "lr_incentive"}


def test_the_later_rivals_have_that_learner_and_one_setting():
    learner = dict(resolve("ipd/no_incentives").alg)
    for name in ("mate", "drive", "exchange", "svo", "lase", "adalign", "ia"):
        one, games = resolve(f"ipd/{name}").alg, set(presets.game_names())
        if name == "ia":  # there it is one of the paper's baselines
            games -= {"cleanup_7x7", "cleanup_10x10", "harvest"}
        for alg in (resolve(f"{game}/{name}").alg for game in games):
            assert {key for key, x in alg if x != getattr(one, key)} <= one.unused().keys()
        own = {key for key, value in learner.items() if getattr(one, key) != value}
        assert own == {"name", *["standardize_advantages"] * (name == "adalign")}


def test_pay_is_a_share_of_the_givers_surprise():
    """V is the observation, and γ = ½. Agent 0's δ is 2 + 2 − 1, and then −1 − 4 at a true end."""
    method = built("ipd/lio_auto", alg__gamma=0.5, alg__outlier_limit=20)[1].core
    state = method.init(tf.constant([0]))
    method.game_advantage.values = lambda weights, played: played.observations[..., 0]
    silent = [tf.zeros_like(w) for w in state.incentive[:-1]] + [
        tf.fill([1, 2, 2], np.log(3, dtype="f"))
    ]
    weights = method.weights(state._replace(incentive=silent), hyper_for(method.settings))
    seen = np.tile(np.array([[1, 0], [4, 0], [9, 0]])[..., None], 5)
    played = episode(seen, [[0, 0]] * 2, [[2, 1], [-1, 0]], 2, ended=True)
    expected = 0.75 * np.array([[[0, 0], [3, -5]], [[1, 0], [0, 0]]])
    assert_close(method.pay(weights, played.steps)[0, :, :, 0], expected)


@pytest.mark.parametrize("seed", range(20))
def test_the_rotation_serves_every_allowed_pair_and_leaves_no_giver_idle_without_need(seed):
    may_pay = (np.random.default_rng(seed).random((5, 5)) < 0.3) & ~np.eye(5, dtype=bool)
    masks = in_rotation(may_pay, tf.range(4), tf.float32).numpy() > 0
    np.testing.assert_array_equal(masks.any(axis=0), may_pay)
    assert masks.sum(axis=1).max() <= 1 and masks.sum(axis=2).max() <= 1
    assert not (may_pay & ~masks.any(axis=1)[:, None] & ~masks.any(axis=2)[..., None]).any()


def test_in_rotation_each_giver_scores_every_recipient_once():
    pairs = ~np.eye(4, dtype=bool)
    masks = in_rotation(pairs, tf.constant([3, 4, 5]), tf.float32).numpy()
    np.testing.assert_array_equal(masks.sum(axis=0), pairs)
    assert np.all(masks.sum(axis=1) == 1) and np.all(masks.sum(axis=2) == 1)


@pytest.mark.parametrize(
    ("preset", "settings", "shortcut"),
    [
        ("er_3_2", {"env__max_steps": 2}, True),
        ("er_3_2", {"env__max_steps": 2, "alg__real_pay": True}, False),
        ("outside", {"env__factory": "tests.outside.games:Aiming", "env__max_steps": 2}, True),
        ("outside", TURNS, True),
    ],
)
def test_the_meta_gradient_against_finite_differences(preset, settings, shortcut):
    game, method = built(f"{preset}/lio_auto", **SMALL, **settings)
    check_gradients(method, game)
    verify_shortcut(method, method.init(tf.constant([0])), hyper_for(method.settings).numbers)
    assert method.passes.verified == shortcut


@pytest.mark.slow
def test_it_conforms():
    lio.alg.check(lio.alg.LIOAuto)


FED = {"alg__memory": "gru", "alg__memory_units": 4, "alg__sees_previous_reward": True}


@pytest.mark.parametrize("settings", [{}, pytest.param(FED, marks=pytest.mark.slow)])
def test_the_rewards_units_change_no_bit(settings):
    """Three replicas of one seed meet rewards that are 1, 1024 and 1/1024 times as large."""
    game, method = built("er_3_2/lio_auto", alg__batch_steps=50, **settings)
    seed, factors = tf.zeros([3], tf.int32), tf.constant([1, 1024, 1 / 1024])
    step = game.step

    def scaled_step(*arguments):
        state, outcome = step(*arguments)
        return state, outcome._replace(reward=tf.repeat(factors, 10)[:, None] * outcome.reward)

    game.step = scaled_step

    @compiled
    def iteration(state, number):
        hyper = hyper_for(method.settings, 3, number)
        return iterate(method, game, state, seed, hyper).state

    state = start = method.init(seed)
    for number in range(30):
        state = iteration(state, tf.constant(number))
    learned = core_state(method, state)
    assert np.any(learned.incentive[0] != core_state(method, start).incentive[0])
    for name, leaf in named(learned):
        leaf = leaf / factors[:, None] if name.endswith("/unit") else leaf
        np.testing.assert_array_equal(leaf[1:], [leaf[0], leaf[0]])
    played = play(
        game, method, method.weights(state, hyper_for(method.settings, 3)), (0, 0, 0), episodes=10
    )
    np.testing.assert_array_equal(played.action[1:], [played.action[0]] * 2)
    np.testing.assert_array_equal(played.incentives[1], 1024 * played.incentives[0])
    assert np.any(played.incentives) and not np.any(played.observations[..., -2:])


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("linear", [1, 2, 3.5]),
        ("decay", [1, 0.367879, 0.082085]),
        ("steps", [10, 11, 12]),
        ("damped_cosine", [1, 0.129884, 0.030174]),
    ],
)
def test_drifts_by_hand(kind, expected):
    assert_close(DRIFTS[kind](tf.constant([0, 1000, 2500]) / 4000), expected)


def test_a_drift_scales_what_is_learned_from_and_not_the_unit_of_pay():
    drift = {"env__reward_drift": "linear", "run__iterations": 4}
    game, method = built("ipd/lio_auto", alg__learner="ppo", alg__ppo_epochs=1, **drift, **SMALL)
    seed, hyper = tf.constant([0]), hyper_for(method.settings, iteration=2)
    hyper = with_numbers(hyper, reward_scale=tf.constant([2.0]))
    state = iterate(method, game, method.init(seed), seed, hyper).state
    assert (state.largest[0], state.unit[0]) == (3 * 2 * 3, 3)


@pytest.mark.slow
def test_loaded_agents_pay_as_they_did_in_play_and_can_be_filmed_and_mixed(tmp_path):
    short = {
        "run.iterations": 2,
        "run.seeds": 2,
        "run.final_eval_episodes": 2,
        "run.compile": False,
    }
    short |= {"env.max_steps": 6, "alg.batch_steps": 60, "alg.normalize_observations": True}
    run = lio.train("coin_2/lio_auto", short, out=tmp_path)
    agents = lio.load(run)
    played = play(agents.game, agents._player, agents._weights, epsilon=0.0)
    seen, action, reward = (
        np.swapaxes(x[0, :, 0], 0, 1) for x in (played.observations, played.action, played.reward)
    )
    paid = agents.compute_incentives(
        seen[:-1], action, rewards=reward, next_obs=seen[1:], step=np.arange(6)
    )
    assert_close(paid, np.moveaxis(played.incentives[0, :, :, 0], -1, 0))
    with pytest.raises(lio.InputError, match="pass its rewards and next_obs"):
        agents.compute_incentives(seen[0], action[0])

    assert (
        main(["render", str(tmp_path)])
        == main(["crossplay", str(tmp_path), "--episodes", "10"])
        == 0
    )
    assert main(["evaluate", str(tmp_path), "--episodes", "10"]) == 0
    crossed, alone = (pd.read_csv(tmp_path / name) for name in ("crossplay.csv", "evaluation.csv"))
    columns = ["incentives_given", "own_coin_share"]
    assert_close(crossed.query("row == column")[columns], alone[columns])


@pytest.mark.slow
def test_a_partners_share_rises_and_a_strangers_falls(tmp_path):
    """All start at a half. Once play holds no surprises, nothing is paid, and so none moves."""
    settings = {
        "run.seeds": 4,
        "run.first_seed": 1000,
        "run.iterations": 1000,
        "run.eval_every": 500,
    }
    run = lio.train("outside/lio_auto", settings, game=SideBySide, out=tmp_path)
    shares = []
    for seed in range(1000, 1004):
        agents = lio.load(run, seed)
        incentive = agents._player.core.incentive
        with mock.patch.object(incentive, "shares", wraps=incentive.shares) as asked:
            play(agents.game, agents._player, agents._weights, episodes=100, epsilon=0.0)
        shares.append(np.mean(incentive.shares(*asked.call_args.args)[0], (2, 3)))
    same_pair = np.kron(np.eye(2), np.ones((2, 2))) > 0
    assert np.mean(shares, axis=0)[same_pair & ~np.eye(4, dtype=bool)].mean() > 0.8
    assert np.mean(shares, axis=0)[~same_pair].mean() < 0.4
