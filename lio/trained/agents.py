"""One seed's trained agents, with NumPy in and out."""

import os
from collections.abc import Callable, Hashable, Mapping
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from lio.alg.core.tensors import tree_map
from lio.alg.core.trajectory import Steps, Trajectory, unless_waiting
from lio.alg.pay import GiverSettings
from lio.alg.wrappers.normalized import Normalized
from lio.env.game import GameSpec
from lio.errors import InputError
from lio.trained import inputs, own_terms
from lio.trained.deciding import Bucketed, checked_game_state, decide, with_game_state
from lio.trained.saved import Saved

_SIZES = (1, 16, 256, 4096)


def load(
    run: str | os.PathLike[str],
    seed: int | None = None,
    iteration: int | None = None,
    *,
    update_normalization: bool = False,
    method: Any = None,
    game: Any = None,
) -> "Agents":
    """The agents of one seed (default: the first) at one checkpoint (default: the latest).

    With `update_normalization`, their observation statistics go on learning from what they see.
    `method` and `game` are the classes that trained, where they cannot be imported by name.
    """
    saved = Saved(run, iteration, {"alg": method, "env": game})
    (row,) = saved.rows([saved.seeds[0] if seed is None else seed])
    return Agents(saved, row, update_normalization)


class Agents:
    """What `lio.load` returns. Agents are numbered from 0; docs/agents.md has the arguments."""

    def __init__(self, saved: Saved, row: int, update_normalization: bool = False) -> None:
        self._saved, self._row, self._player = saved, row, saved.player
        self.game, self.seed, self.iteration = saved.real_game, saved.seeds[row], saved.iteration
        self._state, self._weights = saved.shard([row]).method, saved.weights([row])
        self._statistics = None
        if update_normalization:
            if not isinstance(saved.method, Normalized) or self._player.sees_whole_state:
                raise InputError("these agents do not normalise their own observations")
            self._statistics = tree_map(tf.Variable, self._state.statistics)
        self._rng = np.random.default_rng()
        self._decide = Bucketed(self._decisions, _SIZES)
        self._give = Bucketed(self._incentives, _SIZES)

    def get_initial_state(self) -> np.ndarray:
        """An agent's recurrent state at the start of an episode; empty if it has none."""
        return np.zeros(self._player.memory_size, np.float32)

    def compute_single_action(
        self,
        obs: Any,
        agent: Any = 0,
        *,
        explore: bool = True,
        seed: int | None = None,
        full_fetch: bool = False,
        game_state: Any = None,
        policy_mapping_fn: Callable[[Any], int] | None = None,
        **optional: Any,
    ) -> Any:
        """`compute_actions` for one observation. Its other arguments have no batch axis here."""
        rows: dict[str, Any] = {name: [x] for name, x in optional.items() if x is not None}
        result = self.compute_actions(
            [obs],
            agent,
            explore=explore,
            seed=seed,
            full_fetch=full_fetch,
            game_state=game_state,
            policy_mapping_fn=policy_mapping_fn,
            **rows,
        )
        if not isinstance(result, tuple):
            return result[0]
        action, state, extras = result
        return action[0], state[0], {name: x[0] for name, x in extras.items()}

    def compute_actions(
        self,
        batch: Any,
        agent: Any = None,
        *,
        policy_mapping_fn: Callable[[Any], int] | None = None,
        explore: bool = True,
        seed: int | None = None,
        action_mask: Any = None,
        state: Any = None,
        ended: Any = None,
        prev_action: Any = None,
        prev_reward: Any = None,
        game_state: Any = None,
        full_fetch: bool = False,
    ) -> Any:
        """Actions in the shape of `batch`: a list, an array or `{env_id: {agent_id: obs}}`.

        With `state` or `full_fetch`, returns `(actions, next states, extras)`.
        """
        optional = {
            "action_mask": action_mask,
            "state": state,
            "ended": ended,
            "prev_action": prev_action,
            "prev_reward": prev_reward,
        }
        layout = _Layout(batch)
        if isinstance(batch, Mapping):
            if agent is not None:
                raise InputError(
                    "a nested batch names its agents; use policy_mapping_fn, not agent"
                )
            agent = [agent_id for _, agent_id in layout.paths]
        if policy_mapping_fn:
            is_one_id = isinstance(agent, tuple) and agent in own_terms.ids(self.game)
            many = isinstance(agent, list | tuple | np.ndarray) and not is_one_id
            agent = list(map(policy_mapping_fn, agent)) if many else policy_mapping_fn(agent)
        rows = inputs.batch_of(
            self.game,
            self._player,
            layout.flat(batch, "batch"),
            0 if agent is None else agent,
            self._generator(seed),
            explore,
            **{name: layout.flat(x, name) for name, x in optional.items() if x is not None},
        )
        rows = with_game_state(rows, self.game, game_state, self._player.sees_whole_state)
        if self._statistics is not None:
            self._learn_statistics(rows)

        results = self._decide(rows)
        actions = layout.like(own_terms.answers(self.game, results.pop("action"), rows.agent))
        states = layout.like(results.pop("state"))
        if state is None and not full_fetch:
            return actions
        return actions, states, {name: layout.like(x) for name, x in results.items()}

    def compute_incentives(
        self,
        obs: Any,
        actions: Any,
        *,
        spent: Any = None,
        income: Any = None,
        rewards: Any = None,
        next_obs: Any = None,
        terminated: Any = None,
        step: Any = 0,
        game_state: Any = None,
        explore: bool = True,
        action_noise: float = 0.0,
        seed: int | None = None,
    ) -> np.ndarray:
        """Who pays whom: `[giver, recipient]`, from every agent's observation and action.

        With `[game, agent]` actions, and observations to match, the result has a `game` axis too.
        """
        spec, rng = self.game.spec, self._generator(seed)
        settings = self._saved.config.alg
        single = isinstance(actions, Mapping) or not (
            len(actions) and _holds_agents(actions[0], spec)
        )
        if income is None and self._player.needs_income:
            raise InputError(
                "these givers pay out of their rewards at the step before; pass income"
            )
        after_step = self._player.needs_results and not self._player.pays_from_whole_state
        if after_step and self._player.memory_size and self._saved.method.core.pays_by_memory:
            raise InputError("these givers pay by a network with memory; see `lio payments`")
        if after_step and (rewards is None or next_obs is None):
            raise InputError("these givers pay after the step; pass its rewards and next_obs")
        amounts = {"spent": spent, "income": income, "rewards": rewards, "terminated": terminated}
        if single:
            obs, actions, next_obs = [obs], [actions], [next_obs]
            amounts = {name: x if x is None else [x] for name, x in amounts.items()}
        rows = inputs.gifts_of(self.game, obs, actions, amounts, rng, explore)
        following = (
            inputs.gifts_of(self.game, next_obs, actions, {}, rng, explore) if after_step else rows
        )
        steps = inputs.indices(step, "step", len(actions), spec.max_steps)
        whole = self._player.pays_from_whole_state
        state = checked_game_state(self.game, game_state, len(actions)) if whole else ()
        incentives = self._give((*rows, following[0], steps, state))["incentives"]
        if action_noise:
            if not (action_noise > 0 and isinstance(settings, GiverSettings)):
                raise InputError("action_noise must be positive, and needs an alg.max_incentive")
            incentives += settings.reach(spec).graph * rng.normal(0, action_noise, incentives.shape)
            least = getattr(settings, "min_incentive", 0)
            incentives = np.clip(incentives, least, settings.max_incentive)
        result: np.ndarray = incentives[0] if single else incentives
        return result

    def policy_model(self, agent: int = 0) -> keras.Model:
        """observation → logits, as a Keras model of its own."""
        return self._model("policy", agent)

    def incentive_model(self, agent: int = 0) -> keras.Model:
        """[observation, the others' one-hot seen actions] → a logit per recipient."""
        return self._model("incentive", agent)

    def _model(self, name: str, agent: int) -> keras.Model:
        learners = self._saved.method.spec.n_agents
        agent = int(inputs.indices(own_terms.seats(self.game, agent), "agent", 1, learners)[0])
        models = self._saved.method.models(self._current(self._state), agent)
        if name not in models:
            raise InputError(f"agent {agent} of {self._saved.path} has no {name} network")
        return models[name]

    def _generator(self, seed: int | None) -> np.random.Generator:
        return self._rng if seed is None else np.random.default_rng(seed)

    def _current(self, holder: Any) -> Any:
        if self._statistics is None:
            return holder
        return holder._replace(statistics=tree_map(tf.convert_to_tensor, self._statistics))

    def _learn_statistics(self, rows: inputs.Batch) -> None:
        own = tf.one_hot(rows.agent, self.game.spec.n_agents, axis=0)[None, :, :, None]
        seen = tf.constant(rows.observation)[None, None, :, None]
        updated = self._current(self._state).statistics.updated(seen, own)
        tree_map(lambda variable, value: variable.assign(value), self._statistics, updated)

    def _decisions(self, rows: inputs.Batch) -> dict[str, tf.Tensor]:
        weights, state = self._current(self._weights), self._current(self._state)
        return decide(self.game, self._player, weights, rows, by_replica=False, state=state)

    def _incentives(self, rows: tuple[tf.Tensor, ...]) -> dict[str, tf.Tensor]:
        def as_step(x: tf.Tensor) -> tf.Tensor:
            return tf.transpose(x, [1, 0, *range(2, x.shape.rank)])[None, :, :, None]

        (
            observation,
            action,
            acted,
            noise,
            spent,
            income,
            reward,
            terminated,
            following,
            step,
            state,
        ) = rows
        seen = unless_waiting(self.game.seen_action(action), acted)
        steps = tree_map(as_step, Steps(observation, action, seen, acted, noise, income=income))
        if self._player.needs_results:
            sizes = np.array(self.game.spec.n_actions)
            own = np.arange(sizes.max()) < sizes[:, None, None, None]
            played = Trajectory(
                observations=tf.concat([steps.observation, as_step(following)], axis=3),
                legal=tf.broadcast_to(own, [*steps.acted.shape, sizes.max()]),
                **{name: getattr(steps, name) for name in ("action", "seen_action", "acted")},
                reward=as_step(reward),
                terminated=as_step(terminated),
                incentives=(),
                counts={},
                conditions={},
                first_step=tf.broadcast_to(step, steps.acted.shape[:3]),
            )
            if self._player.pays_from_whole_state:
                whole = as_step(self.game.whole_state(state)[:, None])
                played = played._replace(whole=tf.concat([whole, whole], axis=3))
            steps, before_step = steps._replace(results=played), None
        else:
            before_step = as_step(spent)[..., 0]
        incentives, _ = self._player.transfers(self._current(self._weights), steps, before_step)
        return {"incentives": tf.transpose(incentives[0, ..., 0], [2, 0, 1])}


class _Layout:
    """How a batch was laid out, so that other arguments and the answers can match it."""

    def __init__(self, batch: Any) -> None:
        self.batch = batch
        self.paths: list[tuple[Hashable, Hashable]] = []
        if isinstance(batch, Mapping):
            if not all(isinstance(each, Mapping) for each in batch.values()):
                raise InputError("a dict batch must be nested, as {env_id: {agent_id: obs}}")
            self.paths = [(env, agent) for env, each in batch.items() for agent in each]
        elif not isinstance(batch, list | tuple) and not np.ndim(batch):
            raise InputError("a batch must be a list, an array or {env_id: {agent_id: obs}}")

    def flat(self, values: Any, name: str) -> Any:
        if not isinstance(self.batch, Mapping):
            return values
        try:
            if name == "ended":  # by environment
                return [values[env] for env, _ in self.paths]
            return [values[env][agent] for env, agent in self.paths]
        except (KeyError, TypeError, IndexError):
            raise InputError(f"{name} must have the same keys as the batch") from None

    def like(self, rows: np.ndarray) -> Any:
        if not isinstance(self.batch, Mapping | list | tuple):
            return rows
        each = iter(rows.tolist() if rows.ndim == 1 else rows)
        if isinstance(self.batch, Mapping):
            return {env: {agent: next(each) for agent in own} for env, own in self.batch.items()}
        return list(each)


def _holds_agents(first: Any, spec: GameSpec) -> bool:
    """Whether the first entry of some actions is a whole game's, and not agent 0's own."""
    if isinstance(first, Mapping):
        return True
    if not (isinstance(first, list | tuple) or np.ndim(first)):
        return False
    is_box = bool(spec.continuous) and spec.continuous[0]
    return not is_box or first[0] is None or np.ndim(first[0]) > 0
