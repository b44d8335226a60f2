import runpy
import sys

import pytest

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
    assert "for the lever, 0 pays" in printed_by("use_agents", trained("er_2_1/lio_ac").path)


def test_population(trained, printed_by):
    printed = printed_by("population", trained("er_2_1/lio_ac").path, trained("er_2_1/ia").path)
    assert -2 <= float(printed.rpartition("among strangers:")[2]) <= 9


@pytest.mark.slow
def test_newcomer(printed_by):
    settings = [f"{key}={value}" for key, value in TINY.items()]
    assert "giver frozen at 1: " in printed_by("newcomer", *settings, "run.keep_every=1")
