"""Test whether cooperation would last: what does each agent gain by a selfish best response?"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from lio.commands.options import add_checkpoint, whole_number


def add_arguments(parser: ArgumentParser) -> None:
    add_checkpoint(parser)
    parser.add_argument(
        "--agent", action="append", type=int, help="audit only this agent; repeat for more"
    )
    parser.add_argument(
        "--steps",
        type=whole_number(1, 10**9),
        help="game steps to train each best response (default: the run's own, from 200k to 1M)",
    )
    parser.add_argument("--out", help="the CSV file (default: RUN/audit.csv)")


def run(arguments: Namespace) -> None:
    from lio.analysis.audit import sentences, summary
    from lio.analysis.cells import as_csv, name_cell
    from lio.analysis.experiments import pooled
    from lio.analysis.settling import least_changes
    from lio.files.writing import output_path, write_text
    from lio.inspection.audit import audit, named
    from lio.plot.answers import temptations
    from lio.plot.canvas import save
    from lio.terminal import printable

    out = output_path(arguments.out, Path(arguments.folder, "audit.csv"))
    table = audit(
        arguments.folder,
        agents=arguments.agent,
        steps=arguments.steps,
        iteration=arguments.iteration,
    )
    write_text(out, as_csv(table))
    save(temptations(named(table)), picture := out.with_suffix(".png"))
    told = sentences(named(table), table.attrs["agents"], least_changes(*pooled(arguments.folder)))
    lines = ["", summary(named(table)), *map(name_cell, told), f"{out} and {picture}"]
    print(printable("\n".join(lines)))
