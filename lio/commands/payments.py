"""Draw who pays whom over the course of training, and for which actions."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from lio.commands.options import whole_number


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="RUN", help="a run folder")
    parser.add_argument("--seed", type=int, help="whose agents (default: the run's first seed)")
    parser.add_argument(
        "--episodes",
        type=whole_number(1, 100_000),
        help="at each checkpoint (default: about 2,000 steps' worth)",
    )
    parser.add_argument("--font", help="a font's name or file, as for Chinese or Japanese names")
    parser.add_argument("--out", help="a .png, .pdf or .svg file (default: RUN/payments.png)")


def run(arguments: Namespace) -> None:
    from lio.inspection.payments import payments
    from lio.terminal import printable

    out = arguments.out or Path(arguments.folder, "payments.png")
    payments(
        arguments.folder, arguments.seed, out, episodes=arguments.episodes, font=arguments.font
    )
    print(printable(f"who pays whom: {out}"))
