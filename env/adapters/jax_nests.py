"""A JAX game's nests of arrays: each agent's part of one, and its observation as `Observations`."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import jax
import numpy as np
from gymnasium import spaces
from jax.tree_util import keystr

from lio.env.adapters.spaces import MASK, feature_names
from lio.errors import InputError


def own_part(nest: Any, agent: Hashable, agents: Sequence[Hashable], name: str) -> Any:
    """At any depth, a nest holds its entries by agent, or else its arrays lead with the agents."""
    place = agents.index(agent)

    def entry(path: Any, node: Any) -> Any:
        if (entries := _by_agent(node, agents)) is not None:
            return entries[place]
        if np.shape(node)[:1] != (len(agents),):  # JAX would clamp the index
            raise InputError(
                f"{name}{keystr(path)} has shape {np.shape(node)}, but must lead with one entry "
                f"for each of its agents {agents}, or stand in a dict by agent"
            )
        return node[place]

    return jax.tree.map_with_path(entry, nest, is_leaf=lambda x: _by_agent(x, agents) is not None)


def refuse_ambiguous(nest: Any, agents: Sequence[Hashable], own_shape: Any, name: str) -> None:
    """A tuple as long as the agents may hold their entries, or arrays that lead with them.

    It holds their entries if those have the shape that an agent's own is known to have.
    """
    for path, node in jax.tree.leaves_with_path(nest, is_leaf=lambda x: type(x) in (tuple, list)):
        if type(node) in (tuple, list) and len(node) == len(agents) > 1:
            shapes = [np.shape(x) for x in jax.tree.leaves(node)]
            is_known = not path and shapes[0] == own_shape
            if all(shape[:1] == (len(agents),) for shape in shapes) and not is_known:
                raise InputError(
                    f"{name}{keystr(path)} is a {type(node).__name__} of arrays with shapes "
                    f"{shapes}, where either axis may be the agents'; make it a dict"
                )


def _by_agent(node: Any, agents: Sequence[Hashable]) -> Sequence[Any] | None:
    if type(node) in (tuple, list):
        return node if len(node) == len(agents) else None
    fields = node if isinstance(node, Mapping) else getattr(node, "__dict__", {})
    fields = node._asdict() if isinstance(node, tuple) and hasattr(node, "_asdict") else fields
    if all(agent in fields or str(agent) in fields for agent in agents):
        return [fields[agent if agent in fields else str(agent)] for agent in agents]
    return None


class Sight:
    """How one agent's nest is read, in training and once it is loaded: in JAX's order of leaves."""

    def __init__(self, example: Any, declared: Any) -> None:
        """The arrays give the shapes, because a JAX game's `declared` space is often wrong."""
        self.structure: Any
        leaves, self.structure = jax.tree.flatten_with_path(example)
        self.is_mask = [MASK in map(_key, path) for path, _ in leaves]
        parts = [_space(x, _declared_at(declared, path), not path) for path, x in leaves]
        parts = [part for part, is_mask in zip(parts, self.is_mask, strict=True) if not is_mask]
        paths = [path for path, _ in leaves if MASK not in map(_key, path)]
        self.names = [
            name
            for path, part in zip(paths, parts, strict=True)
            for name in feature_names(part, f"observation{keystr(path)}")
        ]
        self.is_one = len(parts) == 1 and (any(self.is_mask) or not leaves[0][0])
        self.space: Any = parts[0] if self.is_one else spaces.Tuple(parts)
        if any(self.is_mask):
            self.space = spaces.Dict({"seen": self.space, MASK: spaces.MultiBinary(1)})

    def __call__(self, nest: Any) -> Any:
        """Return the nest laid out as `space` is."""
        try:
            leaves = list(zip(self.structure.flatten_up_to(nest), self.is_mask, strict=True))
        except ValueError:
            raise InputError(f"its observation must be laid out as {self.structure}") from None
        seen, mask = ([x for x, is_mask in leaves if is_mask == kind] for kind in (False, True))
        features = seen[0] if self.is_one else tuple(seen)
        return {"seen": features, MASK: mask[0] if len(mask) == 1 else mask} if mask else features


def _key(entry: Any) -> Any:
    """Each kind of node in a path keeps its key under another name."""
    return next(getattr(entry, name) for name in ("key", "name", "idx") if hasattr(entry, name))


def _declared_at(declared: Any, path: Any) -> Any:
    for key in map(_key, path):
        parts = getattr(declared, "spaces", declared)
        parts = dict(enumerate(parts)) if isinstance(parts, tuple | list) else parts
        declared = parts.get(key) if isinstance(parts, Mapping) else declared
    return declared


def _space(leaf: Any, declared: Any, is_whole: bool) -> Any:
    if is_whole and hasattr(declared, "n") and not leaf.shape:
        return spaces.Discrete(declared.n)
    if leaf.dtype == np.uint8 and np.max(getattr(declared, "high", 0)) == 255:
        return spaces.Box(0, 255, leaf.shape, np.uint8)
    return spaces.Box(-np.inf, np.inf, leaf.shape)
