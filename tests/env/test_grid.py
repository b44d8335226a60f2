"""Cleanup and Harvest, on boards drawn in ASCII. Digits are agents."""

import re

import numpy as np
import pytest
import tensorflow as tf

from lio.env.grid.cleanup import Cleanup
from lio.env.grid.harvest import Harvest
from lio.env.grid.settings import CleanupSettings, HarvestSettings
from lio.env.grid.world import ANTICLOCKWISE, CLOCKWISE, DOWN, LEFT, RIGHT, STAY, UP, palette_of
from tests.env.boards import cells_of
from tests.env.test_small_games import game_of

CLEAN = 5
BARREN = {"apple_probability": 0, "waste_probability": 0}


def uniform(batch, size, seed=0):
    return tf.constant(
        np.random.default_rng(seed).uniform(1e-7, 1 - 1e-7, (batch, size)), tf.float32
    )


def drawn(*rows, batch=1, **settings):
    """A Cleanup game and its state. A river and an orchard are added out of the way if missing."""
    text = "".join(rows)
    spare = "R" * (not re.search("[RH]", text)) + "B" * (not re.search("[AB]", text))
    rows = [*rows, "@" * len(rows[0]), spare.ljust(len(rows[0]), "@")]
    n = len(re.findall(r"\d", text))
    board = [re.sub(r"\d", "P", row) for row in rows]
    game = Cleanup(CleanupSettings(map=board, n_agents=n, **(BARREN | settings)))
    state = game.reset(tf.ones([batch, game.spec.reset_noise]))
    return game, state._replace(
        position=tf.constant([[text.index(str(k)) for k in range(n)]] * batch)
    )


def step(game, state, action, seed=0):
    batch = state.position.shape[0]
    action = tf.broadcast_to(tf.constant(action, tf.int32), state.position.shape)
    return game.step(state, action, None, uniform(batch, game.spec.step_noise, seed))


def picture(game, state, rows):
    cells = np.where(state.beam[0], ord("*"), cells_of(game, state)[0].ravel())
    cells[state.position[0]] = ord("0") + np.arange(game.spec.n_agents)
    return ["".join(map(chr, row)) for row in cells.reshape(game.geometry.shape)[:rows]]


@pytest.mark.parametrize(
    ("before", "action", "after"),
    [
        pytest.param(["01 "], [RIGHT, LEFT], ["01 "], id="a swap"),
        pytest.param(["01", "32"], [RIGHT, DOWN, LEFT, UP], ["30", "21"], id="a cycle of four"),
        pytest.param(["01@"], [RIGHT, RIGHT], ["01@"], id="following into a wall"),
        pytest.param(["0123 "], [RIGHT] * 4, [" 0123"], id="a queue"),
        pytest.param(["0123 "], [RIGHT] * 3 + [STAY], ["0123 "], id="a queue behind a stayer"),
        pytest.param(["3210@"], [RIGHT] * 4, ["3210@"], id="a queue at a wall"),
        pytest.param(["012"], [RIGHT, RIGHT, LEFT], ["012"], id="following into a swap"),
        pytest.param(["0 1"], [LEFT, UP], ["0 1"], id="the edge of a map without walls"),
        pytest.param(["0@1"], [RIGHT, LEFT], ["0@1"], id="an inner wall"),
        pytest.param(["102"], [STAY, RIGHT, LEFT], ["102"], id="contesting a held cell"),
    ],
)
def test_moves(before, action, after):
    game, state = drawn(*before, batch=16)
    state, _ = step(game, state, action)
    assert picture(game, state, len(after)) == after
    assert len(np.unique(state.position, axis=0)) == 1  # whatever the noise


def test_moves_follow_the_facing():
    game, state = drawn("   ", " 0 ", "  1", rotation=True)
    state, _ = step(game, state, [CLOCKWISE, ANTICLOCKWISE])
    state, _ = step(game, state, [LEFT, UP])
    assert picture(game, state, 3) == [" 0 ", "   ", " 1 "]


def test_a_contested_apple_is_won_about_equally():
    game, state = drawn("0A1", batch=4000)
    reward = step(game, state, [RIGHT, LEFT])[1].reward.numpy()
    assert (reward.sum(axis=1) == 1).all()
    assert reward[:, 0].mean() == pytest.approx(0.5, abs=0.03)


def test_two_beams_on_one_waste_are_credited_once_and_about_equally():
    game, state = drawn(" H ", "   ", "0 1", batch=4000)
    cleared = step(game, state, [CLEAN, CLEAN])[1].counts["waste_cleared"].numpy()
    assert (cleared.sum(axis=1) == 1).all()
    assert cleared[:, 0].mean() == pytest.approx(0.5, abs=0.03)


def test_a_later_beam_passes_through_what_an_earlier_one_cleaned():
    game, state = drawn(" H ", " H ", "0 1", batch=16)
    np.testing.assert_array_equal(step(game, state, [CLEAN, CLEAN])[1].counts["waste_cleared"], 1)


@pytest.mark.parametrize(
    ("settings", "after"),
    [
        ({}, ["HHH", "H* ", " * ", "@*H", "**1", "***", "*0*"]),
        ({"beam_width": 1}, ["HHH", "H* ", " * ", "@*H", " *1", " * ", " 0 "]),
    ],
)
def test_rays_end_at_walls_agents_and_five_cells(settings, after):
    game, state = drawn("HHH", "H  ", "   ", "@ H", "  1", "   ", " 0 ", **settings)
    state, outcome = step(game, state, [CLEAN, STAY])
    assert picture(game, state, 7) == after
    assert not np.any(outcome.counts["waste_cleared"])


def test_waste_under_an_agent_is_cleaned_and_firing_can_cost():
    game, state = drawn("H1", "0 ", firing_penalty=0.25)
    state, _ = step(game, state, [STAY, LEFT])
    state, outcome = step(game, state, [CLEAN, STAY])
    assert not np.any(state.waste)
    np.testing.assert_array_equal(outcome.counts["waste_cleared"], [[1, 0]])
    np.testing.assert_array_equal(outcome.reward, [[-0.25, 0]])


def test_conditions():
    game, state = drawn("H    ", "R0 1 ", "R 2  ")
    conditions = step(game, state, [CLEAN, CLEAN, LEFT])[1].conditions
    assert {name: np.ravel(x).tolist() for name, x in conditions.items()} == {
        "riverside": [True, False, True],
        "firing": [True, True, False],
        "clearing": [True, False, False],
    }


def test_no_apple_grows_under_an_agent():
    game, state = drawn("0BB1", apple_probability=1)
    state, outcome = step(game, state._replace(apples=state.apples & False), [RIGHT, STAY])
    assert np.flatnonzero(state.apples).tolist() == [2]
    assert not np.any(outcome.reward)


@pytest.mark.parametrize(
    ("river", "restoration", "apple", "waste"),
    [
        ("RRRRR", 0.0, 0.5, 1 - 0.8**5),
        ("HRRRR", 0.0, 0.5 * 2 / 3, 1 - 0.8**4),
        ("HRRRR", 0.3, 0.5, 1 - 0.8**4),
        ("HHRRR", 0.3, 0.5 * 2 / 3, 1 - 0.8**3),
        ("HHHRR", 0.0, 0, 0),  # 3/5 is at the threshold of 0.6, not below it
    ],
)
@pytest.mark.parametrize("when", ["reset", "step"])
def test_spawn_frequencies(river, restoration, apple, waste, when):
    batch, rates = 20_000, {"apple_probability": 0.5, "waste_probability": 0.2}
    game, before = drawn(river, "BB 01", batch=batch, restoration_threshold=restoration, **rates)
    if when == "reset":
        after = game.reset(uniform(batch, game.spec.reset_noise))
    else:
        after, _ = step(game, before, [STAY, STAY])
    new_waste, apples = (after.waste & ~before.waste).numpy(), after.apples.numpy()[:, 5:7]
    assert new_waste.sum(axis=1).max() == (waste > 0)
    clean = np.array(list(river)) == "R"
    np.testing.assert_allclose(new_waste.mean(axis=0)[:5], waste * clean / clean.sum(), atol=0.012)
    np.testing.assert_allclose(apples.mean(axis=0), apple, atol=0.012)
    assert apples.all(axis=1).mean() == pytest.approx(apple**2, abs=0.012)


def test_starts():
    noise = uniform(6000, 100)
    game = game_of("cleanup_10x10")
    state = game.reset(noise[:, : game.spec.reset_noise])
    assert np.unique(state.position, axis=0).tolist() == [[83, 54]]
    assert not np.any(state.facing)

    game = game_of("cleanup_10x10", shuffle_spawn=True, random_facing=True)
    state = game.reset(noise[:, : game.spec.reset_noise])
    for drawn_at_random, kinds in [(state.position, 6), (state.facing, 16)]:
        counts = np.unique(drawn_at_random, axis=0, return_counts=True)[1]
        np.testing.assert_allclose(counts / 6000, [1 / kinds] * kinds, atol=0.02)


def test_seen_actions():
    action = tf.constant([[2, CLEAN]])
    np.testing.assert_array_equal(game_of("cleanup_7x7").seen_action(action), [[0, 1]])
    whole = game_of("cleanup_7x7", seen_action="whole")
    np.testing.assert_array_equal(whole.seen_action(action), action)
    assert whole.spec.seen_sizes == [6, 6]


def test_ten_agents_have_colours_of_their_own():
    game, state = drawn("01234", "56789")
    seen = game.observe(state).observation[0, 0, 4:6, 4:].numpy().reshape(10, 3)
    assert len(np.unique(seen, axis=0)) == 10
    assert len(np.unique(palette_of(type(game)), axis=0)) == len(palette_of(type(game)))


@pytest.mark.parametrize("seed", range(6))
def test_invariants_on_random_maps(seed):
    rng, n, batch = np.random.default_rng(seed), [2, 3, 5, 7, 10, 10][seed], 64
    shape = rng.integers(4, 8, 2)
    cells = rng.choice(list("@ HRBA"), shape.prod())
    cells[rng.permutation(shape.prod())[: n + 2]] = list("HB" + "P" * n)
    board = ["".join(row) for row in cells.reshape(shape)]
    options = {"rotation": seed % 2 == 1, "random_facing": True, "shuffle_spawn": True}
    game = Cleanup(CleanupSettings(map=board, n_agents=n, depletion_threshold=1, **options))
    state = game.reset(uniform(batch, game.spec.reset_noise, seed))
    for t in range(8):
        action = tf.constant(rng.integers(game.spec.n_actions[0], size=(batch, n)), tf.int32)
        orders = [tf.constant(rng.random((batch, n)).argsort(), tf.int32) for _ in range(2)]
        after, outcome = game.act(state, action, *orders)
        position = after.position.numpy()
        assert all(len(set(row)) == n for row in position)
        assert (cells[position] != "@").all()
        travel = game.geometry.places[position] - game.geometry.places[state.position]
        assert np.abs(travel).sum(axis=-1).max() <= 1
        for gone, credit in [
            (state.apples & ~after.apples, outcome.reward),
            (state.waste & ~after.waste, outcome.counts["waste_cleared"]),
        ]:
            np.testing.assert_array_equal(np.sum(gone, axis=1), np.sum(credit, axis=1))
        state = game.spawn(after, uniform(batch, game.spawn_noise, t))
        assert not np.any(state.apples & ~game.orchard)
        assert not np.any(state.waste & ~game.river)
        assert not np.take_along_axis(state.apples.numpy(), position, axis=1).any()


def test_harvest_regrows_by_the_apples_nearby():
    board = ["B  BA    AAA", "     A   ABA", "PP   B    AB"]
    game = Harvest(HarvestSettings(map=board, regrowth=[0, 0.1, 0.2, 0.3, 0.4, 0.5]))
    apples = game.reset(uniform(20_000, game.spec.reset_noise)).apples.numpy()
    empty = np.array(list("".join(board))) == "B"
    # Within two cells, in reading order, they have 0, 1, 6, 1 and 3 apples.
    np.testing.assert_allclose(apples.mean(axis=0)[empty], [0, 0.1, 0.5, 0.1, 0.3], atol=0.012)


def test_sustainability_is_the_mean_time_of_eating():
    apples = tf.constant([[[1.0, 0, 1, 0], [0, 0, 0, 1], [0, 0, 0, 0]], [[0.0] * 4] * 3])
    figures = game_of("harvest").summarize({"apples": apples})
    np.testing.assert_array_equal(figures["sustainability"], [(2 + 4) / 2, 0])
