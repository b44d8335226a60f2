"""Draw and compare runs. Folders that differ only in their seeds are pooled."""

from argparse import ArgumentParser, Namespace


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("runs", nargs="+", metavar="RUN", help="run folders")
    panels = parser.add_mutually_exclusive_group()
    panels.add_argument(
        "--diagnostics", action="store_true", help="show why learning went as it did"
    )
    panels.add_argument(
        "--metric",
        action="append",
        help="a column of metrics.csv; repeat for more (default: return and incentives)",
    )
    parser.add_argument(
        "--out", help="a .png, .pdf or .svg file (default: in the first run's folder)"
    )


def run(arguments: Namespace) -> None:
    from lio.plot.learning_curves import curves, diagnostics

    if arguments.diagnostics:
        diagnostics(arguments.runs, arguments.out)
    else:
        curves(arguments.runs, arguments.metric, arguments.out)
