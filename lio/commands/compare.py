"""Tabulate runs with their statistics: each against the first, or methods by games."""

from argparse import ArgumentParser, Namespace

from lio.errors import InputError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("runs", nargs="+", metavar="RUN", help="run folders")
    parser.add_argument(
        "--metric",
        action="append",
        help="a column of metrics.csv; repeat for more (default: collective_return)",
    )
    parser.add_argument(
        "--threshold",
        type=float,
        help="count the steps to this level of the first metric (default: the game's for success)",
    )
    parser.add_argument(
        "--reference",
        action="append",
        default=[],
        nargs=3,
        metavar=("GAME", "LOW", "HIGH"),
        help="the levels of the first metric that score 0 and 1 in a game; repeat for more",
    )
    parser.add_argument(
        "--statistic",
        choices=["iqm", "mean", "area", "steps", "beats"],
        help="print a table of methods by games with this (default for several games: iqm)",
    )
    parser.add_argument("--format", choices=["text", "csv", "latex"], default="text")


def run(arguments: Namespace) -> None:
    from lio.analysis.comparison import compare
    from lio.analysis.comparison_text import report

    try:
        references = {game: (float(low), float(high)) for game, low, high in arguments.reference}
    except ValueError as error:
        raise InputError(f"--reference takes a game and two numbers: {error}") from None
    table = compare(arguments.runs, arguments.metric, arguments.threshold, references)
    print(report(table, arguments.format, arguments.statistic), end="")
