"""The test that every game must pass."""

from typing import Any

import numpy as np
import tensorflow as tf

from lio.env.game import Game, GameSpec, Outcome, View, legal_actions

BATCH = 7


def check(game: Any, steps: int = 20) -> None:
    """Play `game` at random, and raise AssertionError at the first rule of `Game` that it breaks.

    Shapes and types must match the spec, numbers be finite, padding be zero, the episodes of a
    batch be independent, and compiled and eager results agree. A game in Python must keep to its
    spaces and its interface, and play the same twice from one seed.
    """
    if not isinstance(game, Game):
        from lio.env.adapters.random_play import check_outside  # PettingZoo is slow to import

        check_outside(game, steps)
        return
    spec, rng = game.spec, np.random.default_rng(0)
    _require(
        len(spec.observation_shapes) == spec.n_agents,
        "spec.observation_shapes and spec.n_actions must each have one entry per agent",
    )

    def uniform(*shape: int) -> tf.Tensor:
        return tf.constant(rng.uniform(1e-6, 1 - 1e-6, (BATCH, *shape)), tf.float32)

    reset, observe, step = _Checked(game.reset), _Checked(game.observe), _Checked(game.step)
    state = reset(uniform(spec.reset_noise))
    for _ in range(steps):
        view = observe(state)
        _check_view(spec, view)
        preference = tf.where(
            legal_actions(spec, view), uniform(spec.n_agents, max(spec.n_actions)), -1.0
        )
        action = tf.argmax(preference, axis=-1, output_type=tf.int32)
        seen = game.seen_action(action).numpy()
        _require(
            seen.shape == action.shape and ((seen >= 0) & (seen < spec.seen_sizes)).all(),
            "seen_action must give each agent a value below spec.n_seen_actions",
        )
        gifts = uniform(spec.n_agents, spec.n_agents) * (1 - tf.eye(spec.n_agents))
        noise = uniform(spec.step_noise)
        following, outcome = step(state, action, gifts, noise)
        _check_outcome(spec, outcome)
        _require(
            _layout(following) == _layout(state),
            f"step must keep the state's layout: {_layout(state)} became {_layout(following)}",
        )
        _require(
            spec.observes_incentives
            or _close((following, outcome), game.step(state, action, 0 * gifts, noise)),
            "step reads its incentives, so spec.observes_incentives must be True",
        )
        state = _restart_ended(outcome.terminated, game.reset(uniform(spec.reset_noise)), following)


class _Checked:
    """One of a game's functions, checked for purity at every call."""

    def __init__(self, function: Any) -> None:
        self.function = function
        self.compiled = tf.function(function, jit_compile=True, autograph=False)

    def __call__(self, *arguments: Any) -> Any:
        name, result = self.function.__name__, self.function(*arguments)
        for leaf in _leaves(result):
            _require(
                tf.is_tensor(leaf) and leaf.shape[:1] == [BATCH],
                f"everything that {name} returns must be a tensor that leads with the batch axis",
            )
            _require(np.isfinite(leaf).all(), f"{name} returned NaN or infinity")
        _require(
            _close(result, self.function(*arguments)),
            f"{name} is not pure: keep state in the state, and take randomness from `noise`",
        )
        _require(
            _close(_rows(result, [4, 1]), self.function(*_rows(arguments, [4, 1]))),
            f"{name} mixes the episodes of a batch",
        )
        _require(_close(result, self.compiled(*arguments)), f"{name} differs when compiled")
        return result


def _check_view(spec: GameSpec, view: View) -> None:
    _check_tensor(
        "observation", view.observation, tf.float32, spec.n_agents, *spec.observation_shape
    )
    for agent, shape in enumerate(spec.observation_shapes):
        padding = view.observation[:, agent].numpy().copy()
        padding[(slice(None), *map(slice, shape))] = 0
        _require(not padding.any(), f"agent {agent}'s observation must be zero beyond {shape}")
    if view.legal is not None:
        _check_tensor("legal", view.legal, tf.bool, spec.n_agents, max(spec.n_actions))
    _require(legal_actions(spec, view).numpy().any(axis=-1).all(), "an agent has no legal action")


def _check_outcome(spec: GameSpec, outcome: Outcome) -> None:
    _check_tensor("reward", outcome.reward, tf.float32, spec.n_agents)
    _check_tensor("terminated", outcome.terminated, tf.bool)
    if outcome.neighbours is not None:
        _check_tensor("neighbours", outcome.neighbours, tf.bool, spec.n_agents, spec.n_agents)
    for name, count in outcome.counts.items():
        _require(
            count.shape.rank in (2, 3),
            f"counts[{name!r}] must be [batch, agent] or [batch, agent, agent]",
        )
    for name, condition in outcome.conditions.items():
        _check_tensor(f"conditions[{name!r}]", condition, tf.bool, spec.n_agents)


def _check_tensor(name: str, tensor: tf.Tensor, dtype: tf.DType, *shape: int) -> None:
    _require(
        tensor.dtype == dtype and tensor.shape[1:] == shape,
        f"{name} must be {dtype.name} [batch, *{list(shape)}], "
        f"not {tensor.dtype.name} [batch, *{list(tensor.shape[1:])}]",
    )


def _restart_ended(ended: tf.Tensor, fresh: Any, state: Any) -> Any:
    choice = np.arange(BATCH) + BATCH * ended.numpy()
    return tf.nest.map_structure(lambda a, b: tf.gather(tf.concat([a, b], 0), choice), state, fresh)


def _leaves(tree: Any) -> list[Any]:
    return [leaf for leaf in tf.nest.flatten(tree) if leaf is not None]


def _rows(tree: Any, rows: list[int]) -> Any:
    return tf.nest.map_structure(lambda leaf: leaf if leaf is None else tf.gather(leaf, rows), tree)


def _layout(state: Any) -> Any:
    return tf.nest.map_structure(lambda leaf: f"{leaf.dtype.name}{leaf.shape}", state)


def _close(first: Any, second: Any) -> bool:
    return all(
        a.shape == b.shape and np.allclose(a, b, rtol=1e-5, atol=1e-6)
        for a, b in zip(_leaves(first), _leaves(second), strict=True)
    )


def _require(holds: Any, message: str) -> None:
    if not holds:
        raise AssertionError(message)
