from dataclasses import replace

import pytest
import tensorflow as tf

import lio
from lio.env.rooms.escape import EscapeRoom
from lio.env.rooms.settings import EscapeRoomSettings
from tests.env.test_small_games import game_of


@pytest.mark.parametrize(
    "preset",
    [
        *("er_3_2", "er_asymmetric", "ipd", "two_step", "cleanup_7x7", "harvest"),
        *("ipd_150", "coin_4", "coin_pola", "harvest_12", "ssd_cleanup", "ssd_harvest"),
    ],
)
def test_built_in_games_conform(preset):
    lio.env.check(game_of(preset), steps=4)


def altered(change):
    class Faulty(EscapeRoom):
        def step(self, *arguments):
            state, outcome = super().step(*arguments)
            return state, outcome._replace(reward=change(outcome.reward))

    return Faulty(EscapeRoomSettings())


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (lambda r: r - tf.reduce_sum(r, axis=0), "mixes the episodes"),
        (lambda r: r + tf.random.uniform(r.shape), "not pure"),
        (lambda r: r / 0, "NaN or infinity"),
        (lambda r: r[:, :1], r"reward must be float32 \[batch, \*\[2\]\]"),
    ],
)
def test_faults_are_named(change, fault):
    with pytest.raises(AssertionError, match=fault):
        lio.env.check(altered(change))


def test_reading_incentives_must_be_declared():
    game = EscapeRoom(EscapeRoomSettings())
    game.spec = replace(game.spec, observes_incentives=False)
    with pytest.raises(AssertionError, match="observes_incentives"):
        lio.env.check(game)
