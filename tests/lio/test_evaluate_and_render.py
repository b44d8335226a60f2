"""`lio evaluate` and `lio render`."""

import numpy as np
import pandas as pd
import pytest
import tensorflow as tf
from PIL import Image

import lio
from lio.cli import main
from lio.env.rooms.escape import EscapeRoom
from lio.inspection.evaluate import evaluation_table
from lio.inspection.filming import film
from lio.trained.saved import Saved


@pytest.fixture(scope="module")
def cleanup_run(tmp_path_factory):
    settings = {
        "run.seeds": 1,
        "run.iterations": 2,
        "run.final_eval_episodes": 4,
        "env.max_steps": 6,
    }
    return lio.train("cleanup_7x7", settings, out=tmp_path_factory.mktemp("cleanup"))


def test_evaluate_agrees_with_the_last_evaluation_on_other_episodes(small_run, tmp_path):
    assert main(["evaluate", str(small_run.path), "--out", str(tmp_path / "fresh.csv")]) == 0
    fresh, last = pd.read_csv(tmp_path / "fresh.csv"), small_run.metrics.tail(5)
    assert fresh["seed"].tolist() == list(range(5))
    gaps = np.abs(fresh["collective_return"].to_numpy() - last["collective_return"].to_numpy())
    assert 0 < gaps.max() < 0.3  # 1,000 episodes each, whose returns spread by about 1.5


def test_a_film_is_an_episode_of_the_evaluation(small_run):
    saved = Saved(small_run, iteration=200)
    table, episode = evaluation_table(saved, episodes=1), film(saved, 3)
    assert episode.rewards.sum(axis=0).tolist() == table.loc[3, ["return_0", "return_1"]].tolist()
    assert episode.incentives[:, 0, 1].sum() == pytest.approx(table["given_0"][3], rel=1e-5)


@pytest.mark.slow
def test_cleanup_logs_probes_and_evaluates_roles(cleanup_run, capsys):
    wanted = {"probe_river_0", "probe_cleaner_1", "probe_misser_1", "sustainability", "apples_0"}
    assert wanted | {"received_riverside_0", "waste_cleared_1"} <= set(cleanup_run.metrics)
    assert main(["evaluate", str(cleanup_run.path)]) == 0
    assert wanted | {"cleaners"} <= set(pd.read_csv(cleanup_run.path / "evaluation.csv"))
    assert "what agent 1 pays a scripted partner" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("run", "steps"), [("small_run", 5), pytest.param("cleanup_run", 6, marks=pytest.mark.slow)]
)
def test_render_has_a_frame_per_step(request, tmp_path, run, steps):
    folder = request.getfixturevalue(run).path
    assert main(["render", str(folder), "--out", str(tmp_path / "episode.gif")]) == 0
    with Image.open(tmp_path / "episode.gif") as gif:
        assert gif.n_frames == steps


class EagerRoom(EscapeRoom):
    def step(self, state, action, incentives, noise):
        return super().step(state, tf.constant(action.numpy()), incentives, noise)


def test_a_game_that_runs_only_eagerly_is_filmed(tmp_path):
    settings = ["run.compile=false", "run.seeds=1", "run.iterations=1", "run.final_eval_episodes=2"]
    run = lio.train("er_2_1/pg", [*settings, f"env.factory={__name__}:EagerRoom"], out=tmp_path)
    episode = film(Saved(run), 0)
    assert set(episode.rewards.flat) <= {-1, 0, 10} and len(episode.boards) == len(episode.rewards)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["render", "--seed", "9"], "its seeds are 0 to 4"),
        (["render", "--out", "film.mp4"], "must name a .gif file"),
        (["evaluate", "--iteration", "7"], "only [0, 200, 400, 450]"),
    ],
)
def test_mistakes_are_named(small_run, capsys, arguments, message):
    assert main([*arguments, str(small_run.path)]) == 2
    assert message in capsys.readouterr().err
