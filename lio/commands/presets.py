"""List the presets, or print every setting of one."""

import textwrap
from argparse import ArgumentParser, Namespace


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("preset", nargs="?", help="print this one as a complete config file")


def run(arguments: Namespace) -> None:
    from lio.config import presets, yaml_text
    from lio.config.resolve import resolve

    if arguments.preset:
        print(yaml_text.dump(resolve(presets.find(arguments.preset)).as_dict()), end="")
        return
    print("Use as --config GAME/METHOD. GAME alone means GAME/lio.\n")
    about_methods: dict[str, str] = {}
    for name in presets.game_names():
        game = presets.game(name)
        methods = presets.methods(game)
        names = textwrap.fill(" ".join(f"{name}/{method}" for method in methods), 84)
        print(f"{name:<16}{game['about']}\n{textwrap.indent(names, ' ' * 16)}")
        about_methods |= {method: entry["about"] for method, entry in methods.items()}
    print("\nMethods")
    for method, about in about_methods.items():
        print(f"{method:<16}{about}")
