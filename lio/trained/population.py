"""`lio.Population`: agents from any seeds, checkpoints and runs, acting in one compiled call."""

import os
from collections.abc import Iterable
from typing import Any

import numpy as np
import tensorflow as tf

from lio.alg.core.tensors import tree_map
from lio.errors import InputError
from lio.trained import inputs, own_terms
from lio.trained.agents import Agents
from lio.trained.deciding import Bucketed, decide, with_game_state
from lio.trained.members import Members, refuse_other_games
from lio.trained.saved import Saved

_SIZES = (8, 64, 512)  # each row holds a member's weights, so larger batches go in parts


class Population:
    def __init__(
        self, members: Iterable[str | os.PathLike[str] | Agents], scripts: Iterable[str] = ()
    ) -> None:
        """A run folder adds all its seeds, and what `lio.load` returned adds that one."""
        sources = []
        for member in [members] if isinstance(members, str | os.PathLike | Agents) else members:
            saved = member._saved if isinstance(member, Agents) else Saved(member)
            sources.append((saved, [member._row] if isinstance(member, Agents) else saved.rows()))
        if not sources:
            raise InputError("a population needs at least one run, which says what the game is")
        refuse_other_games({str(saved.path): saved.config for saved, _ in sources})
        scripts = [scripts] if isinstance(scripts, str) else list(scripts)
        self.game = sources[0][0].real_game
        self._members = Members(self.game, sources, scripts)
        self._mixture = self._members.mixture
        self._needs_game_state = bool(scripts) or self._mixture.sees_whole_state
        self._rng = np.random.default_rng()
        self._decide = Bucketed(self._decisions, _SIZES)
        self.labels = [member.label for member in self._members.each]

    def __len__(self) -> int:
        return len(self.labels)

    def sample(self, games: int, seed: int | None = None) -> np.ndarray:
        """A member's index for each game, drawn uniformly."""
        return self._generator(seed).integers(len(self), size=games)

    def gather(self, members: Any) -> list[tuple[np.ndarray, Any]]:
        """For each source: which of `members` are its own, and their stacked weights."""
        members = inputs.indices(members, "a member", np.size(members), len(self))
        drawn = self._mixture.gather(tf.constant(members))
        return [
            (np.flatnonzero(mine), tree_map(lambda w, own=mine: w[own].numpy(), weights))
            for weights, mine in zip(*drawn, strict=True)
        ]

    def get_initial_state(self, games: int) -> np.ndarray:
        return np.zeros((games, self._mixture.memory_size), np.float32)

    def compute_actions(
        self,
        obs: Any,
        members: Any,
        agent: Any = 0,
        *,
        aux: Any = None,
        game_state: Any = None,
        explore: bool = True,
        seed: int | None = None,
        action_mask: Any = None,
        state: Any = None,
        ended: Any = None,
        prev_action: Any = None,
        prev_reward: Any = None,
    ) -> tuple[np.ndarray, np.ndarray]:
        """Row k is answered by member `members[k]` in seat `agent`. Returns actions and states.

        `aux` is `[row, feature]`, joined to the end of each observation. The other arguments
        are as for `Agents`.
        """
        if aux is not None:
            if np.ndim(obs) != 2 or np.ndim(aux) != 2 or len(aux) != len(obs):
                raise InputError("aux joins vector observations: both must be [row, feature]")
            obs = np.hstack([obs, aux])
        rng, history = self._generator(seed), (state, ended, prev_action, prev_reward)
        rows = inputs.batch_of(
            self.game, self._mixture, obs, agent, rng, explore, action_mask, *history
        )
        rows = rows._replace(member=inputs.indices(members, "a member", len(obs), len(self)))
        results = self._decide(with_game_state(rows, self.game, game_state, self._needs_game_state))
        return own_terms.answers(self.game, results["action"], rows.agent), results["state"]

    def _decisions(self, rows: inputs.Batch) -> dict[str, tf.Tensor]:
        weights = self._mixture.gather(rows.member)
        return decide(self.game, self._mixture, weights, rows, by_replica=True)

    def _generator(self, seed: int | None) -> np.random.Generator:
        return self._rng if seed is None else np.random.default_rng(seed)
