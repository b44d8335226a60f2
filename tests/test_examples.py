import runpy
import sys

import numpy as np
import pytest
import tensorflow as tf

import lio
from lio.alg.checks.gradients import check_gradients
from tests.helpers import ROOT, assert_close, built, fresh_weights, play, run_python

EXAMPLES = ROOT / "examples"
SHORT = ["run.seeds=2", "run.iterations=2", "run.eval_every=1", "run.final_eval_episodes=20"]


@pytest.fixture
def run_example(tmp_path, monkeypatch):
    def run(name, *settings):
        path = EXAMPLES / f"{name}.py"
        assert len(path.read_text().splitlines()) < 40
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(sys, "argv", [name, *SHORT, *settings])
        names = runpy.run_path(str(path), run_name="__main__")
        assert (names["edited"].path / "comparison.png").exists()
        return names["edited"], names["plain"]

    return run


def last_checkpoint(run):
    with np.load(run.path / "checkpoints" / "000000002.npz") as file:
        return dict(file)


@pytest.mark.slow
def test_incentive_loss(run_example):
    edited, plain = run_example(
        "incentive_loss", "run.compile=false", "alg.clip=0", "alg.lr_cost=0"
    )
    given = [run.metrics.query("iteration == 1")["incentive_cost_0"] for run in (edited, plain)]
    assert given[0].iloc[0] == given[1].iloc[0]
    # With nothing left of the advantages there is no meta-gradient, and Adam has seen only zeros.
    assert not last_checkpoint(edited)["method/cost/optimizer/square/0"].any()
    assert last_checkpoint(plain)["method/cost/optimizer/square/0"].any()


@pytest.mark.slow
def test_budget(run_example):
    edited, plain = run_example("budget", "run.compile=false")
    assert edited.metrics["given_0"].max() <= 1.5 < plain.metrics["given_0"].max()


def test_a_budget_is_the_same_in_the_rollout_and_on_the_tape():
    game, method = built("er_3_2")
    method = runpy.run_path(str(EXAMPLES / "budget.py"))["BudgetLIO"](method.settings, game.spec)
    weights = fresh_weights(method)
    played = play(game, method, weights, episodes=10)
    assert_close(method.give(weights, played.steps, tf.zeros([1, 3, 10])), played.incentives, 1e-5)
    np.testing.assert_allclose(np.sum(played.incentives, axis=(2, 4)).max(), 1.5, rtol=1e-5)


@pytest.mark.slow
def test_keras_network(run_example):
    edited, _ = run_example("keras_network")
    assert last_checkpoint(edited)["method/policy/0"].shape == (2, 2, 7, 32)
    assert not edited.metrics["diverged_at"].any()


def test_new_metric(run_example):
    edited, plain = run_example("new_metric", "run.compile=false")
    assert (edited.metrics.query("iteration > 0")["policy_step_1"] > 0).all()
    np.testing.assert_array_equal(edited.metrics["return_0"], plain.metrics["return_0"])


@pytest.mark.slow
def test_a_game_of_ones_own(tmp_path):
    config = EXAMPLES / "public_goods.yaml"
    run = lio.train(config, [*SHORT, "run.compile=false"], out=tmp_path)
    coins = run.metrics.filter(like="coins_").sum(axis=1)
    np.testing.assert_allclose(run.metrics["collective_return"], 1.5 * coins, rtol=1e-5)
    assert "public_goods.py" in run.record["source"]
    elsewhere = run_python(
        "-c", f"import lio; lio.train(out={str(tmp_path)!r}, resume=True)", cwd=tmp_path
    )
    assert elsewhere.returncode == 0, elsewhere.stderr  # the run remembers where its game is
    game = sys.modules["public_goods"].PublicGoods
    lio.env.check(game(game.Settings()), steps=2)


@pytest.mark.slow
def test_in_the_pettingzoo_example_the_ship_pays_for_the_lamp(tmp_path, monkeypatch):
    monkeypatch.chdir(EXAMPLES)
    settings = ["env.factory=lighthouse:Lighthouse", "env.max_steps=5"]

    def is_lit(rows):
        return (rows["collective_return"] > 10).all()  # in the dark, only clear nights earn: 4.5

    assert is_lit(lio.train("outside", settings, out=tmp_path, callback=is_lit).metrics.tail(2))


@pytest.mark.slow
def test_lookahead(run_example):
    edited, plain = run_example("lookahead", "run.compile=false", "alg.lookahead_steps=2")
    np.testing.assert_array_equal(2 * edited.metrics["episodes"], 3 * plain.metrics["episodes"])
    game, method = built("er_3_2", env__max_steps=2, alg__lr_actor=0.05)
    kind = runpy.run_path(str(EXAMPLES / "lookahead.py"))["FarSightedLIO"]
    check_gradients(kind(kind.Settings(**dict(method.settings)), game.spec), game)


@pytest.mark.slow
def test_new_learner(run_example):
    edited, plain = run_example("new_learner", "run.compile=false", "run.keep_every=1")
    with np.load(plain.path / "checkpoints" / "000000000.npz") as file:
        start = file["method/policy/0"]
    with np.load(plain.path / "checkpoints" / "000000001.npz") as file:
        first_step = file["method/policy/0"] - start
    gap = last_checkpoint(edited)["method/policy/0"] - last_checkpoint(plain)["method/policy/0"]
    assert_close(gap, 0.5 * first_step, 1e-2)


@pytest.mark.slow
def test_mining(tmp_path, monkeypatch):
    path = EXAMPLES / "mining.py"
    assert len(path.read_text().splitlines()) < 40
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["mining", *SHORT, "run.compile=false", "env.max_steps=4"])
    names = runpy.run_path(str(path), run_name="__main__")
    assert names["run"].metrics["blasted_0"].max() > 0

    game = names["Mining"](names["Mining"].Settings())
    lio.env.check(game, steps=2)
    state, rewards, colours = game.example_state(), [], []
    for action in ["blast", "up", "up"]:  # agent 0 starts at the bottom right, facing a rock
        actions = tf.constant([[game.spec.action_names.index(name) for name in (action, "stay")]])
        colours.append(tuple(game.board(state).cells[1, 5]))
        state, outcome = game.step(state, actions, None, tf.fill([1, 4], 0.5))
        state = state._replace(beam=state.beam & False)
        rewards.append(outcome.reward[0, 0])
    assert rewards == [0, 0, 1]
    assert colours == [(110, 90, 70), (255, 200, 0), (255, 200, 0)]


@pytest.mark.slow
def test_the_notebook_runs_and_shows_its_figures(tmp_path, monkeypatch):
    import nbclient
    import nbformat

    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    notebook = nbformat.read(ROOT / "examples" / "tour.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=str(tmp_path), timeout=600)
    shown = [
        output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])
    ]
    assert sum("image/png" in data for data in shown) == 3
    paid, unpaid = (lio.Run(next(tmp_path.glob(f"*/{name}"))) for name in ("paid", "unpaid"))
    assert lio.compare([unpaid, paid])["beats"][1] == 1
