import numpy as np
import pytest
import tensorflow as tf

from lio.alg.core.actor import Actor, Choice
from lio.alg.core.evaluation import evaluate
from lio.alg.core.measures import measure
from lio.alg.core.noise import EVALUATION, Stream
from lio.env.rooms.escape import DOOR, LEVER, START
from tests.helpers import assert_close, built, compiled, fresh_weights, play


class Script(Actor):
    """Plays `actions[step][agent]`, over and over. Each giver pays `wage[the other's action]`."""

    def __init__(self, actions, wage):
        self.actions, self.wage, self.step = actions, np.float32(wage), 0

    def act(self, weights, view, past, noise, epsilon):
        action = self.actions[self.step % len(self.actions)]
        self.step += 1
        return Choice(tf.broadcast_to(tf.constant(action)[:, None], noise.shape[:3]), noise)

    def give(self, weights, steps, spent):
        wages = tf.gather(self.wage, steps.seen_action) * steps.acted
        return tf.einsum("gj,rjes->rgjes", tf.constant([[0, 1.0], [2.0, 0]]), wages)


def test_a_scripted_escape_is_measured_as_worked_by_hand():
    game, _ = built("er_2_1")
    script = Script([[DOOR, START], [DOOR, LEVER], [LEVER, DOOR]], wage=[1.5, 0.25, 0])
    played = play(game, script, ())
    np.testing.assert_array_equal(played.acted[0, :, 0], [[1, 1, 0, 0, 0]] * 2)
    np.testing.assert_array_equal(played.terminated[0, :, 0], [[0, 1, 0, 0, 0]] * 2)
    np.testing.assert_array_equal(played.observations[0, 0, 0, :, 6], [0, 0.25] + [1.75] * 4)
    figures = {name: np.ravel(x).tolist() for name, x in measure(game, played).items()}
    assert figures == {
        "collective_return": [8],
        "incentives_given": [1.75],
        "episode_length": [2],
        "return": [9, -1],
        "net_return": [9, 0.75],
        "charged": [0, 0],
        "given": [1.75, 0],
        "received": [0, 1.75],
        "lever": [0, 1],
        "door": [2, 0],
        "received_lever": [0, 1.5],
        "received_start": [0, 0.25],
        "received_door": [0, 0],
    }


@pytest.mark.parametrize("preset", ["er_3_2", "er_asymmetric", "ipd"])
def test_the_tape_recomputes_the_incentives_that_were_paid(preset):
    game, method = built(preset, **{"alg.givers": [0]} if preset == "ipd" else {})
    weights = fresh_weights(method, [0, 1])
    played = play(game, method, weights, [0, 1], episodes=8)
    again = method.give(weights, played.steps, tf.zeros_like(played.reward[..., 0]))
    assert_close(again, played.incentives, 1e-6)
    if game.spec.observes_incentives and preset == "er_3_2":  # and the game was shown the same
        shown = np.sum(played.observations[:, :, :, -1, -2:], axis=-1)
        assert_close(shown, np.sum(played.incentives, axis=(2, 4)), 1e-5)
    paid = np.any(played.incentives, axis=(0, 3, 4))
    np.testing.assert_array_equal(paid, method.cost.pairs)


def test_an_agent_never_takes_an_action_that_is_only_padding():
    game, method = built("ipd", env__payoffs=[[[0, 0]] * 3] * 2)
    action = play(game, method, fresh_weights(method), episodes=50, epsilon=1.0).action[0]
    assert [set(np.ravel(own)) for own in action] == [{0, 1}, {0, 1, 2}]


def test_evaluation_is_the_mean_of_just_the_episodes_asked_for():
    game, method = built("er_2_1")
    weights, stream = fresh_weights(method), Stream(tf.constant([0]), tf.constant([0]), EVALUATION)
    means = compiled(lambda: evaluate(game, method, weights, stream, tf.constant(7), batch=3))()
    each = measure(game, play(game, method, weights, purpose=EVALUATION, episodes=7, epsilon=0.0))
    for name, mean in means.items():
        assert_close(mean, np.mean(each[name], axis=-1), 1e-5, name)


def test_probes_report_what_each_giver_pays_the_script():
    game, _ = built("cleanup_7x7", env__max_steps=6)
    stream = Stream(tf.constant([0]), tf.constant([0]), EVALUATION)
    figures = evaluate(game, Script([[4, 4]], wage=[0, 1]), (), stream, tf.constant(2), batch=2)
    # Seat 1 starts in column 4 and is paid 1 a shot; seat 0 starts in column 2 and is paid 2.
    assert figures["probe_cleaner"].numpy().tolist() == [[4, 2 * 6]]
    assert figures["probe_misser"].numpy().tolist() == [[5, 2 * 5]]
    assert figures["probe_river"].numpy().tolist() == [[0, 0]]
    assert figures["incentives_given"] == 0
