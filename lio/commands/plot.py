"""Draw and compare runs. Folders that differ only in their seeds are pooled."""

from argparse import ArgumentParser, Namespace


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("runs", nargs="+", metavar="RUN", help="run folders")
    parser.add_argument(
        "--metric",
        action="append",
        help="a column of metrics.csv; repeat for more (default: return and incentives)",
    )
    parser.add_argument(
        "--out", help="a .png, .pdf or .svg file (default: in the first run's folder)"
    )


def run(arguments: Namespace) -> None:
    from lio.plot import curves

    curves(arguments.runs, arguments.metric, arguments.out)
