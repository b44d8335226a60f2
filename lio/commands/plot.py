"""Draw and compare runs. Folders that differ only in their seeds are pooled."""

from argparse import ArgumentParser, Namespace

from lio.commands.options import whole_number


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
    parser.add_argument("--label", action="append", dest="labels", help="repeat for each curve")
    parser.add_argument(
        "--colour", "--color", action="append", dest="colours", help="repeat for each curve"
    )
    parser.add_argument(
        "--order", action="append", metavar="NAME", help="a label or folder to put first; repeat it"
    )
    parser.add_argument("--x", choices=["episodes", "steps", "seconds", "iterations"])
    parser.add_argument(
        "--smooth", type=whole_number(1, 10**6), metavar="N", help="average over N evaluations"
    )
    parser.add_argument("--title")
    parser.add_argument("--size", help="column, page, or inches such as 5x2.5")
    parser.add_argument("--font", help="a font's name or file, as for Chinese or Japanese names")


def run(arguments: Namespace) -> None:
    from lio.plot.learning_curves import curves, diagnostics

    names = ["labels", "colours", "order", "x", "smooth", "title", "size", "font"]
    options = {name: x for name in names if (x := getattr(arguments, name)) is not None}
    if arguments.diagnostics:
        diagnostics(arguments.runs, arguments.out, **options)
    else:
        curves(arguments.runs, arguments.metric, arguments.out, **options)
