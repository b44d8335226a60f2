"""Film one episode of the trained agents as a GIF, showing who pays whom."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from lio.commands.options import add_checkpoint, whole_number


def add_arguments(parser: ArgumentParser) -> None:
    add_checkpoint(parser)
    parser.add_argument("--seed", type=int, help="whose agents (default: the run's first seed)")
    parser.add_argument(
        "--episode",
        type=whole_number(0, 100_000),
        default=0,
        help="another number, another episode",
    )
    parser.add_argument("--out", help="the GIF file (default: RUN/seed_K.gif)")


def run(arguments: Namespace) -> None:
    from lio.files.writing import output_path, replacing
    from lio.inspection.filming import film
    from lio.plot.animation import write_gif
    from lio.terminal import printable
    from lio.trained.saved import Saved

    output_path(arguments.out, Path("any.gif"))  # a wrong name is refused first
    saved = Saved(arguments.folder, arguments.iteration)
    (row,) = saved.rows([saved.seeds[0] if arguments.seed is None else arguments.seed])
    out = output_path(arguments.out, saved.path / f"seed_{saved.seeds[row]}.gif")
    episode = film(saved, row, arguments.episode)
    with replacing(out) as file:
        write_gif(episode, file)
    steps, total = len(episode.rewards), episode.rewards.sum()
    print(printable(f"{steps} step{'s' * (steps > 1)}, return {total:g}: {out}"))
