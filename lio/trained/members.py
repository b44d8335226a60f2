"""The members of a population, gathered from runs and scripts."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from lio.config.settings import Config
from lio.config.suggestions import nearest
from lio.env.game import Game
from lio.env.settings import NOT_RULES
from lio.errors import InputError
from lio.trained.mixtures import Group, Mixture, Script

if TYPE_CHECKING:
    from lio.trained.saved import Saved

Source: TypeAlias = "Saved"  # which builds on this module, because a run may have seats


class Member(NamedTuple):
    label: str
    seed: int  # of its training; 0 for a script


class Members:
    def __init__(
        self,
        game: Game,
        sources: Sequence[tuple[Source, Sequence[int]]],
        scripts: Iterable[str] = (),
    ) -> None:
        """`sources` are checkpoints of `game`, each with the rows to take from it."""
        self.each: list[Member] = []
        groups = []
        for saved, rows in sources:
            groups.append(Group(saved.player, saved.weights(rows), len(rows)))
            name = _name(saved, [other for other, _ in sources])
            self.each += [Member(f"{name} seed {saved.seeds[r]}", saved.seeds[r]) for r in rows]
        known = game.observe(game.example_state()).scripts
        for script in scripts:
            if script not in known:
                hint = nearest(script, known) if known else "it has none"
                raise InputError(f"this game has no script {script!r}; {hint}")
            groups.append(Group(Script(script), (), 1))
            self.each.append(Member(script, 0))
        if not groups:
            raise InputError("a population needs at least one member")
        self.mixture = Mixture(groups)


def _name(saved: Source, everyone: Sequence[Source]) -> str:
    """As short as tells it from the others."""
    path = saved.path.resolve()
    paths: set[Any] = {other.path.resolve() for other in everyone}
    name = path.name if [p.name for p in paths].count(path.name) == 1 else os.fspath(saved.path)
    iterations = {other.iteration for other in everyone if other.path.resolve() == path}
    return f"{name} at {saved.iteration}" if len(iterations) > 1 else name


def refuse_other_games(configs: Mapping[str, Config]) -> None:
    """`configs` are by name. The success threshold and any drift are no part of a game's rules."""
    (first, rules), *rest = ((name, config.as_dict()["env"]) for name, config in configs.items())
    for name, others in rest:
        for key in (key for key in rules | others if key not in NOT_RULES):
            is_unset = key == "agent_order" and None in (rules.get(key), others.get(key))
            if rules.get(key) != others.get(key) and not is_unset:
                raise InputError(
                    f"{first} and {name} are of different games: "
                    f"env.{key} is {rules.get(key)!r} in one and {others.get(key)!r} in the other"
                )
