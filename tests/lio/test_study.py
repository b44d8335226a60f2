"""`lio study`: its files, its answers on runs made up by hand, and the whole command."""

import html
import json

import pandas as pd
import pytest

import lio
from lio.analysis.experiments import pooled
from lio.cli import main
from lio.config import study_file
from lio.errors import InputError
from lio.files import yaml_text
from lio.runs.provenance import git_commit
from lio.runs.published import COMMITTED
from lio.runs.run import FORMAT
from lio.studies import findings, store
from lio.studies.cells import cells as cells_for
from lio.studies.cells import of_one_game
from lio.studies.findings import Findings
from lio.studies.store import Store

NAMES = ["<b>mill</b>", "=fisher"]
NOISE = [-0.2, -0.1, 0, 0.1, 0.2]
# Each agent's game reward, pay received and pay given, which is charged in full.
OUTCOMES = {
    "no_incentives": [(10, 0, 0), (2, 0, 0)],
    "summed_reward": [(6, 0, 0), (16, 0, 0)],
    "lio_wages": [(6, 7, 0), (16, 0, 7)],
    "lio_auto": [(7, 0, 0), (10, 0, 0)],
}


def cells_of(document, tmp_path, **overrides):
    (path := tmp_path / "study.yaml").write_text(yaml_text.dump(document))
    return {cell.name: cell for cell in cells_for(study_file.from_file(path), overrides)}


def write_run(folder, cell, noise=NOISE, outcomes=OUTCOMES, swaps=False):
    rows = []
    for seed, shift in enumerate(noise):
        row = {"seed": seed, "iteration": cell.config.run.iterations, "diverged_at": 0}
        row |= {"episodes": 10, "env_steps": 50, "collective_return": 0, "incentives_given": 0}
        for k, (reward, got, gave) in enumerate(
            outcomes[cell.method][:: -1 if swaps and seed % 2 else 1]
        ):
            row |= {f"return_{k}": reward + shift, f"received_{k}": got, f"given_{k}": gave}
            row |= {f"charged_{k}": gave, f"net_return_{k}": reward + shift + got - gave}
            row["collective_return"] += reward + shift
        rows.append(row)
    (folder := folder / cell.name).mkdir(parents=True)
    pd.DataFrame(rows).to_csv(folder / "metrics.csv", index=False)
    (folder / "config.yaml").write_text(yaml_text.dump(cell.config.as_dict()))
    (folder / "run.json").write_text(json.dumps({"format": FORMAT, "finished": True, "starts": []}))
    pays = cell.method == "lio_wages"
    pay = [{"giver": NAMES[1], "recipient": NAMES[0], "paid": 7.0, "fined": 0.0}] * pays
    by_action = [
        {"recipient": NAMES[0], "action": a, "pay": x} for a, x in [("a", 0.1), ("b", 1.4)]
    ]
    audit = [
        {"seed": 0, "agent": name, "incentives": key, "payoff": 9, "gain": gain * (k + 1)}
        | {"collective_return": 22, "group_loss": 0}
        for k, name in enumerate(NAMES * pays)
        for key, gain in [("on", 0.0), ("off", 2.0)]
    ]
    measured = NAMES, 0, pay, by_action * pays, cell.options["audit_steps"], audit
    found = Findings(cell.config.run.iterations, *measured, warnings=["it was cut short"])
    (folder / findings.NAME).write_text(findings.as_text(found))


def reported(out, **options):
    (out / "study.txt").touch()
    for cell in cells_for(of_one_game("ipd", {}), {}):
        write_run(out / "runs", cell, **options)
    return lio.study(config="ipd", out=out)


def test_the_answers_are_those_worked_by_hand(tmp_path, capsys):
    page = reported(tmp_path).read_text()
    printed = capsys.readouterr().out
    assert "4 of 4 runs are done" in printed
    assert printed.count("warning: it was cut short") == 1
    # The variance of a difference is 2 · 0.1 / 5, and Student's t with 8 degrees is 2.306.
    assert "Yes: 10.0 [9.5, 10.5] is at stake" in printed
    assert "lio_auto gains 5.0 [4.5, 5.5], which is 50% of the stake." in printed
    assert "Under lio_wages, nobody loses: =fisher gains 7.0, <b>mill</b> gains 3.0." in printed
    assert "lio_auto, <b>mill</b> loses most, 3.0, and does so in 5 of 5 seeds; =fisher" in printed
    assert "=fisher pays <b>mill</b> 7.0 in an episode." in printed
    assert "Yes: under lio_wages, no agent would gain by acting otherwise." in printed
    assert "With all pay off, =fisher would gain 4.0" in printed
    assert "were trained by earlier code" in printed  # these runs name no source

    assert NAMES[0] not in page and f"<td>{html.escape(NAMES[0])}</td>" in page
    agents = pd.read_csv(tmp_path / "tables" / "ipd" / "agents.csv").query("method == 'lio_wages'")
    assert list(agents["agent"][:2]) == [NAMES[0], f"'{NAMES[1]}"]
    assert list(agents["gain"]) == pytest.approx([3, 7])


def test_a_few_seeds_tell_unless_they_overlap(tmp_path, capsys):
    for name, noise in {"apart": [0, 0.1, 0.2], "overlapping": [0, 3, 6]}.items():
        (tmp_path / name).mkdir()
        reported(tmp_path / name, noise=noise)
    apart, overlapping, _ = capsys.readouterr().out.split("Brackets")
    assert "Yes: 10.0 (in each of 3 seeds) is at stake" in apart and "too few to tell:" not in apart
    assert "The seeds are too few to tell:" in overlapping


def test_agents_that_swap_roles_are_compared_as_roles(tmp_path, capsys):
    """By name, each would seem to gain under lio_auto. In every seed, one of them loses 3."""
    outcomes = OUTCOMES | {"no_incentives": [(5, 0, 0)] * 2, "lio_auto": [(2, 0, 0), (14, 0, 0)]}
    reported(tmp_path, outcomes=outcomes, swaps=True)
    loser = "the poorest of <b>mill</b> and =fisher loses most, 3.0, and does so in 5 of 5 seeds"
    assert f"Under lio_auto, {loser}" in capsys.readouterr().out


def test_a_run_without_a_finite_seed_has_no_result(tmp_path, capsys):
    page = reported(tmp_path, outcomes=OUTCOMES | {"lio_auto": [(float("nan"), 0, 0)] * 2})
    assert "ipd/lio_auto has no result: every seed went non-finite" in capsys.readouterr().out
    assert "ipd/lio_auto has no result" in page.read_text()


def test_only_the_committed_runs_of_edited_code_are_trained_again(tmp_path, monkeypatch, capsys):
    cells = cells_of({"games": ["ipd"], "methods": ["lio_wages", "no_incentives"]}, tmp_path)
    for cell in cells.values():
        write_run(tmp_path / "committed", cell)
    (shipped := tmp_path / "source.json").write_text('{"alg/lio_wages.py": "before the edit"}')
    monkeypatch.setattr(store, "SHIPPED_SOURCE", shipped)
    runs = Store(tmp_path / "out", tmp_path / "committed")
    assert [name for name, cell in cells.items() if runs.has(cell)] == ["ipd/no_incentives"]
    assert "you have edited alg/lio_wages.py" in capsys.readouterr().out


def test_committed_runs_are_reused_unless_their_settings_differ(tmp_path, monkeypatch, capsys):
    (shipped := tmp_path / "source.json").write_text("{}")
    monkeypatch.setattr(store, "SHIPPED_SOURCE", shipped)
    cells = cells_of({"games": ["ipd"], "methods": ["lio_wages"]}, tmp_path)
    write_run(tmp_path / "committed", cells["ipd/lio_wages"])
    runs = Store(tmp_path / "out", tmp_path / "committed")
    assert runs.find(cells["ipd/lio_wages"]) == tmp_path / "committed" / "ipd" / "lio_wages"
    other = cells_of({"games": ["ipd"], "methods": ["lio_wages"]}, tmp_path, **{"alg.gamma": 0.5})
    assert not runs.has(other["ipd/lio_wages"])
    assert "alg.gamma was None and is now 0.5" in capsys.readouterr().out


@pytest.mark.slow
@pytest.mark.parametrize("name", study_file.built_in())
def test_a_built_in_study_has_all_its_runs_committed(name, tmp_path):
    runs = Store(tmp_path, COMMITTED / name)
    cells = cells_for(study_file.from_file(name), {})
    assert [cell.name for cell in cells if not runs.has(cell)] == []


def test_the_later_setting_wins(tmp_path):
    document = {
        "settings": {"run.seeds": 2, "alg.gamma": 0.5, "run.first_seed": 7},
        "methods": {"pg": None, "slow": {"base": "pg", "alg.gamma": 0.7}},
        "games": {
            "ipd": {"alg.gamma": 0.6},
            "room": {"base": "er_2_1", "methods": {"slow": {"alg.gamma": 0.8}}},
        },
    }
    cells = cells_of(document, tmp_path, **{"run.seeds": 3})
    gammas = {name: cell.config.alg.gamma for name, cell in cells.items()}
    assert gammas == {"ipd/pg": 0.6, "ipd/slow": 0.7, "room/slow": 0.8}
    assert {(x.config.run.seeds, x.config.run.first_seed) for x in cells.values()} == {(3, 7)}


def test_an_added_method_plays_every_game_and_a_length_replaces_another():
    asked = study_file.Design(
        games={"ipd": {"methods": ["pg"], "run.steps": 1000}},
        methods={"pg": {}, "mine": {"alg.factory": "lio.alg:LIOAuto"}},
    )
    cells = cells_for(asked.with_methods(["mate"]), {"run.iterations": 7})
    assert [(x.method, x.config.run.iterations) for x in cells] == [("pg", 7), ("mate", 7)]


def test_an_added_class_keeps_its_own_defaults():
    asked = of_one_game("ipd", {}).with_methods(["lio.alg:LIOAuto"])
    cells = {cell.method: cell.config for cell in cells_for(asked, {})}
    ours, built_in = (cells[name].as_dict() for name in ("LIOAuto", "lio_auto"))
    assert ours["alg"] | {"name": "lio_auto", "factory": None} == built_in["alg"]
    assert (ours["env"], ours["run"]) == (built_in["env"], built_in["run"])


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ({"games": ["ipd"]}, "methods"),
        ({"games": ["../ipd"], "methods": ["pg"]}, "a name is made of letters"),
        ({"games": ["ipd"], "methods": ["lio_wage"]}, "ipd/lio_wage: .*lio_wages"),
        ({"games": {"ipd": {"methods": ["ac"]}}, "methods": ["pg"]}, "there is no method 'ac'"),
        ({"games": ["ipd"], "methods": ["pg"], "audit": {"ac": 5}}, "audit: there is no 'ac'"),
    ],
)
def test_a_mistake_is_named(document, message, tmp_path):
    with pytest.raises(InputError, match=message):
        cells_of(document, tmp_path)


@pytest.mark.slow
def test_a_study_trains_what_is_missing_and_loses_nothing(tmp_path, capsys):
    document = {
        "settings": {"run.seeds": 1, "run.final_eval_episodes": 2, "run.compile": False},
        "games": {"ipd": {"env.max_steps": 2, "run.eval_episodes": 2}},
        "methods": {"pg_c": {"alg.episodes_per_update": 1}},
    }
    (tmp_path / "small.yaml").write_text(yaml_text.dump(document))
    command = ["study", str(tmp_path / "small.yaml"), "--out", str(out := tmp_path / "out")]
    run = out / "runs" / "ipd" / "pg_c"

    assert main([*command, "run.iterations=1"]) == 0
    assert "agent_1 pays agent_0" in capsys.readouterr().out.replace(
        "0 pays agent_1", "1 pays agent_0"
    )
    assert main([*command, "run.iterations=1"]) == 0
    assert "1 of 1 runs are done" in capsys.readouterr().out
    assert main([*command, "run.iterations=2"]) == 0
    assert [start["iteration"] for start in lio.Run(run).record["starts"]] == [0, 1]

    assert main([*command, "run.iterations=1", "alg.gamma=0.5"]) == 0
    assert lio.Run(run).config["alg"]["gamma"] == 0.5
    assert lio.Run(out / "set_aside" / "ipd" / "pg_c-2").finished

    capsys.readouterr()
    assert main([*command, "run.iterations=2"]) == 0  # it is taken back
    assert "1 of 1 runs are done" in capsys.readouterr().out
    before = (run / "metrics.csv").read_bytes()
    too_large = ["run.seeds=100000", "run.eval_episodes=100000", "env.max_steps=10000"]
    assert main([*command, "run.iterations=2", *too_large]) == 1
    assert "GiB of memory" in capsys.readouterr().err
    assert (run / "metrics.csv").read_bytes() == before


@pytest.mark.slow
def test_a_shorter_run_is_taken_from_a_checkpoint_of_a_longer_one(tmp_path):
    settings = {"run.seeds": 1, "run.compile": False, "run.final_eval_episodes": 10}
    settings |= {"run.keep_every": 2, "run.eval_every": 1}

    def studied(out, iterations):
        length = settings | {"run.iterations": iterations}
        lio.study(config="ipd", overrides=length, methods="pg", out=tmp_path / out)
        return lio.Run(tmp_path / out / "runs" / "ipd" / "pg")

    assert studied("a", 5).record["starts"][0]["git_commit"] == git_commit()
    shorter = studied("a", 2)
    assert [start["iteration"] for start in shorter.record["starts"]] == [0, 2]
    direct = lio.train("ipd/pg", settings | {"run.iterations": 2}, out=tmp_path / "b")
    pd.testing.assert_frame_equal(*(x.metrics.drop(columns="seconds") for x in (shorter, direct)))
    assert lio.Run(tmp_path / "a" / "set_aside" / "ipd" / "pg-1").metrics["iteration"].max() == 5


@pytest.mark.slow
def test_a_failing_game_gets_the_advice_that_fits_the_command(tmp_path, capsys):
    game = ["--config", "outside", "env.factory=tests.outside.games:Faulty"]
    game += ["env.kwargs={fault: raises, after: 2}", "env.max_steps=50", "run.seeds=1"]
    assert main(["train", *game, "--out", str(tmp_path / "run")]) == 2
    assert "add --resume" in capsys.readouterr().err
    assert main(["study", *game, "--methods", "pg", "--out", str(tmp_path / "study")]) == 1
    said = capsys.readouterr().err
    assert "KeyError: &#39;oops&#39;" in (tmp_path / "study" / "report.html").read_text()
    assert "KeyError: 'oops'" in said and "the same command" in said and "--resume" not in said


def test_the_overview_groups_the_methods_and_scores_only_whole_rows(tmp_path):
    games = {"ipd": None, "stag_hunt": {"methods": ["lio_auto", "no_incentives", "lio_wages"]}}
    (out := tmp_path / "out").mkdir()
    (out / "study.txt").touch()
    for cell in cells_of({"games": games, "methods": [*OUTCOMES]}, tmp_path).values():
        write_run(out / "runs", cell)
    lio.study(tmp_path / "study.yaml", out=out)
    table = pd.read_csv(out / "tables" / "overview.csv").drop_duplicates("method")
    assert list(table["method"]) == ["lio_wages", "lio_auto", "summed_reward", "no_incentives"]
    assert list(table["assumes"][:2]) == ["real pay", "free incentives"]
    # The games' references are −20 to −10 and 20 to 40, so two agents' shares are 5 and 10.
    nothing = float("nan")
    assert list(table["score"]) == pytest.approx([2.15, 1.775, nothing, 1.4], nan_ok=True)
    assert list(table["worst_off"]) == pytest.approx([1.05, 0.75, nothing, 0], nan_ok=True)


@pytest.mark.parametrize(
    ("received", "charged", "lowest"),
    [
        ((6, 0), (0, 6), 4),  # real pay: −1 + 6 and 10 − 6
        ((6, 0), (0, 0), -1),  # free
        ((6, 0), (0, 3), 2),  # half of it is borne: −1 + 3
        ((6, 0), (0, 9), 1),  # giving costs more than it gives: 10 − 9
        ((5, -5), (0, 0), -1),  # a free reward and a free fine
        ((0, 0), (0, 0), -1),
    ],
)
def test_the_worst_off_counts_only_pay_that_somebody_bears(tmp_path, received, charged, lowest):
    (cell,) = cells_of({"games": ["ipd"], "methods": ["lio_auto"]}, tmp_path).values()
    write_run(tmp_path, cell, noise=[0])
    table = pd.read_csv(path := tmp_path / cell.name / "metrics.csv")
    for k, (reward, got, bore) in enumerate(zip((-1, 10), received, charged, strict=True)):
        names = [f"{name}_{k}" for name in ("return", "received", "charged", "net_return")]
        table[names] = reward, got, bore, reward + got - bore
    table.to_csv(path, index=False)
    (run,) = pooled(path.parent)
    assert run.worst_off() == pytest.approx([lowest])
