import runpy
import sys

import numpy as np
import pytest
import tensorflow as tf

import lio
from tests.helpers import ROOT
from tests.trained.conftest import TINY


@pytest.fixture
def printed_by(tmp_path, monkeypatch, capsys):
    def run(name, *arguments):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        runpy.run_path(str(ROOT / "examples" / f"{name}.py"), run_name="__main__")
        return capsys.readouterr().out

    return run


def test_use_agents(trained, printed_by):
    assert "for the lever, 0 pays" in printed_by(
        "use_agents", trained("er_2_1", alg__learner="actor_critic").path
    )


def test_population(trained, printed_by):
    run = trained("er_2_1", alg__learner="actor_critic")
    printed = float(printed_by("population", run.path).rpartition("among strangers:")[2])
    members = [lio.load(run, seed) for seed in (0, 1)]
    start = members[0].game.observe(members[0].game.example_state()).observation[0]

    def chances(member, seat):
        return tf.nn.softmax(members[member].policy_model(seat)(start[seat][None]))[0].numpy()

    together = np.array([[-2, -1, 9], [-1, 0, -1], [9, -1, -2]])  # by lever, start and door
    pairs = [np.outer(chances(member, 0), chances(1 - member, 1)) for member in (0, 1)]
    mean, square = (np.sum(np.mean(pairs, axis=0) * together**power) for power in (1, 2))
    assert printed == pytest.approx(mean, abs=3 * np.sqrt((square - mean**2) / 250))


@pytest.mark.slow
def test_newcomer(printed_by):
    settings = [f"{key}={value}" for key, value in TINY.items()]
    assert "giver frozen at 1: " in printed_by("newcomer", *settings, "run.keep_every=1")
