"""List the presets, or print every setting of one."""

from argparse import ArgumentParser, Namespace
from itertools import zip_longest


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("preset", nargs="?", help="print this one as a complete config file")


def run(arguments: Namespace) -> None:
    from lio.alg.registry import METHODS, Assumes
    from lio.config import presets
    from lio.config.resolve import resolve
    from lio.config.settings import IN_STEPS
    from lio.files import yaml_text

    if arguments.preset:
        sections = resolve({"base": arguments.preset}).as_dict()
        for key, in_steps in IN_STEPS.items():  # so that the file can be edited
            del sections["run"][key if sections["run"][in_steps] else in_steps]
        print(yaml_text.dump(sections), end="")
        return
    print("Use as --config GAME/METHOD. GAME alone means GAME/lio.\n\nGames")
    _print_in_two_columns({name: presets.game(name)["about"] for name in presets.game_names()})
    print("\nMethods. With $, pay is real: a giver chooses it, and bears it in full.")
    marks = {name: "$ " * (x.assumes is Assumes.REAL_PAY) for name, x in METHODS.items()}
    _print_in_two_columns({name: marks[name] + x.about for name, x in METHODS.items()})


def _print_in_two_columns(abouts: dict[str, str]) -> None:
    cells = [f"{name:<14}{about:<35}" for name, about in abouts.items()]
    half = (len(cells) + 1) // 2
    for left, right in zip_longest(cells[:half], cells[half:], fillvalue=""):
        print(f"{left} {right}".rstrip())
