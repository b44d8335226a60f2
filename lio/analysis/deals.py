"""What a flow of pay buys: which action, when, at what price, and what that action does."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

Columns = dict[str, np.ndarray]  # [decision] each
Case = tuple[str, np.ndarray]  # a condition in words, and the `[decision]` mask of where it holds

_LEAST_STEPS = 10
_CLEAR = 3  # standard errors
_WORTH_A_SPLIT = 0.1  # of the variance of the pay
_TRIFLE = 0.1  # of the pay


class Decisions(NamedTuple):
    """One agent's steps, in episodes where it alone took some actions at random."""

    agent: int
    actions: Sequence[str]
    took: np.ndarray  # [decision, action], bool
    tried: np.ndarray  # [decision], bool: it was one of the random ones
    pay: np.ndarray  # [decision, giver]
    reward: np.ndarray  # [decision, agent]
    later: np.ndarray  # the same, summed over the rest of the episode
    infos: Columns
    seen: Columns


def deals(steps: Decisions, giver: int) -> list[dict[str, Any]]:
    """Return a row for each case, first that which brings most. None, if no action is bought."""
    pay = steps.pay[:, giver]
    sign = -1 if pay.sum() < -0.5 * np.abs(pay).sum() else 1  # a fine is told by what it punishes
    if (action := _bought(steps, sign * pay)) is None:
        return []
    rows: list[dict[str, Any]] = []
    took = steps.took[:, action]
    # Its own choices would hide the cases in which it declines the offer.
    fair = took & steps.tried if (took & steps.tried).sum() >= 20 * _LEAST_STEPS else took
    (by_infos, fit), (by_seen, best) = (_cases(x, pay, fair) for x in (steps.infos, steps.seen))
    # An info may be the action's own result, and then leaves no other action to compare it with.
    are_conditions = all((holds & ~took).any() for _, holds in by_infos)
    lead = _WORTH_A_SPLIT if are_conditions else -_WORTH_A_SPLIT
    for when, holds in by_infos if fit and fit + lead >= best else by_seen:
        ours, others = holds & took, (holds if (holds & ~took).any() else True) & ~took
        trials = ours & steps.tried, holds & ~took & steps.tried
        own = _effect(steps, steps.agent, *trials)
        givers = _effect(steps, giver, *trials) if giver != steps.agent else [np.nan] * 2
        rows.append(
            {"action": steps.actions[action], "when": when, "pay": _mean(pay[ours])}
            | {"otherwise": _mean(pay[others]), "cost": -sum(own), "gain": sum(givers)}
            | {"cost_at_once": -own[0], "gain_at_once": givers[0]}
            | {"steps": _mean(holds), "taken": _mean(took[holds & ~steps.tried])}
        )

    def more(row: dict[str, Any]) -> float:
        return float(sign * (row["pay"] - row["otherwise"]))

    rows.sort(key=lambda row: -more(row) * row["steps"] * (row["taken"] + 0.01))
    return rows if more(rows[0]) > _TRIFLE * abs(rows[0]["pay"]) else []


def _bought(steps: Decisions, pay: np.ndarray) -> int | None:
    """Return the action that brings its agent most, beyond what the other actions would."""
    worth = {}
    for action, took in enumerate(steps.took.T):
        more, error = _difference(pay, took, ~took)
        if more > _CLEAR * error:
            worth[action] = more * (_mean(took[~steps.tried]) + 0.01)
    return max(worth, key=worth.__getitem__, default=None)


def _effect(steps: Decisions, agent: int, ours: np.ndarray, others: np.ndarray) -> list[float]:
    """Return what the action does to an agent's reward, at once and later, as far as is clear."""
    parts = [_difference(x[:, agent], ours, others) for x in (steps.reward, steps.later)]
    return [0.0 if abs(change) <= _CLEAR * error else change for change, error in parts]


def _difference(values: np.ndarray, ours: np.ndarray, others: np.ndarray) -> tuple[float, float]:
    """Return the difference of two means, and its standard error."""
    first, second = values[ours], values[others]
    if min(len(first), len(second)) < _LEAST_STEPS:
        return np.nan, np.nan
    error = np.sqrt(first.var() / len(first) + second.var() / len(second))
    return _mean(first) - _mean(second), float(error)


def _cases(columns: Columns, pay: np.ndarray, took: np.ndarray) -> tuple[list[Case], float]:
    """Split the action's pay by a shallow tree. Also return the share of its variance explained."""
    from sklearn.tree import DecisionTreeRegressor  # it is slow to import

    everywhere, deviation = np.ones(len(pay), bool), pay[took].std()
    if not columns or deviation <= _TRIFLE * np.abs(pay[took]).mean():
        return [("", everywhere)], 0
    names, table = list(columns), np.stack(list(columns.values()), axis=1, dtype=np.float32)
    rules = {"min_samples_leaf": _LEAST_STEPS, "min_impurity_decrease": _WORTH_A_SPLIT}
    model = DecisionTreeRegressor(max_depth=2, random_state=0, **rules)
    tree = model.fit(table[took], pay[took] / deviation).tree_

    def leaves(node: int, within: np.ndarray, words: dict[str, str]) -> Iterator[Case]:
        if (feature := tree.feature[node]) < 0:
            yield " and ".join(map(" ".join, words.items())), within
            return
        is_low = table[:, feature] <= tree.threshold[node]
        for child, side in ((tree.children_left, is_low), (tree.children_right, ~is_low)):
            condition = _in_words(names, table[within], side[within], feature)
            yield from leaves(child[node], within & side, words | condition)

    return list(leaves(0, everywhere, {})), model.score(table[took], pay[took] / deviation)


def _in_words(
    names: list[str], table: np.ndarray, side: np.ndarray, feature: int
) -> dict[str, str]:
    """Return a condition's value by the words before it, so that a tighter bound replaces another.

    Of columns that split alike, take one that is on: "dry is 1" reads better than "wet is 0".
    """
    inside, outside = table[side], table[~side]
    are_on = (inside == 1).all(axis=0) & (outside == 0).all(axis=0)
    feature = int(are_on.argmax()) if are_on.any() else feature
    name, inside, outside = names[feature], inside[:, feature], outside[:, feature]
    relation, bound = " at most", inside.max()
    if inside.min() > outside.max():
        relation, bound = " at least", inside.min()
    digits = 2 - int(np.floor(np.log10(np.ptp(table[:, feature]))))
    return {f"{name} is{relation * bool(np.ptp(inside))}": f"{round(float(bound), digits):z.10g}"}


def _mean(values: np.ndarray) -> float:
    return float(values.mean()) if len(values) else np.nan
