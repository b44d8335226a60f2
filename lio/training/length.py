"""A run's length in iterations, where only the game itself knows its time limit."""

from contextlib import closing

from lio.compute import runtime
from lio.config.settings import Config


def with_length(config: Config) -> Config:
    """Where only the game knows its time limit, build it in order to ask."""
    if not config.env.factory and hasattr(config.env, "max_steps"):  # `resolve` has done it
        return config
    runtime.start(config.run)
    from lio.assembly import build_game

    with closing(build_game(config)) as game:
        if game.spec.own_terms and not game.spec.on_host:  # a JAX game, whose limit is saved
            config = config.updated("env", max_steps=game.spec.max_steps)
        return config.with_length(game.spec.max_steps)
