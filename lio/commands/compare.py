"""Tabulate runs with their statistics: each against the first, or methods by games."""

from argparse import ArgumentParser, Namespace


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
        "--statistic",
        choices=["iqm", "mean", "area", "steps", "beats"],
        help="print a table of methods by games with this (default for several games: iqm)",
    )
    parser.add_argument("--format", choices=["text", "csv", "latex"], default="text")


def run(arguments: Namespace) -> None:
    from lio.plot.comparison import compare
    from lio.plot.comparison_text import report

    table = compare(arguments.runs, arguments.metric, arguments.threshold)
    print(report(table, arguments.format, arguments.statistic), end="")
