import numpy as np
import pandas as pd
import pytest

from lio import InputError
from lio.analysis.cells import as_csv
from lio.analysis.ranking import as_text, ranking
from lio.assembly import build
from lio.cli import main
from lio.config import presets
from lio.config.resolve import resolve
from lio.plot import sweeps
from lio.studies.sweeps.plan import Plan
from lio.studies.sweeps.space import Space
from lio.training.replicas import Replicas


def plan_of(base, vary, **fixed):
    return Plan({"base": base}, fixed, Space(vary=vary).combinations())


def test_floats_share_a_job_and_shapes_do_not():
    vary = {"alg.lr_actor": [1e-4, 1e-3], "env.n_agents": [2, 3], "alg.gamma": [0.5, 1]}
    plan = plan_of("er_2_1", vary)
    jobs = plan.jobs(512)
    assert [(job.config.env.n_agents, list(job.options["variants"])) for job in jobs] == [
        (2, [0, 1, 4, 5]),
        (3, [2, 3, 6, 7]),
    ]
    assert jobs[1].options["variants"][6] == {"lr_actor": 1e-3, "gamma": 0.5}

    small = plan.jobs(60)  # three combinations of 20 seeds
    assert [len(job.options["variants"]) for job in small] == [3, 1, 3, 1]
    assert len({job.name for job in small}) == 4


def test_a_float_that_a_wrapper_applies_gets_jobs_of_its_own():
    assert len(plan_of("ipd/ia", {"alg.guilt": [0, 1], "alg.lr_actor": [0, 1]}).jobs(512)) == 2


@pytest.mark.parametrize("preset", [f"ipd/{name}" for name in presets.methods("ipd")])
def test_no_built_in_method_is_built_from_a_float_that_replicas_may_differ_in(preset):
    config = resolve(preset)
    replicas = Replicas(config, [dict.fromkeys(config.alg.per_replica(), 0.5)])
    _, method = build(replicas.guarded(config))
    with pytest.raises(InputError, match=r"read hyper\.epsilon_end, or list it"):
        _ = method.settings.epsilon_end


def test_a_random_search_is_repeatable_and_spread_as_asked():
    vary = {"a": {"log_uniform": [1e-5, 0.1]}, "b": {"uniform": [2, 4]}, "c": {"integers": [1, 3]}}
    drawn = pd.DataFrame(Space(vary=vary | {"d": ["x", [1]]}, samples=2000).combinations())
    np.testing.assert_allclose(np.log10(drawn["a"]).quantile([0, 0.25, 1]), [-5, -4, -1], atol=0.1)
    np.testing.assert_allclose(drawn["b"].quantile([0, 0.25, 1]), [2, 2.5, 4], atol=0.05)
    assert (set(drawn["c"]), set(map(str, drawn["d"]))) == ({1, 2, 3}, {"x", "[1]"})
    again, other = (Space(vary=vary, samples=3, seed=seed).combinations() for seed in (0, 1))
    assert again == Space(vary=vary, samples=3).combinations() != other


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "nothing is varied"),
        (["--vary", "alg.lr_acter=[1,2]"], "did you mean alg.lr_actor"),
        (["--vary", "alg.gamma=0.9"], "must vary over a list"),
        (["--vary", "alg.gamma={uniform: [0, 1]}"], "add --samples"),
        (["--vary", "alg.gamma={normal: [0, 1]}", "--samples", "3"], "did you mean uniform"),
        (["--vary", "alg.gamma={log_uniform: [0, 1]}", "--samples", "3"], "positive bounds"),
        (["--vary", "alg.gamma=[0,1]", "alg.gamma=1"], "both set and varied"),
        (["--vary", "alg.gamma=[0,1]", "--samples", "5000"], "4096"),
        ([f"--vary=alg.{k}={list(range(99))}" for k in ("lr_actor", "lr_cost")], "9,801"),
    ],
)
def test_mistakes_are_named_before_anything_is_written(arguments, message, tmp_path, capsys):
    assert main(["sweep", "--config", "er_2_1", "--out", str(tmp_path / "s"), *arguments]) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "s").exists()


def test_the_ranking_as_worked_by_hand(tmp_path):
    returns = [[0, 4, 6, 100], [5, 6, 7, 8], [9, 9, np.nan, np.nan]]
    finals = pd.DataFrame(
        {"combination": np.repeat([0, 1, 2], 4), "collective_return": np.ravel(returns)}
    )
    finals = finals.assign(success_above=5.5, diverged_at=finals["collective_return"].isna() * 7)
    combinations = [{"alg.rate": r, "alg.kind": k} for r, k in [(0, "=a"), (1e-3, [1]), (1, None)]]
    table = ranking(finals, "collective_return", combinations)
    assert table[["combination", "iqm", "success", "non_finite"]].to_numpy().tolist() == [
        [1, 6.5, 0.75, 0],
        [0, 5, 0.5, 0],
        [2, 4.5, 0.5, 2],
    ]
    assert table["low"].isna().all()  # four seeds are too few for an interval
    eight = ranking(pd.concat([finals] * 2), "collective_return", combinations).iloc[0]
    assert 5 <= eight["low"] < 6.5 < eight["high"] <= 8
    alone = finals.query("combination == 2")  # as the winner is, when it is checked again
    assert ranking(alone, "collective_return", combinations, floor=0)["iqm"].item() == 4.5
    assert "0,0,'=a," in as_csv(table)
    assert "4 (2 non-finite)" in as_text(table)
    sweeps.sensitivity(table, combinations, "collective_return", tmp_path / "figure.png")
    assert (tmp_path / "figure.png").stat().st_size
