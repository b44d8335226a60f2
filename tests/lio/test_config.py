import functools
import re

import pytest

import lio
from lio import InputError
from lio.alg.baselines.independent import Independent
from lio.alg.registry import LEARNERS, METHODS, loaded
from lio.cli import main
from lio.config import presets
from lio.config.factories import settings_class
from lio.config.resolve import resolve
from lio.config.settings import RunSettings
from lio.env.registry import GAMES
from lio.files import yaml_text
from tests.helpers import ROOT

CLEAN = "base: er_3_2\nrun:\n  iterations: 50000\n  seeds: 10\nalg:\n  lr_actor: 0.0003\n"


@pytest.fixture
def from_file(tmp_path):
    def read(content, *overrides):
        path = tmp_path / "config.yaml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return resolve(path, overrides)

    return read


def test_a_saved_config_of_any_preset_reads_back_the_same(from_file):
    every_game = [f"{game}/lio" for game in presets.game_names()]
    for preset in every_game + [f"ipd/{method}" for method in presets.methods("ipd")]:
        config = resolve(preset)
        assert from_file(yaml_text.dump(config.as_dict())) == config


@pytest.mark.parametrize(
    ("preset", "expected"),
    [
        (
            "er_2_1",
            [50_000, 20, 100, 2, 1e-4, "separate", 0.01, 0.5, 0.1, 1000, (64, 32), (64, 16)],
        ),
        ("ipd", [60_000, 20, 1000, 3, 1e-3, "penalty", 0.1, 1, 0.01, 5000, (16, 8), (16, 8)]),
        (
            "cleanup_7x7",
            [25_000, 5, 500, 2, 1e-4, "penalty", 0.1, 0.5, 0.05, 100, (64, 64), (64, 64)],
        ),
    ],
)
def test_presets_hold_the_released_settings(preset, expected):
    config = resolve(preset)
    values = dict(config.run) | dict(config.alg)
    names = [
        "iterations",
        "seeds",
        "eval_every",
        "max_incentive",
        "lr_actor",
        "cost",
        "entropy_coeff",
    ]
    names += [
        "epsilon_start",
        "epsilon_end",
        "epsilon_iterations",
        "policy_layers",
        "incentive_layers",
    ]
    assert [values[name] for name in names] == expected


def test_overrides_beat_the_file_which_beats_its_base(from_file):
    config = from_file(CLEAN, "run.seeds=3", "alg.givers=[0, 2]")
    assert (config.run.seeds, config.alg.lr_actor, config.env.n_agents) == (3, 3e-4, 3)
    assert config.alg.givers == (0, 2)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("0.0003", "3e-4").replace("50000", "5e4"),
        CLEAN.replace("0.0003", ".3E-3").replace("50000", "50_000"),
        CLEAN.replace("seeds: 10", "seeds: 010"),
        CLEAN.replace("seeds: 10", "seeds: '10'  # ten") + "env:\n",
        CLEAN.replace("alg:\n  ", "alg."),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
    ],
)
def test_files_as_people_type_them(from_file, content):
    assert from_file(content) == from_file(CLEAN)


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("alg.lr_acter=1", "unknown setting alg.lr_acter; did you mean alg.lr_actor?"),
        ("run.n_agents=3", "did you mean env.n_agents?"),
        ("seeds=3", "begins with run., env. or alg."),
        ("run.seeds", "section.key=value"),
        ("run.seeds=many", "run.seeds: should be a valid integer"),
        ("run.seeds=2.5", "run.seeds: should be a valid integer"),
        ("run.seeds=true", "run.seeds: should be a number"),
        ("run.iterations=1:30", "run.iterations: should be a valid integer"),
        ("run.seeds=1e9", "run.seeds: should be less than or equal to 100000"),
        ("alg.lr_actor=-1e-4", "alg.lr_actor: should be greater than or equal to 0"),
        ("alg.lr_actor=.nan", "alg.lr_actor: should be"),
        ("alg.givers=0", "alg.givers: should be a list"),
        ("alg.cost_schedule=linear", "set alg.cost=penalty"),
        ("env.min_at_lever=2", "env.min_at_lever (2) must be less than env.n_agents (2)"),
        ("env.name=escape", "did you mean escape_room?"),
        ("alg.factory=nowhere", "must be `module:name`"),
        ("alg.factory=no_such_module:X", "cannot import no_such_module"),
        ("env.factory=json:Game", "defines no 'Game'"),
    ],
)
def test_mistaken_settings_are_named(override, message):
    with pytest.raises(InputError, match=re.escape(message)):
        resolve("er_2_1", [override])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("# nothing\n", "is empty"),
        ("- 1\n", "key: value"),
        (CLEAN + "  lr_actor: 1\n", 'line 7: found duplicate key "lr_actor"'),
        (CLEAN + "alg.lr_actor: 1\n", "alg.lr_actor is given twice"),
        ("algo:\n  gamma: 1\n", "did you mean alg?"),
        ("run:\n\tseeds: 1\n", "indent with spaces"),
        ("base: er21\n", "did you mean er_2_1?"),
        ("base: ipd/lio_dek\n", "did you mean lio_dec?"),
        ("run: !!python/object/apply:os.getcwd []\n", "line 1"),
        ("base: ipd\nenv: {payoffs: [[[1, 1], [0, 0]], [[2, 2]]]}", "is ragged"),
        ("base: ipd\nenv: {payoffs: [[1, 0], [0, 1]]}", "one reward per agent"),
        ("base: ipd\nenv: {payoffs: &loop [*loop]}", "is too large"),
        pytest.param("#" * 1_000_001, "the limit for a config", id="huge"),
        (b"run: \xff\n", "not UTF-8"),
    ],
)
def test_mistaken_files_are_named(from_file, content, message):
    with pytest.raises(InputError, match=re.escape(message)):
        from_file(content)


def test_a_games_arguments_are_read_as_people_mean_them(from_file):
    kwargs = from_file("base: outside\nenv: {kwargs: {a: no, b: On, c: 'no', d: 1e3}}").env.kwargs
    assert kwargs == {"a": False, "b": True, "c": "no", "d": 1000}
    assert yaml_text.parse(yaml_text.dump(kwargs | {"e": (1, [2])}), "") == kwargs | {"e": (1, [2])}


def test_a_method_has_the_keys_of_its_learner_and_no_others():
    assert lio.alg.LIOSettings(learner="ppo").ppo_epochs == 10
    assert lio.alg.WagesSettings(learner="ppo").ppo_epochs == 10
    assert not hasattr(lio.alg.LIOSettings(), "ppo_epochs")
    with pytest.raises(InputError, match=r"unless alg\.learner is shared or ppo"):
        resolve("ipd", ["alg.ppo_epochs=4"])


def test_a_saved_config_takes_another_learner(from_file):
    saved = yaml_text.dump(resolve("ipd/no_incentives").as_dict())
    assert not hasattr(from_file(saved, "alg.learner=ppo").alg, "minibatches")
    with pytest.raises(InputError, match="lr_acter"):
        from_file(saved.replace("lr_actor", "lr_acter"))


def test_a_missing_file_is_named():
    with pytest.raises(InputError, match=r"cannot read mine\.yaml"):
        resolve("mine.yaml")


def test_the_docs_list_every_setting():
    methods = [settings_class("alg", {"name": name}) for name in METHODS]
    methods += [loaded(place).Settings for place in LEARNERS.values()]
    page = (ROOT / "docs" / "settings.md").read_text()
    for kind in [RunSettings, *(kind for _, kind in GAMES.values()), *methods]:
        for name in kind.model_fields:
            assert f"`{name}`" in page, name


def test_a_presets_success_threshold_goes_when_the_rules_change():
    assert resolve("ipd", ["env.max_steps=5"]).env.success_above == -11
    assert resolve("ipd", ["env.max_steps=50"]).env.success_above is None


def test_a_factory_whose_arguments_could_not_be_saved_is_refused():
    with pytest.raises(InputError, match="not a partial"):
        resolve("ipd", given={"env": functools.partial(dict, growth=10)})


def test_a_method_is_told_which_of_its_presets_settings_it_lacks():
    with pytest.warns(UserWarning, match="has no setting .*alg.max_incentive"):
        config = resolve("ipd", given={"alg": Independent})
    assert config.run.iterations * config.alg.episodes(5) * 5 == 600_000


def test_naming_the_method_in_a_setting_is_naming_it_in_the_preset():
    assert resolve("ipd", ["alg.name=pg_c"]) == resolve("ipd/pg_c")


def test_a_learner_brings_its_defaults_over_the_games_and_under_the_users():
    drive = resolve("coin_2/drive", ["alg.learner=monte_carlo", "alg.lr_critic=0.5"])
    assert (drive.alg.policy_layers, drive.alg.episodes(150), drive.alg.gamma) == (
        (64, 64),
        10,
        0.95,
    )
    assert (drive.alg.deviation_floor, drive.alg.lr_critic) == (1.2e-7, 0.5)
    assert not drive.alg.normalize_rewards
    assert drive.run.iterations == 1_000_000 // 1500
    assert resolve("ipd/lio", ["alg.learner=ppo"]).alg.lr_actor == 1.5e-3


def test_a_default_that_a_subclass_declares_beats_its_learners():
    class Mine(lio.alg.AutoSettings):
        gamma: float = 0.5

    assert (Mine().gamma, Mine().policy_layers) == (0.5, (32, 32))


def test_the_latest_length_holds_in_whichever_unit(from_file):
    saved = yaml_text.dump(resolve("ipd").as_dict())
    assert resolve("ipd", ["run.iterations=7"]).run.steps is None
    assert from_file(CLEAN, "run.steps=1000").run.iterations == 100
    assert from_file(saved, "run.steps=1000").run.iterations == 100
    assert from_file(saved, "run.iterations=7").run.iterations == 7
    assert from_file(saved, "alg.episodes_per_update=2").run.iterations == 30_000
    with pytest.raises(InputError, match=r"run\.steps=1000 makes run\.iterations=100, not 7"):
        resolve("ipd", ["run.steps=1000", "run.iterations=7"])


@pytest.mark.parametrize(
    ("preset", "hint"), [("coin_2/mate_field", "mate"), ("ssd_cleanup_long", "ssd_cleanup")]
)
def test_a_removed_preset_gets_a_suggestion(preset, hint):
    with pytest.raises(InputError, match=f"did you mean {hint}"):
        resolve(preset)


def test_the_presets_fit_on_a_screen(capsys):
    assert main(["presets"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) <= 35 and max(map(len, lines)) <= 100
    assert {*METHODS, *presets.game_names()} <= set(" ".join(lines).split())
