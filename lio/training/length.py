"""A run's length in iterations, where only the game itself knows its time limit."""

from contextlib import closing

from lio.compute import runtime
from lio.config.settings import Config


def time_limit(config: Config) -> int:
    """Build the game in order to ask it. That also imports whatever the game needs."""
    runtime.start(config.run)
    from lio.assembly import build_game

    with closing(build_game(config)) as game:
        return game.spec.max_steps


def with_length(config: Config) -> Config:
    known = not config.env.factory and hasattr(config.env, "max_steps")  # to `resolve` already
    return config if known else config.with_length(time_limit(config))
