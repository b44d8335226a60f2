"""Train the runs behind the paper's figures, resuming what was interrupted, and draw them."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from lio.commands.options import add_names, add_workers, workers_of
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
    parser.add_argument(
        "--plot-only",
        action="store_true",
        help="train nothing: draw the runs in --out, or the committed ones if it has none",
    )
    add_names(parser, "--add", "METHOD", "train only this, and draw it beside the committed runs")
    add_workers(parser)


def run(arguments: Namespace) -> None:
    from lio.compute import runtime
    from lio.jobs.driver import Driver, raise_failures
    from lio.runs.published import COMMITTED, FIGURES, runs_in
    from lio.studies import paper
    from lio.studies.store import Store
    from lio.terminal import printable

    scripts, quick, failures = paper.figures(arguments.figures), arguments.quick, {}
    default = "redrawn" if arguments.plot_only else "reproduced-quick" if quick else "reproduced"
    out, driver = Path(arguments.out or Path("results", default)), Driver(**workers_of(arguments))
    if any(map(out.resolve().is_relative_to, (COMMITTED, FIGURES))):
        raise InputError(f"{out} holds the committed results; choose another --out")
    if arguments.plot_only and driver.part:
        raise InputError("--plot-only trains nothing, so it takes no --job")
    # Quick runs stand apart, so that they never displace full ones or pass for them.
    store = Store(out, runs="quick_runs" if quick else "runs")
    if not arguments.plot_only:
        runtime.prepare()
        failures = driver.run(paper.jobs(scripts, arguments.add, quick), store)
    elif not store.runs.exists() and (out / "quick_runs").exists():
        raise InputError(f"{out} holds quick runs only; add --quick to draw them")
    elif not store.runs.exists() and (quick or not COMMITTED.exists()):
        raise InputError(
            f"there are no runs in {store.runs}; to redraw results/paper, leave out --quick, "
            "and install from a clone with `pip install -e .`"
        )
    if driver.part:
        draw = f"--plot-only{' --quick' * quick} --out {out}"
        print(printable(f"\nWhen every job has ended, run it with {draw} in place of --job."))
    elif store.runs.exists() or arguments.plot_only:
        uses_committed = (arguments.add and not quick) or not store.runs.exists()
        places = [COMMITTED] * bool(uses_committed) + [store.runs] * store.runs.exists()
        print(printable(f"drawing the runs in {' and '.join(map(str, places))}"))
        runs = {name: path for place in places for name, path in runs_in(place).items()}
        paper.draw(scripts, runs, out, quick)
    raise_failures(failures, "the runs")
