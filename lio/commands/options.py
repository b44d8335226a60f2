"""Arguments that several commands take."""

import re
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


def job_share(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d+)/(\d+)", text)
    if not (match and 1 <= int(match[1]) <= int(match[2])):
        raise ArgumentTypeError("must be I/N with I from 1 to N, such as 3/8")
    return int(match[1]), int(match[2])
