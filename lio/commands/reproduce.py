"""Train the runs behind the paper's figures, resuming what was interrupted, and draw them."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from lio.commands.options import job_share
from lio.errors import InputError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "figures",
        nargs="*",
        metavar="FIGURE",
        help="exact, ipd, escape_room, escape_incentives, other_rooms, cleanup, cleanup_roles, "
        "beyond, or 1 to 8 (default: all eight); or the benchmarks field and ssd_cleanup",
    )
    parser.add_argument("--out", help="where runs and figures go (default: results/reproduced)")
    parser.add_argument("--quick", action="store_true", help="tiny runs, to try the pipeline")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument(
        "--job", type=job_share, metavar="I/N", help="only train share I, from 1 to N"
    )
    mode.add_argument(
        "--plot-only",
        action="store_true",
        help="train nothing: draw the runs in --out, or the committed ones if it has none",
    )


def run(arguments: Namespace) -> None:
    from lio.paper import plan, reproduce
    from lio.plot.paper.sheet import COMMITTED, Sheet
    from lio.terminal import printable

    scripts, quick = plan.figures(arguments.figures), arguments.quick
    default = "redrawn" if arguments.plot_only else "reproduced-quick" if quick else "reproduced"
    out = Path(arguments.out or Path("results", default))
    if out.resolve().is_relative_to(COMMITTED):
        raise InputError(f"{COMMITTED} holds the committed results; choose another --out")
    runs = reproduce.runs_in(out, quick)
    if arguments.plot_only:
        if not runs.exists():
            if reproduce.runs_in(out, quick=True).exists():
                raise InputError(f"{out} holds quick runs only; add --quick to draw them")
            if quick or not COMMITTED.exists():
                raise InputError(
                    f"there are no runs in {runs}; to redraw results/paper, leave out --quick, "
                    "and install from a clone with `pip install -e .`"
                )
            runs = COMMITTED / "runs"
        print(printable(f"drawing the runs in {runs}"))
        reproduce.draw(scripts, Sheet(runs, out, quick))
    elif arguments.job:
        reproduce.train_missing(plan.share(plan.presets_of(scripts), *arguments.job), out, quick)
        draw = f"--plot-only{' --quick' * quick} --out {out}"
        print(printable(f"\nWhen every job has ended, run it with {draw} in place of --job."))
    else:
        reproduce.train_missing(plan.presets_of(scripts), out, quick)
        reproduce.draw(scripts, Sheet(runs, out, quick))
