"""Train a grid or a random search over any settings, rank it, and check the winner."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from lio.commands.options import add_workers, whole_number, workers_of


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--config", required=True, help="a preset, or a YAML file, which may have a `sweep` section"
    )
    add("--out", required=True, help="the sweep's folder; the same command resumes there")
    add(
        "--vary",
        action="append",
        default=[],
        metavar="KEY=VALUES",
        help="such as alg.gamma=[0.9,0.99] or 'alg.lr_actor={log_uniform: [1e-5, 1e-2]}'",
    )
    add("--samples", type=whole_number(1, 10**9), help="draw this many, and not the whole grid")
    add("--metric", default="collective_return", help="the column to rank by, highest first")
    add("--per-job", type=whole_number(1, 100_000), default=512, help="replicas (default: 512)")
    add("--force", action="store_true", help="go on although the source has changed")
    add_workers(parser)
    add("overrides", nargs="*", metavar="section.key=value", help="for every combination")


def run(arguments: Namespace) -> None:
    from lio.compute import runtime
    from lio.config.resolve import document_of, pairs_of
    from lio.config.suggestions import validated
    from lio.jobs.driver import Driver
    from lio.jobs.metric import refuse_unknown_metric
    from lio.studies.sweeps.plan import Plan
    from lio.studies.sweeps.space import Space
    from lio.studies.sweeps.sweep import Sweep

    driver = Driver(**workers_of(arguments))
    runtime.prepare()  # before a user's factory imports TensorFlow
    document, where, _ = document_of(arguments.config)
    space = validated(Space, document.pop("sweep", None) or {}, f"{where}: sweep")
    more = {
        "vary": space.vary | pairs_of(arguments.vary),
        "samples": arguments.samples or space.samples,
    }
    space = validated(Space, dict(space) | more, "the sweep")
    plan = Plan(document, pairs_of(arguments.overrides), space.combinations())
    refuse_unknown_metric(arguments.metric, plan.configs.values())
    sweep = Sweep(plan, arguments.per_job, Path(arguments.out), arguments.force)
    sweep.run(driver, arguments.metric)
