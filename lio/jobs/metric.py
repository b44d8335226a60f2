"""Refusing a `--metric` that no job will log, before anything trains."""

from collections.abc import Iterable
from contextlib import closing

from lio.compute import runtime
from lio.config.settings import Config
from lio.config.suggestions import nearest
from lio.errors import InputError
from lio.runs.columns import LEADING, column_names


def refuse_unknown_metric(metric: str, configs: Iterable[Config], where: str = "--metric") -> None:
    known = dict.fromkeys(LEADING)
    for config in {_kind(config): config for config in configs}.values():
        if metric in known:
            return
        try:
            known |= dict.fromkeys(_columns(config))
        except Exception:  # its job will say what is wrong, and may be the one with this column
            return
    if metric not in known:
        raise InputError(f"{where}: there is no column {metric!r}; {nearest(metric, known)}")


def _kind(config: Config) -> str:
    """Configs that differ only in numbers of `run` and `alg` log the same columns."""
    return repr([config.env, *(x for _, x in config.alg if not isinstance(x, int | float))])


def _columns(config: Config) -> list[str]:
    """Trace the program on the CPU, without compiling or running it."""
    config = config.updated("run", device="cpu", compile=True).completed()
    runtime.start(config.run)
    import tensorflow as tf

    from lio.compute.shards import initializer
    from lio.trained.saved import seat_sources
    from lio.trained.seating import build_seated
    from lio.training.program import Program

    game, method = build_seated(config, seat_sources(config, None))
    with closing(game):
        program = Program(game, method, config.run, initializer(method, 1)(tf.constant([0])))
    return column_names(program.measures_layout, program.metrics_layout)
