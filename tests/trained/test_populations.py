"""Populations, cross-play and newcomers."""

import shutil

import numpy as np
import pandas as pd
import pytest
import tensorflow as tf

import lio
from lio import InputError
from lio.alg.core.measures import measure
from lio.cli import main
from lio.config.resolve import pairs_of, resolve
from lio.inspection.crossplay import lineups
from lio.inspection.evaluate import evaluation_table
from lio.runs.checkpoints import Checkpoints
from lio.trained.saved import Saved, seat_sources
from lio.trained.seating import build_seated
from tests.helpers import assert_close, fresh_weights, hyper_for, play
from tests.trained.conftest import TINY


@pytest.mark.parametrize(
    "preset", ["er_3_2/pg_d", "er_3_2/central", "er_2_1/ia", "er_asymmetric/pg_d"]
)
def test_an_unwrapped_baseline_plays_as_it_did_in_training(trained, preset):
    saved = Saved(trained(preset))
    weights, episodes = saved.weights([0]), 4000
    wrapped, real = (
        measure(game, play(game, actor, weights, episodes=episodes, epsilon=0.0))
        for game, actor in [(saved.game, saved.method), (saved.real_game, saved.player)]
    )
    for name, values in wrapped.items():
        error = np.sqrt(2 * np.var(values, axis=-1) / episodes)
        gap = np.abs(np.mean(values, axis=-1) - np.mean(real[name], axis=-1))
        assert (gap <= 4 * error + 2 / episodes).all(), name


@pytest.mark.slow
def test_each_row_is_answered_by_its_own_member(trained):
    runs = [trained("ipd"), trained("ipd/pg", alg__policy_layers=(5,)), trained("ipd/central")]
    members = [lio.load(runs[0], 0), lio.load(runs[0], 1), lio.load(runs[1], 1), lio.load(runs[2])]
    population = lio.Population([runs[0], *members[2:]], scripts=["tit_for_tat"])
    assert (len(population), population.labels[-1]) == (5, "tit_for_tat")

    rng, drawn = np.random.default_rng(0), population.sample(60, seed=0)
    assert set(drawn) == set(range(5))
    obs, seat, last = rng.normal(0, 3, (60, 5)), rng.integers(2, size=60), rng.integers(5, size=60)
    state = population.game.reset(tf.zeros([60, 0]))._replace(last=last)
    options = {"game_state": state, "explore": False}
    actions, _ = population.compute_actions(obs[:, :3], drawn, seat, aux=obs[:, 3:], **options)
    each = [member.compute_actions(obs, seat, **options) for member in members]
    each.append(np.where(seat == 0, last % 2, last // 2 % 2))  # the other's last action
    np.testing.assert_array_equal(actions, np.array(each)[drawn, np.arange(60)])

    mask = np.eye(2)[1 - actions]
    masked, _ = population.compute_actions(obs, drawn, seat, action_mask=mask, game_state=state)
    np.testing.assert_array_equal(masked, 1 - actions)
    (rows, weights), *_ = population.gather([2, 1, 1])
    assert rows.tolist() == [1, 2]
    np.testing.assert_array_equal(
        weights.policy[0][0], Checkpoints(runs[0].path).load(2)["method/policy/0"][1]
    )
    with pytest.raises(InputError, match="need game_state"):
        population.compute_actions(obs, drawn)


def test_crossplay(trained, tmp_path, capsys):
    run, scripts = trained("ipd"), ["--script", "tit_for_tat", "--script", "always_defect"]
    assert (
        main(["crossplay", str(run.path), *scripts, "--episodes", "8", "--out", str(tmp_path)]) == 0
    )
    table = pd.read_csv(tmp_path / "crossplay.csv").set_index(["row", "column"])
    assert len(table) == 16
    assert table.loc[(2, 3), ["return_0", "return_1"]].tolist() == [-3 - 2 - 2, 0 - 2 - 2]
    assert table.loc[(2, 2), "collective_return"] == -6
    assert (
        table.loc[(0, 3), "given_1"]
        == table.loc[(3, 0), "given_0"]
        == 0
        < table.loc[(0, 3), "given_0"]
    )
    alone, columns = evaluation_table(Saved(run), 8), ["return_0", "return_1", "given_0", "given_1"]
    assert_close(table.loc[[(0, 0), (1, 1)], columns], alone[columns], 1e-5)
    assert (
        f"self-play  {np.mean([*alone['collective_return'], -6, -12]):7.2f}"
        in capsys.readouterr().out
    )
    assert (tmp_path / "crossplay.png").exists()


def test_different_games_are_refused_by_name(trained, capsys):
    runs = [str(trained(preset).path) for preset in ("er_2_1/ia", "er_3_2/central")]
    assert main(["crossplay", *runs]) == 2
    assert (
        f"{runs[0]} and {runs[1]} are of different games: env.n_agents" in capsys.readouterr().err
    )


def test_larger_games_sample_different_teams_of_both_members():
    teams = lineups(members=3, seats=4, teams=5)
    assert len(np.unique(teams, axis=0)) == len(teams) == 3 + 6 * 5
    assert all(set(seats) == {i, j} and seats[0] == i for i, j, *seats in teams)


def seated(tmp_path, preset, seat, **changes):
    settings = TINY | {"run.first_seed": 10, "alg.seats": seat} | changes
    return lio.train(preset, settings, out=tmp_path / "seated")


def test_a_frozen_giver_plays_as_saved_and_its_gifts_are_learned_from(trained, tmp_path):
    teachers = trained("er_asymmetric")
    lent = shutil.copytree(teachers, tmp_path / "lent")
    run = seated(tmp_path, "er_asymmetric", {0: {"runs": lent, "draw": "seed"}})
    shutil.rmtree(lent)  # the new run has its own copy
    with pytest.raises(InputError, match="was frozen"):
        seated(tmp_path / "next", "er_asymmetric", {0: {"runs": run, "learning": True}})
    before, after = (Checkpoints(run.path).load(i)["method/inner/policy/0"] for i in (0, 2))
    frozen, learner = np.abs(after - before).max(axis=(0, 2, 3))
    assert frozen < 1e-6 < 1e-3 < learner

    # With the learner's policy put in, the teacher's own method must play the very same episodes.
    new, old = Saved(run), Saved(teachers)
    state, theirs = new.shard([0, 1]).method, old.weights([0, 1])
    policy = [
        tf.concat([a[:, :1], b[:, 1:]], 1)
        for a, b in zip(theirs.policy, state.inner.policy, strict=True)
    ]
    options = {"seeds": (10, 11), "episodes": 6, "epsilon": 0.0}
    played = play(new.game, new.method, new.weights([0, 1]), **options)
    expected = play(old.game, old.method, theirs._replace(policy=policy), **options)
    np.testing.assert_array_equal(played.action, expected.action)
    assert_close(played.incentives, expected.incentives, 1e-5)

    hyper = hyper_for(old.config.alg, 2)
    learned = new.method.update(state, played, lambda _: played, hyper)[0].inner.policy
    plain = old.shard([0, 1]).method._replace(policy=policy)
    wanted = old.method.update(plain, expected, lambda _: expected, hyper)[0].policy
    for got, want, start in zip(learned, wanted, policy, strict=True):
        assert_close((got - start)[:, 1], (want - start)[:, 1])


@pytest.mark.slow
def test_a_partner_is_drawn_for_each_episode_and_cannot_be_shaped(tmp_path):
    partners = {1: {"scripts": ["always_cooperate", "always_defect"]}}
    run = seated(tmp_path, "ipd", partners, **{"run.compile": True})
    saved = Saved(run)
    actions = play(saved.game, saved.method, saved.weights([0]), episodes=400).action[0, 1].numpy()
    assert (actions == actions[:, :1]).all()
    assert actions.mean() == pytest.approx(0.5, abs=0.08)
    assert not saved.arrays["method/inner/cost/optimizer/square/0"].any()  # no meta-gradient
    assert (run.metrics["given_0"] > 0).all()


def test_a_saved_agent_can_go_on_learning(trained, tmp_path):
    source = trained("ipd")
    run = seated(tmp_path, "ipd", {1: {"runs": source, "seeds": 1, "learning": True}})
    saved, start, end = Checkpoints(source.path).load(2), *map(Checkpoints(run.path).load, (0, 2))
    for net in ("policy/2", "incentive/2"):
        same = start[f"method/inner/{net}"] == saved[f"method/{net}"][1]
        assert same.all(axis=(0, 2, 3)).tolist() == [False, True]
        assert (
            (end[f"method/inner/{net}"] != start[f"method/inner/{net}"]).any(axis=(0, 2, 3)).all()
        )


@pytest.mark.parametrize(
    ("preset", "seat", "message"),
    [
        ("ipd", {2: {"scripts": "always_defect"}}, "names seat 2"),
        ("ipd", {0: {"scripts": "tit_for_tit"}}, "did you mean tit_for_tat"),
        ("ipd/pg_d", {0: {"scripts": "always_defect"}}, "play the game as it is"),
        ("ipd/exact_lio", {0: {"scripts": "always_defect"}}, "takes no alg.seats"),
        ("ipd/pg", {0: {"runs": "ipd", "learning": True}}, "alg.name is lio"),
        ("stag_hunt", {0: {"runs": "ipd"}}, "different games: env.payoffs"),
        (
            "ipd alg.learner=actor_critic",
            {0: {"runs": "ipd", "learning": True}},
            "needs this run's method",
        ),
    ],
)
def test_impossible_seats_are_refused(trained, tmp_path, preset, seat, message):
    seat = {k: v | {"runs": trained(v["runs"])} if "runs" in v else v for k, v in seat.items()}
    preset, *changes = preset.split()
    with pytest.raises(InputError, match=message):
        seated(tmp_path, preset, seat, **pairs_of(changes))


def test_a_frozen_givers_pay_reaches_every_learner_in_every_rollout(trained):
    settings = {"alg.seats.1.runs": str(trained("er_3_2").path), "env.max_steps": 3}
    config = resolve("er_3_2", settings)
    game, seated = build_seated(config, seat_sources(config, None))
    learned_from = []

    def update(state, first, play, hyper):
        learned_from.extend([first, play(seated.inner.weights(state, hyper))])
        return state, {}

    seated.inner.update = update
    played = play(game, seated, fresh_weights(seated))
    seated.update(seated.init(tf.constant([0])), played, lambda _: played, hyper_for(config.alg))
    assert np.all(played.incentives[0, 1, ::2, 0, 0] > 0)
    for each in learned_from:
        np.testing.assert_allclose(each.reward, played.reward + played.incentives[:, 1])
