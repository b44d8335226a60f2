"""The product's own update and games, compiled, against recordings of the authors' programs."""

import itertools
import json

import numpy as np
import pytest
import tensorflow as tf

from lio.alg import LIO, LIOSettings
from lio.alg.core.optimizers import Adam
from lio.env import GameSpec
from lio.env.grid.cleanup import Cleanup
from lio.env.grid.settings import CleanupSettings
from lio.env.rooms.escape import EscapeRoom, Room
from lio.env.rooms.settings import EscapeRoomSettings
from tests.env import field_recordings
from tests.env.boards import cells_of, state_of
from tests.helpers import assert_close, compiled, episode, hyper_for

pytestmark = pytest.mark.usefixtures("on_device")


def load(path):
    with np.load(path) as file:
        arrays = dict(file)
    return arrays, json.loads(arrays["settings"].item())


def group(arrays, name):
    """A recorded network's arrays in Keras's order, with a replica axis."""
    parts = itertools.product(["conv", "dense1", "dense2", "output"], ["kernel", "bias"])
    keys = [f"{name}/{layer}/{kind}" for layer, kind in parts]
    return [tf.constant(arrays[key][None]) for key in keys if key in arrays]


def recorded_method(arrays, given):
    def widths(name):
        return [arrays[f"{name}/{layer}/bias"].shape[-1] for layer in ("dense1", "dense2")]

    n = given["n_agents"]
    spec = GameSpec(
        observation_shapes=[arrays["first/obs"].shape[2:]] * n,
        n_actions=[given["n_actions"]] * n,
        n_seen_actions=given["n_seen_actions"],
        max_steps=len(arrays["first/obs"]),
    )
    settings = LIOSettings(
        **{key: given[key] for key in ("learner", "gamma", "entropy_coeff", "lr_actor")},
        max_incentive=given["max_incentive"],
        epsilon_start=given["epsilon"],
        recipient_model="opponent_model" if given["opponent_models"] else "true_weights",
        cost="chain_rule" if given["cost_in_chain_rule"] else "separate",
        policy_layers=widths("policy"),
        incentive_layers=widths("incentive"),
        conv_filters=arrays.get("policy/conv/bias", np.zeros(1)).shape[-1],
        lr_opponent=0,  # as in the recordings
        **({"lr_critic": 0} if given["learner"] == "actor_critic" else {}),
    )
    return LIO(settings, spec)


def recorded_episode(arrays, name, given):
    seen, following = arrays[f"{name}/obs"], arrays[f"{name}/next_obs"]
    np.testing.assert_array_equal(seen[1:], following[:-1])
    return episode(
        np.concatenate([seen, following[-1:]]),
        arrays[f"{name}/action"],
        arrays[f"{name}/reward"],
        given["n_actions"],
        arrays[f"{name}/seen_action"],
        padding=2,  # which must change nothing
    )


def test_one_iteration(gradients_file):
    arrays, given = load(gradients_file)
    method = recorded_method(arrays, given)
    state = method.init(tf.constant([0]))
    state = state._replace(policy=group(arrays, "policy"), incentive=group(arrays, "incentive"))
    if given["learner"] == "actor_critic":
        value, target = group(arrays, "value"), group(arrays, "target_value")
        state = state._replace(critic=state.critic._replace(value=value, target=target))
    if given["opponent_models"]:
        state = state._replace(models=state.models._replace(policy=group(arrays, "opponent_model")))

    @compiled
    def iteration(state, first, second):
        hyper = hyper_for(method.settings)
        weights = method.weights(state, hyper)
        first, second = (
            played.with_pay(method.transfers(weights, played.steps)) for played in (first, second)
        )
        after, _ = method.update(state, first, lambda _: second, hyper)
        models = method.recipients.fit_policies(state.models, first, hyper)
        return after, models, {"first": first.incentives, "second": second.incentives}

    episodes = [recorded_episode(arrays, name, given) for name in ("first", "second")]
    after, models, incentives = iteration(state, *episodes)

    checked = set()

    def check(name, actual, less=None):
        expected = group(arrays, name)
        assert len(actual) == len(expected) > 0
        for index, (got, wanted) in enumerate(zip(actual, expected, strict=True)):
            offset = 0 if less is None else less[index]
            assert_close(got - offset, wanted - offset, name=f"{name}/{index}")
        checked.add(name)

    def gradient(moments):
        """After Adam's first step, its mean is (1 − β₁) times the gradient that it was given."""
        return [mean / (1 - Adam.beta1) for mean in moments.mean]

    for name, paid in incentives.items():
        assert_close(np.moveaxis(paid[0, :, :, 0, :-2], -1, 0), arrays[f"{name}/incentive"])
    check("prime_policy", after.policy, less=state.policy)
    check("meta_gradient", gradient(after.cost.optimizer))
    if not given["cost_in_chain_rule"]:
        check("cost_gradient", gradient(after.cost.own))
    if given["learner"] == "actor_critic":
        check("value_gradient", gradient(after.critic.moments))
    if given["opponent_models"]:
        check("opponent_model_gradient", gradient(models.moments))
    assert checked >= {key.split("/")[0] for key in arrays if "_gradient/" in key}


def test_transitions(transitions_file):
    arrays, given = load(transitions_file)
    {"escape_room": check_escape_room, "cleanup": check_cleanup}[given.pop("game")](arrays, given)


def check_escape_room(arrays, given):
    game = EscapeRoom(EscapeRoomSettings(**given))
    rows, n = arrays["action"].shape
    totals = np.zeros((rows, n, n))  # the observations hold them only to float32's precision
    for row in np.flatnonzero(arrays["step"]):
        totals[row] = totals[row - 1] + arrays["incentive"][row - 1]
    state = Room(tf.argmax(arrays["obs"][:, :, :3], -1, tf.int32), tf.constant(totals))

    @compiled
    def step(state, action, incentives):
        following, outcome = game.step(state, action, incentives, tf.zeros([rows, 0]))
        return game.observe(state).observation, game.observe(following).observation, outcome

    before, after, outcome = step(state, arrays["action"], arrays["incentive"])
    np.testing.assert_array_equal(before, arrays["obs"])
    np.testing.assert_array_equal(outcome.reward, arrays["reward"])
    np.testing.assert_array_equal(outcome.terminated, arrays["terminated"])
    np.testing.assert_array_equal(after, arrays["next_obs"])
    out_of_time = arrays["step"] == game.spec.max_steps - 1
    np.testing.assert_array_equal(out_of_time & ~outcome.terminated.numpy(), arrays["truncated"])


def check_cleanup(arrays, given):
    game = Cleanup(CleanupSettings(**given))
    rows, n = arrays["action"].shape
    state = state_of(game, arrays["cells"], arrays["position"], arrays["orientation"])
    expected = state_of(
        game,
        arrays["cells_before_spawn"],
        arrays["next_position"],
        arrays["next_orientation"],
        arrays["beam"],
    )

    act, orders = compiled(game.act), list(itertools.permutations(range(n)))
    matches = []
    for moving, firing in itertools.product(orders, orders):
        ranks = [tf.constant([order] * rows) for order in (moving, firing)]
        after, outcome = act(state, arrays["action"], *ranks)
        pairs = [
            *zip(after, expected, strict=True),
            (outcome.reward, arrays["reward"]),
            (outcome.counts["waste_cleared"], arrays["cleaned"]),
        ]
        matches.append(np.all([np.equal(a, b).all(axis=1) for a, b in pairs], axis=0))
    assert np.any(matches, axis=0).all()
    assert np.all(matches, axis=0)[~arrays["order_matters"]].all()
    np.testing.assert_array_equal(cells_of(game, expected), arrays["cells_before_spawn"])

    apple, waste = compiled(game.spawn_probabilities)(expected)
    np.testing.assert_allclose(apple, arrays["apple_probability"], rtol=1e-6)
    clean = (arrays["cells_before_spawn"] == ord("R")).sum(axis=(1, 2))
    np.testing.assert_allclose(waste, 1 - (1 - arrays["waste_probability"]) ** clean, rtol=1e-6)

    # The recorded spawns are random, so hand the game the noise that asks for just those.
    spawned = (arrays["next_cells"] != arrays["cells_before_spawn"]).reshape(rows, -1)
    asks = np.hstack([spawned[:, game.growing], (spawned & game.river).any(axis=1, keepdims=True)])
    final = compiled(game.spawn)(expected, tf.constant(np.where(asks, 0, 1), tf.float32))
    np.testing.assert_array_equal(cells_of(game, final), arrays["next_cells"])

    observe = compiled(lambda state: game.observe(state).observation * 256)
    np.testing.assert_array_equal(observe(final), arrays["next_obs"])
    starts = arrays["step"] == 0  # later rows also show the beams of the step before
    np.testing.assert_array_equal(observe(state).numpy()[starts], arrays["obs"][starts])


def test_every_row_of_the_fields_games(field_file):
    rows, given = load(field_file)
    field_recordings.check_rows(field_recordings.recorded_game(rows, given), rows)


def test_random_play_of_the_fields_games(field_file):
    rows, given = load(field_file)
    field_recordings.check_random_play(field_recordings.recorded_game(rows, given), rows)
