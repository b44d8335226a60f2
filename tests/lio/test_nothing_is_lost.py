"""What could be dropped or overwritten in silence, and bad input that could hang or crash."""

import shutil

import numpy as np
import pandas as pd
import pytest
import tensorflow as tf
from matplotlib.figure import Figure

import lio
from lio.alg.baselines.independent import Independent
from lio.assembly import build
from lio.cli import main
from lio.config import presets
from lio.config.resolve import resolve
from lio.files import yaml_text
from tests.helpers import ROOT, built
from tests.lio.conftest import SMALL, rows

LEGACY = ROOT / "tests" / "data" / "legacy"
TINY = {"run.seeds": 2, "run.iterations": 1, "run.compile": False, "run.final_eval_episodes": 10}


@pytest.fixture
def run(small_run, tmp_path):
    return shutil.copytree(small_run.path, tmp_path / "run")


def edit(run, change):
    table = pd.read_csv(run / "metrics.csv", dtype=str)
    change(table)
    table.to_csv(run / "metrics.csv", index=False)


def in_last_row(column, cell):
    def change(table):
        table.loc[len(table) - 1, column] = cell

    return change


@pytest.mark.parametrize("cell", ["", "inf"])
@pytest.mark.parametrize(("column", "metric"), [("collective_return",) * 2, ("return_1", "return")])
def test_a_gap_names_its_file_seed_and_column(run, cell, column, metric, capsys):
    edit(run, in_last_row(column, cell))
    assert main(["compare", str(run), "--metric", metric]) == 0
    printed = capsys.readouterr()
    assert f"metrics.csv: '{column}' is empty or infinite for seed 4" in printed.err
    assert "inf" not in printed.out


def test_a_blank_count_of_episodes_is_one_line(run, capsys):
    edit(run, in_last_row("episodes", ""))
    assert main(["compare", str(run), str(run)]) == 2
    assert "line 31: 'episodes' is empty" in capsys.readouterr().err


def test_a_spreadsheets_additions_read_as_the_clean_file_and_survive_resuming(run, small_run):
    def change(table):
        table.insert(3, "Notes", ["looks odd, check"] + [""] * (len(table) - 1))
        table.columns = table.columns.str.title()

    edit(run, change)
    (run / "metrics.csv").write_text("sep=,\n" + (run / "metrics.csv").read_text())
    pd.testing.assert_frame_equal(lio.Run(run).metrics, small_run.metrics)
    with pytest.warns(match="columns of text"):
        lio.train(SMALL, ["run.iterations=451"], out=run, resume=True)
    assert "looks odd" in (run / "metrics_with_notes_450.csv").read_text()

    # Extending a run keeps the final evaluation that it had.
    final = small_run.metrics.query("iteration == 450").reset_index(drop=True)
    pd.testing.assert_frame_equal(pd.read_csv(run / "final_450.csv"), final)
    assert rows(run)[:21] == rows(small_run.path)[:21]


@pytest.mark.parametrize("column", ["A2_given", "A1_received", "A1_n_lever", "reward_total"])
def test_a_renamed_column_of_a_2020_log_is_named(tmp_path, column, capsys):
    log = shutil.copytree(LEGACY / "er_n2_lio", tmp_path / "old") / "log.csv"
    log.write_text(log.read_text().replace(column, column + "_mine"))
    assert main(["compare", str(log.parent)]) == 2
    message = capsys.readouterr().err
    assert "log.csv (seed 1234" in message and f"{column}'" in message


def test_out_cannot_overwrite_a_2020_log(run, tmp_path, capsys):
    log = shutil.copytree(LEGACY / "er_n2_lio", tmp_path / "old") / "log.csv"
    assert main(["evaluate", str(run), "--out", str(log)]) == 2
    assert "would overwrite" in capsys.readouterr().err


def test_a_figure_that_fails_leaves_the_one_before(run, monkeypatch):
    def half_written(self, file, **options):
        file.write(b"half")
        raise OSError("disk full")

    before = (run / "curves.png").read_bytes()
    monkeypatch.setattr(Figure, "savefig", half_written)
    assert main(["plot", str(run)]) == 1
    assert (run / "curves.png").read_bytes() == before


def test_a_finished_run_that_lacks_its_last_checkpoint_says_so(run):
    (run / "checkpoints" / "000000450.npz").unlink()
    with pytest.warns(match="lacks its checkpoint at iteration 450; using 400"):
        lio.load(run)


class SpoiltCritic(Independent):
    def update(self, state, first, play, hyper):
        spoilt = [
            w * tf.reshape([1, np.nan], [2] + [1] * (w.shape.rank - 1)) for w in state.critic.value
        ]
        return state._replace(critic=state.critic._replace(value=spoilt)), {}


def test_a_non_finite_value_outside_the_playing_weights_marks_its_seed(tmp_path):
    run = lio.train("ipd/ac", TINY | {"run.shard_size": 2}, method=SpoiltCritic, out=tmp_path)
    assert run.metrics["diverged_at"].tolist() == [0, 0, 0, 1]
    with pytest.raises(lio.InputError, match=r"seed 1 .* went non-finite"):
        lio.load(run, 1)


def test_earned_funds_that_can_never_pay_are_pointed_out(tmp_path, capsys):
    with pytest.warns(match="nobody can ever pay"):
        built("ipd", alg__funds="earned")
    lio.train("er_2_1", TINY | {"alg.funds": "earned"}, out=tmp_path)
    assert "nobody ever paid" in capsys.readouterr().out


BOMB = "a0: &a0 [x, x, x]\n" + "".join(
    f"a{k + 1}: &a{k + 1} [{f'*a{k}, ' * 9}]\n" for k in range(9)
)
MERGES = "a0: &a0 {x: 1}\n" + "".join(
    f"a{k + 1}: &a{k + 1} {{<<: [{f'*a{k}, ' * 9}]}}\n" for k in range(9)
)
CHAIN = "a0: &a0 []\n" + "".join(f"a{k + 1}: &a{k + 1} [*a{k}]\n" for k in range(50))


@pytest.mark.parametrize(
    "text", [BOMB, MERGES, CHAIN, "[" * 100_000, "[" + "1," * 200_000], ids=len
)
def test_yaml_beyond_the_limits_is_refused(text):
    with pytest.raises(lio.InputError, match="100,000 values and 40 levels"):
        yaml_text.parse(text, "mine.yaml")


def test_the_largest_payoff_table_is_within_them():
    table = np.full([2] * 12 + [12], -1.25).tolist()
    assert yaml_text.parse(str(table), "mine.yaml") == table
    assert yaml_text.parse("a: &one [1]\nb: *one", "mine.yaml") == {"a": [1], "b": [1]}


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--vary", "run.seeds={integers: [1, 1e30]}", "--samples", "2"], "the range of run.seeds"),
        (["--vary", f"run.seeds={{integers: [1, {10**30}]}}", "--samples", "2"], "less than or"),
        (["--vary", "alg.gamma=[0.5]", "--metric", "cooperat_0"], "did you mean cooperate_0?"),
        (["--vary", "alg.gamma=[0.5]", "alg.factory=typo:Mine"], "(typo.py, line 2)"),
    ],
)
def test_a_mistaken_sweep_is_one_line_before_any_training(
    tmp_path, monkeypatch, flags, message, capsys
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "typo.py").write_text("import lio\nclass Mine(lio.alg.LIO)\n")
    assert main(["sweep", "--config", "ipd/pg", "--out", "sweep", *flags]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert not (tmp_path / "sweep").exists()


def test_settings_from_python_may_be_tuples_and_numpy_values(tmp_path):
    table = np.array([[[3, 3], [0, 4]], [[4, 0], [1, 1]]])
    clean = resolve("ipd", {"env.payoffs": table.tolist(), "run.seeds": 3, "alg.givers": [1]})
    for payoffs in (table, tuple(map(tuple, table))):
        given = {"env.payoffs": payoffs, "run.seeds": np.int64(3), "alg.givers": np.array([1])}
        assert resolve("ipd", given) == clean

    kwargs = {"size": (3, np.int32(4)), "prices": {1: np.float32(0.5)}, "walls": np.eye(1)}
    config = resolve("outside", {"env.factory": "json:dumps", "env.kwargs": kwargs})
    (tmp_path / "config.yaml").write_text(yaml_text.dump(config.as_dict()))
    expected = {"size": (3, 4), "prices": {1: 0.5}, "walls": [[1.0]]}
    assert resolve(tmp_path / "config.yaml").env.kwargs == config.env.kwargs == expected


def test_every_game_and_every_method_builds():
    games = [f"{game}/lio_auto" for game in presets.game_names() if game != "outside"]
    for preset in games + [f"ipd/{method}" for method in presets.methods("ipd")]:
        game, method = build(resolve(preset))
        assert method.spec is game.spec
