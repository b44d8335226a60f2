"""List the presets, or print every setting of one."""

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
        print(f"{name:<16}{game['about']}\n{'':<16}{' '.join(f'{name}/{m}' for m in methods)}")
        about_methods |= {method: entry["about"] for method, entry in methods.items()}
    print("\nMethods")
    for method, about in about_methods.items():
        print(f"{method:<16}{about}")
