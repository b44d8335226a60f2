"""Find out whether incentives help in a game, or run a study of several games and methods."""

from argparse import ArgumentParser, Namespace

from lio.commands.options import add_names, add_workers


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("words", nargs="*", metavar="STUDY | section.key=value", help="a name or a YAML file")
    add("--config", help="in place of a study: one game, as a preset or a YAML file")
    add("--out", help="the same command resumes there (default: results/study_NAME)")
    add_names(parser, "--games", "A,B", "only these of the study's games")
    add_names(parser, "--methods", "A,B", "train only these methods")
    add_names(parser, "--add", "METHOD", "one more row: a name, or module:Class")
    add("--retrain", action="store_true", help="do not reuse the committed runs")
    add_workers(parser)


def run(arguments: Namespace) -> None:
    from lio.studies.study import study

    words = list(arguments.words)
    file = words.pop(0) if words and "=" not in words[0] else None
    unused = ("words", "run", "command")
    study(file, words, **{key: x for key, x in vars(arguments).items() if key not in unused})
