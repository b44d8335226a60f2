"""Train a grid or a random search over any settings, rank it, and check the winner."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from lio.commands.options import job_share, whole_number
from lio.errors import InputError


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
    add("--job", type=job_share, metavar="I/N", help="only train share I, from 1 to N")
    where = parser.add_mutually_exclusive_group().add_argument
    where("--processes", type=whole_number(1, 1024), help="jobs at once (default: one per core)")
    where("--ray", metavar="ADDRESS", help="run the jobs on this Ray cluster")
    add("--cpus", type=whole_number(1, 1024), help="on Ray, for each job (default: 1)")
    add("--gpus", type=float, help="on Ray, for each job (default: 0)")
    add("overrides", nargs="*", metavar="section.key=value", help="for every combination")


def run(arguments: Namespace) -> None:
    from lio.compute import runtime
    from lio.config.resolve import document_of, pairs_of
    from lio.sweep.driver import SCRATCH, Sweep
    from lio.sweep.executors import Local, OnRay
    from lio.sweep.metric import refuse_unknown_metric
    from lio.sweep.plan import Plan, share
    from lio.sweep.space import Space, validated

    if not arguments.ray and (arguments.cpus or arguments.gpus):
        raise InputError("--cpus and --gpus go with --ray; here, use --processes and run.device")
    if not 0 <= (arguments.gpus or 0) <= 1:
        raise InputError("a job uses one GPU at most, so --gpus is from 0 to 1")
    runtime.prepare()  # before a user's factory imports TensorFlow
    document, where = document_of(arguments.config)
    space = validated(Space, document.pop("sweep", None) or {}, f"{where}: sweep")
    more = {
        "vary": space.vary | pairs_of(arguments.vary),
        "samples": arguments.samples or space.samples,
    }
    space = validated(Space, dict(space) | more, "the sweep")
    plan = Plan(document, pairs_of(arguments.overrides), space.combinations())
    refuse_unknown_metric(arguments.metric, plan.configs.values())

    out, jobs = Path(arguments.out), plan.jobs(arguments.per_job)
    executor: Local | OnRay = Local(out / SCRATCH, arguments.processes)
    if arguments.ray:
        executor = OnRay(arguments.ray, arguments.cpus or 1, arguments.gpus or 0)
    sweep = Sweep(plan, jobs, out, executor)
    sweep.open(arguments.force)
    print(f"{len(plan.configs):,} combinations in {len(jobs):,} job{'s' * (len(jobs) > 1)}")
    if arguments.job:
        sweep.run(share(jobs, *arguments.job))
        print("When every share has ended, run the same command without --job to rank them.")
    else:
        sweep.run(jobs)
        sweep.conclude(arguments.metric)
    sweep.report_failures()
