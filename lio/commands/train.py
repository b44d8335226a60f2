"""Train every seed of an experiment."""

from argparse import ArgumentParser, Namespace

from lio.terminal import printable


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--config", help="a preset, GAME or GAME/METHOD, or a YAML file")
    parser.add_argument("--out", help="the run folder (default: a new one under results/)")
    parser.add_argument(
        "--resume", action="store_true", help="go on from the last checkpoint, if there is one"
    )
    parser.add_argument(
        "--force", action="store_true", help="resume although settings or source have changed"
    )
    parser.add_argument(
        "--payments", action="store_true", help="then draw who pays whom, as `lio payments` does"
    )
    parser.add_argument(
        "overrides", nargs="*", metavar="section.key=value", help="such as run.seeds=5"
    )


def run(arguments: Namespace) -> None:
    from lio.training.train import train

    trained = train(
        arguments.config,
        arguments.overrides,
        out=arguments.out,
        resume=arguments.resume,
        force=arguments.force,
    )
    if arguments.payments:
        from lio.inspection.payments import payments

        payments(trained, out=(out := trained.path / "payments.png"))
        print(printable(f"who pays whom: {out}"))
