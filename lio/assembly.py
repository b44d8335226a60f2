"""From a Config to its game and method."""

import inspect
import warnings
from functools import partial

from lio.alg.learners.plain import parts_of
from lio.alg.method import Method
from lio.alg.pay import GraphSettings
from lio.alg.wrappers.normalized import Normalized
from lio.alg.wrappers.scaled_rewards import Rescaled, ScaledRewards
from lio.config.factories import factory_of
from lio.config.settings import Config
from lio.env.game import Game
from lio.env.settings import GameSettings, KeywordSettings
from lio.errors import InputError


def build(config: Config) -> tuple[Game, Method]:
    """The game comes wrapped as the method needs it. `build_seated` adds `alg.seats`."""
    game = wrapped(config, build_game(config))
    may_pay = config.alg.model_dump(exclude_defaults=True).get("may_pay")
    if game.spec.own_terms and may_pay == "neighbours":
        message = "an outside game reports no neighbours, so alg.may_pay=neighbours limits nothing"
        warnings.warn(message, stacklevel=2)
    if isinstance(config.alg, GraphSettings) and config.alg.may_pay:
        config.alg.reach(game.spec)  # refuses an agent that the game lacks
    parts = parts_of(config.alg, game.spec)
    encoding, spec = parts.encoding() if config.alg.normalize_observations else (None, game.spec)
    method = factory_of(config, "alg")(config.alg.for_game(spec.max_steps), spec)
    if not isinstance(method, Method):
        raise InputError(f"alg.factory made a {type(method).__name__}, not a lio.alg.Method")
    if config.alg.normalize_rewards:
        method = ScaledRewards(method, parts.reward_measure)
    if config.env.reward_drift or config.alg.floats()["reward_scale"] != 1:
        length = config.env.drift_iterations or config.run.iterations
        method = Rescaled(method, config.env.reward_drift, length)
    return game, Normalized(method, encoding, game.spec) if encoding else method


def wrapped(config: Config, game: Game) -> Game:
    """Return `game` as the method's learners meet it."""
    wrap = getattr(factory_of(config, "alg"), "wrap", Method.wrap)
    return wrap(game, config.alg.for_game(game.spec.max_steps))


def build_game(config: Config) -> Game:
    factory, env = factory_of(config, "env"), config.env
    if not isinstance(env, KeywordSettings):
        game = factory(env)
        if not isinstance(game, Game):
            raise InputError(f"env.factory made a {type(game).__name__}, not a lio.env.Game")
        return game

    if env.name == "outside" and not env.factory:
        raise InputError("name your game, as in env.factory=my_module:MyEnv")
    try:
        inspect.signature(factory).bind(**env.kwargs)
    except TypeError as error:
        raise InputError(f"env.kwargs do not fit {env.factory}: {error}") from None
    # PettingZoo and Gymnasium are imported only for a factory like this.
    from lio.env.adapters.copies import made
    from lio.env.adapters.game import OutsideGame
    from lio.env.adapters.protocols import is_in_jax

    make = partial(factory, **env.kwargs)
    game = made(make)
    if isinstance(game, Game):
        for key in env.model_dump(exclude_defaults=True).keys() - {
            *GameSettings.model_fields,
            "kwargs",
        }:
            raise InputError(f"env.{key} is for games in Python; a lio.env.Game takes env.kwargs")
        return game
    if not (hasattr(game, "reset") and hasattr(game, "step")):
        raise InputError(
            f"env.factory made a {type(game).__name__}, not a lio.env.Game, "
            "or a PettingZoo, RLlib-style or JaxMARL environment"
        )
    if is_in_jax(game):
        from lio.env.adapters.jax_game import JaxGame  # JAX is an extra

        return JaxGame(game, env)
    return OutsideGame(game, make, env, config.run.env_workers, config.run.env_timeout)
