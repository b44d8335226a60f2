import pytest

from lio import InputError
from lio.config.resolve import resolve
from lio.env.grid import maps


def settings(**changes):
    return resolve("cleanup_7x7", {f"env.{key}": value for key, value in changes.items()}).env


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"map": "@@@@\nHPP\n@B@@"}, "row 2 has 3 cells, where most have 4"),
        ({"map": "HPPB\n\nHPPB"}, "row 2 has 0 cells"),
        ({"map": "HPPB\n x  "}, "row 2, column 2 has 'x'"),
        ({"map": "HPPB\nH\tB"}, r"row 2, column 2 has '\\t'"),
        ({"map": ["HP B"]}, "1 spawn points .* for 2 agents"),
        ({"map": [" PPB"]}, "no river"),
        ({"map": ["HPP "]}, "no orchard"),
        ({"map": "\n\n"}, "is empty"),
        ({"map": "HP B HP B"}, "is one line"),
        ({"map": 7}, "block of text"),
        ({"map": ["HPPB"] * 65}, "65 × 4; the limit is 64 × 64"),
        ({"n_agents": 11}, "env.n_agents: .* 10"),
        ({"apple_probability": 1.5}, "env.apple_probability: .* 1"),
        ({"waste_probability": -0.1}, "env.waste_probability: .* 0"),
        ({"restoration_threshold": 0.6}, "depletion_threshold .* must be above"),
    ],
)
def test_mistakes_are_named(changes, message):
    with pytest.raises(InputError, match=message):
        settings(**changes)


@pytest.mark.parametrize(
    "text", ["HP@\n@PB", "\nHP@\n@PB\n\n \n", "HP@\r\n@PB\r\n\r\n", "HP@  \n@PB", ["HP@", "@PB"]]
)
def test_maps_as_people_type_them(text):
    assert settings(map=text).map == ("HP@", "@PB")


def test_spaces_are_floor_in_a_map_without_walls():
    assert settings(map="    \n HP \n PB \n    \n").map == ("    ", " HP ", " PB ", "    ")


def test_the_presets_hold_the_papers_maps():
    assert resolve("cleanup_7x7").env.map == maps.CLEANUP_7X7
    assert resolve("cleanup_10x10").env.map == maps.CLEANUP_10X10
