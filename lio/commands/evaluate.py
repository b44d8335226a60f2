"""Play fresh episodes from a checkpoint, and report each seed as a table and as CSV."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from lio.commands.options import add_checkpoint, whole_number


def add_arguments(parser: ArgumentParser) -> None:
    add_checkpoint(parser)
    parser.add_argument(
        "--episodes",
        type=whole_number(1, 100_000),
        help="per seed (default: the run's run.final_eval_episodes)",
    )
    parser.add_argument("--greedy", action="store_true", help="play the most likely actions")
    parser.add_argument(
        "--own-code", action="store_true", help="run the copy of the source that the run keeps"
    )
    parser.add_argument(
        "--out", help="the CSV file (default: RUN/evaluation.csv, or evaluation_greedy.csv)"
    )


def run(arguments: Namespace) -> None:
    from lio.files.writing import output_path, write_text
    from lio.runs.columns import HEADLINES, LEADING
    from lio.terminal import printable

    default = Path(arguments.folder, f"evaluation{'_greedy' * arguments.greedy}.csv")
    out = output_path(arguments.out, default)
    if arguments.own_code:
        from lio.runs.own_code import run_with_own_code

        flags = [
            f"--{name}={x}"
            for name in ("iteration", "episodes")
            if (x := vars(arguments)[name]) is not None
        ]
        flags += [f"--out={out.resolve()}", *["--greedy"] * arguments.greedy]
        run_with_own_code(Path(arguments.folder), arguments.iteration, ["evaluate", *flags])
        return
    from lio.inspection.evaluate import evaluation_table
    from lio.trained.saved import Saved

    saved = Saved(arguments.folder, arguments.iteration)
    table = evaluation_table(saved, arguments.episodes, arguments.greedy)
    write_text(out, table.to_csv(index=False, float_format="%.7g", lineterminator="\n"))

    by_seed = table.set_index("seed")
    by_seed.loc["mean"] = by_seed.mean(numeric_only=True)
    overview = by_seed.filter([*LEADING, *HEADLINES, "cleaners", "harvesters"])
    print(f"iteration {saved.iteration:,}, {table['episodes'][0]:,} episodes per seed\n")
    print(overview.reset_index().to_string(index=False, float_format="%.2f", na_rep="-"))
    for giver in range(saved.game.spec.n_agents * bool(saved.game.spec.probes)):
        probes = by_seed.filter(regex=rf"^probe_.*_{giver}$")
        probes.columns = probes.columns.str.removeprefix("probe_").str.removesuffix(f"_{giver}")
        print(f"\nwhat agent {giver} pays a scripted partner over an episode")
        print(probes.reset_index().to_string(index=False, float_format="%.2f", na_rep="-"))
    for seed, at in table.loc[table["diverged_at"] > 0, ["seed", "diverged_at"]].to_numpy():
        print(f"seed {seed} went non-finite at iteration {at:,}, and is not in the mean")
    print(printable(f"\nevery column: {out}"))
