"""Play every seed of these runs with every other, and report it as CSV and heat maps."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from lio.commands.options import whole_number


def add_arguments(parser: ArgumentParser) -> None:
    count = whole_number(1, 100_000)
    parser.add_argument("runs", nargs="+", metavar="RUN", help="run folders of one game")
    parser.add_argument("--script", action="append", default=[], help="add a scripted member")
    parser.add_argument("--episodes", type=count, default=100, help="per team (default: 100)")
    parser.add_argument(
        "--teams", type=whole_number(1, 64), default=4, help="per pair, with more than two seats"
    )
    parser.add_argument("--out", help="the folder to write to (default: the first run's)")


def run(arguments: Namespace) -> None:
    from lio.analysis.cells import as_csv
    from lio.analysis.crossplay import summary
    from lio.files.writing import write_text
    from lio.inspection.crossplay import CrossPlay
    from lio.plot.crossplay import heat_maps
    from lio.terminal import printable
    from lio.trained.members import Members, refuse_other_games
    from lio.trained.saved import Saved

    runs = [Saved(run) for run in {Path(run).resolve(): run for run in arguments.runs}.values()]
    refuse_other_games({str(saved.path): saved.config for saved in runs})
    game = runs[0].real_game
    members = Members(game, [(saved, saved.rows()) for saved in runs], arguments.script)
    out = Path(arguments.out or runs[0].path)
    out.mkdir(parents=True, exist_ok=True)
    table = CrossPlay(game, members, arguments.episodes, arguments.teams).table()
    write_text(out / "crossplay.csv", as_csv(table))
    heat_maps(table, [member.label for member in members.each], out / "crossplay.png")
    print(printable(f"{summary(table)}\n{out / 'crossplay.csv'}\n{out / 'crossplay.png'}"))
