"""Tabulate the runs' last evaluations, each against the first."""

from argparse import ArgumentParser, Namespace


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("runs", nargs="+", metavar="RUN", help="run folders")
    parser.add_argument("--metric", default="collective_return", help="a column of metrics.csv")
    parser.add_argument("--format", choices=["text", "csv", "latex"], default="text")


def run(arguments: Namespace) -> None:
    from lio.plot.comparison import FORMATS, comparison, warn_if_unlike
    from lio.plot.experiments import pooled

    experiments = pooled(arguments.runs)
    print(FORMATS[arguments.format](comparison(experiments, arguments.metric)), end="")
    warn_if_unlike(experiments)
