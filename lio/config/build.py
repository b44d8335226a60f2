"""From a Config to its game and method."""

import inspect

from lio.alg.method import Method
from lio.alg.normalized import Normalized
from lio.config.factories import factory_of
from lio.config.settings import Config
from lio.env.base_settings import InputError
from lio.env.game import Game
from lio.env.settings import KeywordSettings


def build(config: Config) -> tuple[Game, Method]:
    """The game comes wrapped as the method needs it. `build_seated` adds `alg.seats`."""
    factory = factory_of(config, "alg")
    game = getattr(factory, "wrap", Method.wrap)(build_game(config), config.alg)
    method = factory(config.alg, game.spec)
    if not isinstance(method, Method):
        raise InputError(f"alg.factory made a {type(method).__name__}, not a lio.alg.Method")
    return game, Normalized(method) if config.alg.normalize_observations else method


def build_game(config: Config) -> Game:
    factory = factory_of(config, "env")
    if isinstance(config.env, KeywordSettings):
        try:
            inspect.signature(factory).bind(**config.env.kwargs)
        except TypeError as error:
            raise InputError(f"env.kwargs do not fit {config.env.factory}: {error}") from None
        game = factory(**config.env.kwargs)
    else:
        game = factory(config.env)
    if not isinstance(game, Game):
        raise InputError(f"env.factory made a {type(game).__name__}, not a lio.env.Game")
    return game
