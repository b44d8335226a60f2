"""Building a config's method, with the trained agents that `alg.seats` names."""

import itertools
from collections.abc import Mapping, Sequence

from lio.alg.method import Method
from lio.alg.pay import PaySettings
from lio.assembly import build, build_game
from lio.config.settings import Config
from lio.env.game import Game
from lio.env.wrappers.base import Wrapper
from lio.errors import InputError
from lio.trained.members import Members, Source, refuse_other_games
from lio.trained.seated import Frozen, Seated


def build_seated(config: Config, sources: Mapping[int, Sequence[Source]]) -> tuple[Game, Method]:
    seats = config.alg.seats
    if not seats:
        return build(config)
    for source in itertools.chain(*sources.values()):  # a name must meet the seat that it had
        if getattr(config.env, "agent_order", True) is None:
            config = config.updated(
                "env", agent_order=getattr(source.config.env, "agent_order", None)
            )
    spec = build_game(config).spec
    n_agents = spec.n_agents
    if max(seats) >= n_agents:
        raise InputError(f"alg.seats names seat {max(seats)}, but they are 0 to {n_agents - 1}")
    if isinstance(config.alg, PaySettings):
        givers = config.alg.reach(spec).givers.nonzero()[0].tolist()
        learners = tuple(k for k in givers if k not in seats or seats[k].learning)
        config = config.updated("alg", givers=learners)
    game, method = build(config)
    if isinstance(game, Wrapper):
        raise InputError(
            f"alg.seats needs learners that play the game as it is; {config.alg.name} does not"
        )

    frozen, learning = {}, {}
    for number, seat in seats.items():
        runs = sources[number]
        refuse_other_games({"this run": config} | {str(run.path): run.config for run in runs})
        rows = [run.rows(seat.seeds) for run in runs]
        if seat.learning:
            _refuse_unless_alike(config, runs[0], number)
            learning[number] = runs[0].learners_state(rows[0])
        else:
            members = Members(game, list(zip(runs, rows, strict=True)), seat.scripts)
            frozen[number] = Frozen(members.mixture, seat.draw == "episode", seat.pays, seat.acts)
    return game, Seated(method, frozen, learning)


def _refuse_unless_alike(config: Config, source: Source, seat: int) -> None:
    theirs = source.config.alg
    if seat in theirs.seats and theirs.seats[seat].acts and not theirs.seats[seat].learning:
        raise InputError(
            f"alg.seats.{seat}: that agent was frozen in {source.path}; name its own run"
        )
    if getattr(config.alg, "policies", None) or getattr(theirs, "policies", None):
        raise InputError(f"alg.seats.{seat}: an agent that goes on learning takes no alg.policies")
    for key in ("name", "learner", "normalize_observations", "normalize_rewards"):
        if getattr(theirs, key, None) != getattr(config.alg, key, None):
            raise InputError(
                f"alg.seats.{seat}: to go on learning, an agent needs this run's method, "
                f"but alg.{key} is {getattr(theirs, key)} in {source.path}"
            )
