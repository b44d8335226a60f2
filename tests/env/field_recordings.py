"""Checks of the field's games against their authors' programs, which test_reference.py runs."""

import numpy as np
import tensorflow as tf
from numpy.testing import assert_allclose, assert_array_equal

from lio.alg.core.measures import measure
from lio.alg.core.noise import FRESH, Stream
from lio.alg.core.rollout import rollout
from lio.env.grid.coin import Coin, Floor
from lio.env.grid.settings import CoinSettings, TagHarvestSettings
from lio.env.grid.ssd import SSDCleanup, SSDGrid, SSDHarvest
from lio.env.grid.tag_harvest import Meadow, TagHarvest
from lio.env.wrappers.base import Wrapper
from tests.alg.test_conformance import Counter
from tests.env.boards import cells_of, state_of
from tests.helpers import compiled


def recorded_game(rows, given):
    """The game with its own defaults, which must be the recording's."""
    if "coin" in rows:
        game = Coin(CoinSettings(n_agents=given["n_agents"], size=given["size"]))
    elif "frozen" in rows:
        game = TagHarvest(TagHarvestSettings(n_agents=given["n_agents"]))
    else:
        kind = SSDCleanup if "cleaned" in rows else SSDHarvest
        game = kind(kind.Settings())
    assert (game.spec.n_agents, game.spec.max_steps) == (given["n_agents"], given["max_steps"])
    if "map" in given:
        assert ["".join(row) for row in game.geometry.symbols] == given["map"]
    return game


def check_rows(game, rows):
    {Coin: check_coin, TagHarvest: check_tag_harvest}.get(type(game), check_ssd)(game, rows)


def same(actual, expected):
    tf.nest.map_structure(assert_array_equal, actual, expected)


def whole(numbers):
    return tf.constant(numbers.astype(np.int32))


def flat(grids):
    return grids.reshape(len(grids), -1)


def check_coin(game, rows):
    def floor(prefix):
        cells = [rows[prefix + name] @ [1, game.size] for name in ("position", "coin")]
        return Floor(*map(whole, [*cells, rows[prefix + "owner"]]))

    before, after = floor(""), floor("next_")
    # The noise that draws the recorded coin and owner.
    jump = (after.coin - before.coin - 1).numpy() % game.cells
    noise = np.stack([jump + 0.5, rows["next_owner"] + 0.5], 1) / [
        game.cells - 1,
        game.spec.n_agents,
    ]
    state, outcome = compiled(game.step)(before, whole(rows["action"]), None, noise.astype("f"))
    same(state, after)
    assert_array_equal(outcome.reward, rows["reward"])
    for name, count in outcome.counts.items():
        assert_array_equal(np.sum(count, axis=1), rows[name])
    for prefix in ("", "next_", "start/"):
        assert_array_equal(game.observe(floor(prefix)).observation, rows[prefix + "obs"])
    assert_array_equal(rows["step"] + 1 == game.spec.max_steps, rows["done"])


def check_tag_harvest(game, rows):
    def field(position, frozen, apples):
        return Meadow(whole(position @ [25, 1]), whole(frozen), tf.constant(flat(apples) > 0))

    before = field(rows["position"], rows["frozen"], rows["apples"])
    rank = whole(rows["order"].argsort(axis=1))
    state, outcome = compiled(game.act)(before, whole(rows["action"]), rank)
    same(state, field(rows["next_position"], rows["next_frozen"], rows["apples_before_growth"]))
    assert_allclose(outcome.reward, rows["reward"], rtol=1e-6)
    assert_array_equal(outcome.neighbours, rows["neighbours"])
    assert_array_equal(np.sum(outcome.counts["tags"], axis=1), rows["tags"])
    assert_array_equal(outcome.terminated | (rows["step"] + 1 == game.spec.max_steps), rows["done"])

    new = flat(rows["next_apples"] != rows["apples_before_growth"])
    chances = game.growth_chances(state.apples, tf.constant(new))
    assert_array_equal(chances, flat(rows["growth_probability"]))
    # A draw just below the recorded chance grows an apple only if the earlier ones are counted.
    noise = flat(rows["growth_probability"]) * np.where(new, 0.99, 1).astype("f")
    state = compiled(game.spawn)(state, noise)
    assert_array_equal(state.apples, flat(rows["next_apples"]))
    seen = compiled(lambda state: game.observe(state).observation)(state)
    assert_array_equal(seen, rows["next_obs"].reshape(seen.shape))

    position = rows["start/position"] @ [25, 1]
    noise = np.zeros((len(position), game.spec.reset_noise), "f")
    np.put_along_axis(noise, position, np.linspace(0.9, 0.1, game.spec.n_agents), axis=1)
    start = game.reset(tf.constant(noise))
    same(start, field(rows["start/position"], 0 * position, rows["start/apples"]))
    seen = game.observe(start).observation
    assert_array_equal(seen, rows["start/obs"].reshape(seen.shape))


def check_ssd(game, all_rows):
    kept = ~all_rows["case/shared_cell"].astype(bool)
    rows = {name: x[kept] for name, x in all_rows.items() if "/" not in name and x.ndim}

    def grid(cells, position, facing, started):
        plain = state_of(game, cells, position.astype(int), facing.astype(int))
        return SSDGrid(*plain, tf.zeros(facing.shape, tf.bool), tf.fill([len(cells)], started))

    def drawn(state):
        stream = game.geometry.symbols == "S"
        return np.where(stream, ord("S"), cells_of(game, state))

    before = grid(rows["cells"], rows["position"], rows["orientation"], True)
    orders = [whole(rows[name].argsort(axis=1)) for name in ("move_order", "beam_order")]
    state, outcome = compiled(game.act)(before, whole(rows["action"]), *orders)
    after = grid(rows["cells_before_spawn"], rows["next_position"], rows["next_orientation"], True)
    same(state[:4], after[:4])
    assert_array_equal(drawn(state), rows["cells_before_spawn"])
    assert_array_equal(outcome.reward, rows["reward"])
    assert_array_equal(outcome.counts["hits"], rows["hits"])
    assert_array_equal(outcome.neighbours, rows["neighbours"])
    assert_array_equal(game.geometry.marked(game.fining_rays(state)), flat(rows["fine_beam"]))

    spawned = flat(rows["next_cells"] != rows["cells_before_spawn"])
    if isinstance(game, SSDCleanup):
        assert_array_equal(outcome.counts["waste_cleared"], rows["cleaned"])
        assert_array_equal(state.beam, flat(rows["clean_beam"]))
        apple, waste = game.spawn_probabilities(state)
        chances = apple[:, None] * game.vacant_orchard(state).numpy()
        clean = (flat(rows["cells_before_spawn"]) == ord("R")).sum(axis=1)
        assert_allclose(waste, 1 - (1 - rows["waste_probability"]) ** clean, rtol=1e-6)
        asks = np.column_stack([spawned[:, game.growing], (spawned & game.river).any(axis=1)])
    else:
        chances, asks = game.growth_chances(state), spawned[:, game.orchard]
    assert_allclose(chances, flat(rows["apple_probability"]), rtol=1e-6)
    state = compiled(game.spawn)(state, np.where(asks, 0, 1).astype("f"))
    assert_array_equal(drawn(state), rows["next_cells"])
    observe = compiled(lambda state: game.observe(state).observation)
    assert_array_equal(observe(state), (rows["next_obs"] / 255).astype("f"))

    cells, position, facing = (all_rows[f"start/{x}"] for x in ("cells", "position", "orientation"))
    fresh = game.reset(tf.fill([len(cells), game.spec.reset_noise], 1e-6))
    assert_array_equal(drawn(fresh), cells)
    start = fresh._replace(
        **dict(zip(fresh._fields, grid(cells, position, facing, False)[:2], strict=False))
    )
    assert np.isin(start.position, game.spawn_points).all()
    assert_array_equal(game.observe(start).observation, (all_rows["start/obs"] / 255).astype("f"))


class Surveyed(Wrapper):
    """Also counts what lies on the map, and spares the rollout the observations."""

    def observe(self, state):
        return super().observe(state)._replace(observation=0.0 * tf.cast(state.position, "float32"))

    def step(self, state, action, incentives, noise):
        state, outcome = self.game.step(state, action, incentives, noise)
        lying = {
            f"{name}_left": tf.reduce_sum(tf.cast(cells, tf.int32), axis=1, keepdims=True)
            for name, cells in state._asdict().items()
            if name in ("apples", "waste")
        }
        return state, outcome._replace(counts=outcome.counts | lying)


def random_play(game, groups=20, episodes=5):
    """Each statistic for each of so many groups of random episodes."""

    def play():
        stream = Stream(tf.range(groups), tf.zeros([groups], tf.int32), FRESH)
        actor = Counter(Counter.Settings(), game.spec)
        played = rollout(Surveyed(game), actor, (), tf.zeros([groups]), stream, episodes)
        each = measure(game, played)
        means = {name: tf.reduce_mean(x, axis=-1) for name, x in each.items()}
        return each, means, game.summarize_means(means), played.counts.get("apples_left", ())

    each, means, summary, apples = compiled(play)()
    figures = {name: np.reshape(x, [groups, -1]).sum(axis=1) for name, x in means.items()} | summary
    figures["steps"] = steps = figures["episode_length"]
    if tf.is_tensor(apples):
        returns = each["return"].numpy()
        gaps = np.abs(returns[:, :, None] - returns[:, None]).sum(axis=(1, 2))
        gini = gaps / (2 * game.spec.n_agents * returns.sum(axis=1))
        figures["episode_equality"] = 1 - gini.mean(axis=1)
        figures["final_apples"] = np.mean(apples[:, 0, :, -1], axis=1)  # none after an early end
        figures["mean_waste"] = figures.get("waste_left", 0) / steps
    return figures


def check_random_play(game, rows):
    figures = random_play(game, episodes=30 if isinstance(game, Coin) else 3)
    names = {name.removeprefix("random_play/") for name in rows if name.startswith("random_play/")}
    for name in names - {"episodes"}:
        mean, error = rows[f"random_play/{name}"]
        own_error = np.std(figures[name], ddof=1) / np.sqrt(len(figures[name]))
        assert abs(np.mean(figures[name]) - mean) <= 4 * np.hypot(error, own_error), name
