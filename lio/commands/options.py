"""Arguments that several commands take."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from operator import methodcaller
from typing import Any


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


def add_names(parser: ArgumentParser, flag: str, metavar: str, text: str) -> None:
    split: Any = methodcaller("split", ",")
    parser.add_argument(flag, type=split, action="extend", default=[], metavar=metavar, help=text)


def add_workers(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--job", type=job_share, metavar="I/N", help="only train share I, from 1 to N")
    where = parser.add_mutually_exclusive_group().add_argument
    where("--processes", type=whole_number(1, 1024), help="jobs at once (default: one per core)")
    where("--ray", metavar="ADDRESS", help="run the jobs on this Ray cluster")
    add("--cpus", type=whole_number(1, 1024), help="on Ray, for each job (default: 1)")
    add("--gpus", type=float, help="on Ray, for each job (default: 0)")


def workers_of(arguments: Namespace) -> dict[str, Any]:
    return {key: vars(arguments)[key] for key in ("job", "processes", "ray", "cpus", "gpus")}


def job_share(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d+)/(\d+)", text)
    if not (match and 1 <= int(match[1]) <= int(match[2])):
        raise ArgumentTypeError("must be I/N with I from 1 to N, such as 3/8")
    return int(match[1]), int(match[2])
