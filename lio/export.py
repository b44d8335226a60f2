"""`lio.parallel_env`: any tensor game as a PettingZoo environment."""

from typing import Any

import numpy as np
import tensorflow as tf
from gymnasium import spaces
from gymnasium.utils import seeding
from pettingzoo import ParallelEnv

from lio.assembly import build_game
from lio.compute import runtime
from lio.config.resolve import Overrides, Source, resolve
from lio.config.settings import Config
from lio.env.game import Game, legal_actions
from lio.errors import InputError

ByAgent = dict[str, Any]

_PICTURE_SIDE = 400
_PROGRAMS: dict[str, tuple[Game, Any]] = {}  # copies of a built-in game share one compiled step


def parallel_env(
    config: Source = "er_2_1", overrides: Overrides = (), render_mode: str | None = None
) -> "Exported":
    """The game of a preset, file or dict; the first two arguments are those of `lio.train`."""
    return Exported(resolve(config, overrides), render_mode)


def _program(config: Config) -> tuple[Game, Any]:
    rules = config.env.model_dump_json()
    if config.env.factory or rules not in _PROGRAMS:
        runtime.share_gpus()
        game = build_game(config)
        if game.spec.own_terms or any(game.spec.continuous):
            raise InputError("only a tensor game with discrete actions can be exported")
        _PROGRAMS[rules] = game, _compiled_step(game)
    return _PROGRAMS[rules]


def _compiled_step(game: Game) -> Any:
    def step(*arguments: Any) -> Any:
        state, outcome = game.step(*arguments)
        return state, outcome.reward[0], outcome.terminated[0], _shown(game, state)

    return tf.function(step, jit_compile=True, autograph=False)


def _shown(game: Game, state: Any) -> tuple[tf.Tensor, tf.Tensor]:
    view = game.observe(state)
    if view.turn:
        raise InputError("only a game whose agents all act at every step can be exported")
    return view.observation[0], legal_actions(game.spec, view)[0]


class Exported(ParallelEnv[str, np.ndarray, int]):
    """Each info has the agent's `action_mask`."""

    def __init__(self, config: Config, render_mode: str | None) -> None:
        if render_mode not in (None, "rgb_array"):
            raise InputError(f"render_mode is rgb_array or None, not {render_mode!r}")
        self.metadata = {"name": config.env.name, "render_modes": ["rgb_array"], "render_fps": 4}
        self._config, self.render_mode = config, render_mode
        self.game, self._step = _program(config)
        spec = self.game.spec
        self.possible_agents = spec.names
        self.agents: list[str] = []
        self._state: Any = None
        self.observation_spaces = dict(
            zip(spec.names, map(_box, spec.observation_shapes), strict=True)
        )
        self.action_spaces: dict[str, Any] = dict(
            zip(spec.names, map(spaces.Discrete, spec.n_actions), strict=True)
        )
        self.state_space = _box(self.game.whole_shape())
        self._rng, _ = seeding.np_random()

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds the episode so far, and the config from which the game is made again."""
        kept = {name: x for name, x in vars(self).items() if name not in ("game", "_step")}
        return kept | {"_state": _converted(self._state, np.asarray)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self.game, self._step = _program(self._config)
        self._state = _converted(self._state, tf.constant)  # only now is TensorFlow set up

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Any = None) -> tuple[ByAgent, ByAgent]:
        if seed is not None:
            self._rng, _ = seeding.np_random(seed)
        self.agents, self._steps = list(self.possible_agents), 0
        self._state = self.game.reset(tf.constant(self._noise(self.game.spec.reset_noise)))
        self._action: list[int] = []
        self.set_incentives({})
        return self._by_agent(*_shown(self.game, self._now))

    def set_incentives(self, incentives: dict[str, ByAgent]) -> None:
        """What `incentives[giver][recipient]` pays at the next step; some games show it."""
        names = self.possible_agents
        for name in {*incentives, *(name for each in incentives.values() for name in each)} - {
            *names
        }:
            raise InputError(f"{name!r} is none of the agents {names}")
        paid = [[incentives.get(giver, {}).get(name, 0) for name in names] for giver in names]
        self._incentives = np.array([paid], np.float32)

    def step(self, actions: ByAgent) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        if not self.agents:
            raise InputError("no episode is under way; call reset()")
        for agent in self.agents:
            if actions.get(agent) not in (space := self.action_spaces[agent]):
                raise InputError(f"{agent} needs an action in {space}, not {actions.get(agent)!r}")
        self._action = [int(actions[agent]) for agent in self.agents]
        self._state, reward, terminated, shown = self._step(
            self._now,
            np.array([self._action], np.int32),
            self._incentives,
            self._noise(self.game.spec.step_noise),
        )
        self.set_incentives({})
        self._steps += 1
        names, terminated = self.agents, bool(terminated)
        truncated = self._steps == self.game.spec.max_steps and not terminated
        self.agents = [] if terminated or truncated else names
        observations, infos = self._by_agent(*shown)
        rewards = dict(zip(names, reward.numpy().tolist(), strict=True))
        ends = dict.fromkeys(names, terminated), dict.fromkeys(names, truncated)
        return observations, rewards, *ends, infos

    def state(self) -> np.ndarray:
        return np.asarray(self.game.whole_state(self._now)[0])

    def render(self) -> np.ndarray | None:
        """The board; without one, a row per agent, with its last action's column lit."""
        if self.render_mode is None:
            return None
        if (board := self.game.board(self._now)) is not None:
            cells = board.cells
        else:
            shape = self.game.spec.n_agents, max(self.game.spec.n_actions)
            cells = np.repeat(225 + 15 * (np.indices(shape).sum(axis=0) % 2)[..., None], 3, axis=2)
            cells[range(len(self._action)), self._action] = 0, 114, 178
        scale = max(_PICTURE_SIDE // max(cells.shape[:2]), 1)
        return cells.astype(np.uint8).repeat(scale, axis=0).repeat(scale, axis=1)

    @property
    def _now(self) -> Any:
        if self._state is None:
            raise InputError("no episode has begun; call reset()")
        return self._state

    def _noise(self, size: int) -> np.ndarray:
        return np.maximum(self._rng.random((1, size), np.float32), np.float32(1e-8))

    def _by_agent(self, observation: Any, legal: Any) -> tuple[ByAgent, ByAgent]:
        spec, observation, legal = self.game.spec, observation.numpy(), legal.numpy()
        observations, infos = {}, {}
        for seat, name in enumerate(spec.names):
            observations[name] = observation[seat][tuple(map(slice, spec.observation_shapes[seat]))]
            infos[name] = {"action_mask": legal[seat, : spec.n_actions[seat]].astype(np.int8)}
        return observations, infos


def _box(shape: tuple[int, ...]) -> spaces.Box:
    return spaces.Box(-np.inf, np.inf, shape, np.float32)


def _converted(state: Any, convert: Any) -> Any:
    return None if state is None else tf.nest.map_structure(convert, state)
