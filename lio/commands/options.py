"""Arguments that several commands take."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable


def whole_number(least: int, most: int) -> Callable[[str], int]:
    """An argparse type that, like the settings, takes `5e4`."""

    def number(text: str) -> int:
        value = float(text)
        if value % 1 != 0 or not least <= value <= most:
            raise ArgumentTypeError(f"must be a whole number from {least:,} to {most:,}")
        return int(value)

    return number


def add_checkpoint(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="RUN", help="a run folder")
    parser.add_argument(
        "--iteration", type=whole_number(0, 10**9), help="which checkpoint (default: the latest)"
    )
