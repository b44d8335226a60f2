"""Building a config's method, with the trained agents that `alg.seats` names."""

from lio.alg.method import Method
from lio.alg.seated import Frozen, Seated
from lio.config.build import build, build_game
from lio.config.settings import Config
from lio.env.base_settings import InputError
from lio.env.game import Game
from lio.env.wrappers.base import Wrapper
from lio.trained.members import Members
from lio.trained.saved import Saved, refuse_other_games


def build_seated(config: Config) -> tuple[Game, Method]:
    seats = config.alg.seats
    if not seats:
        return build(config)
    n_agents = build_game(config).spec.n_agents
    if max(seats) >= n_agents:
        raise InputError(f"alg.seats names seat {max(seats)}, but they are 0 to {n_agents - 1}")
    if hasattr(config.alg, "givers"):
        givers = range(n_agents) if config.alg.givers is None else config.alg.givers
        config = config.updated(
            "alg", givers=tuple(k for k in givers if k not in seats or seats[k].learning)
        )
    game, method = build(config)
    if isinstance(game, Wrapper):
        raise InputError(
            f"alg.seats needs learners that play the game as it is; {config.alg.name} does not"
        )

    frozen, learning = {}, {}
    for number, seat in seats.items():
        runs = [Saved(run, seat.iteration) for run in seat.runs]
        refuse_other_games({"this run": config} | {str(run.path): run.config for run in runs})
        sources = [(run, run.rows(seat.seeds)) for run in runs]
        if seat.learning:
            learning[number] = runs[0].method_arrays(sources[0][1])
        else:
            members = Members(game, sources, seat.scripts)
            frozen[number] = Frozen(members.mixture, seat.draw == "episode")
    return game, Seated(method, frozen, learning)
