"""Train the runs behind the paper's figures, resuming what was interrupted, and draw them."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from lio.commands.options import job_share
from lio.env.base_settings import InputError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "figures",
        nargs="*",
        metavar="FIGURE",
        help="exact, ipd, escape_room, escape_incentives, other_rooms, cleanup, cleanup_roles, "
        "beyond; or 1 to 8 (default: all)",
    )
    parser.add_argument("--out", help="where runs and figures go (default: results/reproduced)")
    parser.add_argument("--quick", action="store_true", help="tiny runs, to try the pipeline")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument(
        "--job", type=job_share, metavar="I/N", help="only train share I, from 1 to N"
    )
    mode.add_argument("--plot-only", action="store_true", help="redraw from the committed results")


def run(arguments: Namespace) -> None:
    from lio.paper import plan, reproduce
    from lio.plot.paper.sheet import COMMITTED, Sheet

    scripts, quick = plan.figures(arguments.figures), arguments.quick
    default = "redrawn" if arguments.plot_only else "reproduced-quick" if quick else "reproduced"
    out = Path(arguments.out or Path("results", default))
    if out.resolve().is_relative_to(COMMITTED):
        raise InputError(f"{COMMITTED} holds the committed results; choose another --out")
    if arguments.plot_only:
        if quick or not COMMITTED.exists():
            raise InputError(
                "--plot-only redraws results/paper: use it in a clone, without --quick"
            )
        reproduce.draw(scripts, Sheet(COMMITTED / "runs", out))
    elif arguments.job:
        reproduce.train_missing(plan.share(plan.presets_of(scripts), *arguments.job), out, quick)
        print("\nWhen every job has ended, run the same command without --job to draw.")
    else:
        reproduce.train_missing(plan.presets_of(scripts), out, quick)
        reproduce.draw(scripts, Sheet(out / "runs", out, quick))
