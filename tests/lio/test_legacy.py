"""The 2020 program's config.json and log.csv."""

import json
import shutil

import pytest

from lio import InputError
from lio.analysis.experiments import pooled
from lio.config.resolve import resolve
from lio.plot import curves
from tests.helpers import ROOT
from tests.plot.test_figures import write_run

LEGACY = ROOT / "tests" / "data" / "legacy"
pytestmark = pytest.mark.filterwarnings("ignore:.*counterpart")


def edited(tmp_path, name, section, **changes):
    folder = shutil.copytree(LEGACY / name, tmp_path / f"{name}_edited")
    config = json.loads((folder / "config.json").read_text())
    config[section] |= changes
    (folder / "config.json").write_text(json.dumps(config, indent="\t"))
    return folder


@pytest.mark.parametrize(
    ("name", "preset", "iterations", "eval_every", "differences"),
    [
        ("er_n2_lio", "er_2_1", 20_000, 100, {}),
        ("er_n2_pg_cont", "er_2_1/pg_c", 3000, 100, {}),
        ("ipd_lio", "ipd", 20_000, 1000, {}),
        ("small_n2_lio", "cleanup_7x7", 8000, 250, {"lr_cost": 1e-5}),
    ],
)
def test_released_configs_are_our_presets(name, preset, iterations, eval_every, differences):
    with pytest.warns(UserWarning, match="for want of a counterpart: .*main.max_to_keep"):
        config = resolve(LEGACY / name / "config.json")
    ours = resolve(preset).updated("alg", **differences)
    assert (config.env, config.alg) == (ours.env, ours.alg)
    assert (config.run.iterations, config.run.eval_every) == (iterations, eval_every)
    assert config.run.seeds == 1
    assert config.run.first_seed in (12340, 12341)


def test_variants_of_lio(tmp_path):
    changes = {"decentralized": True, "asymmetric": True, "reg_coeff": "linear"}
    alg = resolve(edited(tmp_path, "ipd_lio", "lio", **changes) / "config.json").alg
    assert (alg.recipient_model, alg.givers) == ("opponent_model", (0,))
    assert (alg.cost_schedule, alg.cost_schedule_moves) == ("linear", 20_000)


def test_a_switch_that_would_change_the_experiment_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"no counterpart of lio\.budget_constraint"):
        resolve(edited(tmp_path, "small_n2_lio", "lio", budget_constraint=True) / "config.json")


@pytest.mark.parametrize(
    ("name", "episodes", "return_0", "collective", "given"),
    [
        ("er_n2_lio", 200, 4.931 - 1.408 + 1.677, 7.2, 1.677 + 1.408),
        ("er_n2_pg_cont", 100, 0.6423 - 0.6759 + 2.434, 6.1, 2.434 + 0.6759),
        ("ipd_lio", 2000, 5 * -1.34, 5 * -2.44, 5 * (2.129 + 2.428)),
        ("small_n2_lio", 500, 0.6, 1.8, 0.138 + 0.00414),
    ],
)
def test_logs_are_read_in_our_units(name, episodes, return_0, collective, given):
    first = pooled([LEGACY / name])[0].metrics.iloc[0]
    columns = ["episodes", "return_0", "collective_return", "incentives_given"]
    assert first[columns].tolist() == pytest.approx(
        [episodes, return_0, collective, given], abs=1e-3
    )


def test_their_seeds_pool_and_plot_beside_ours(tmp_path, capsys):
    second = edited(tmp_path, "er_n2_lio", "main", seed=1, dir_name="other")
    curves([write_run(tmp_path / "ours", [9, 8]), LEGACY / "er_n2_lio", second])
    assert "er_n2_lio and 1 more: collective return of 2 seeds" in capsys.readouterr().out
