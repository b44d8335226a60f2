"""Who pays whom, and for what: as rows, and in words. `lio payments` and `lio study` share this."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from lio.analysis.cells import number, shown

Rows = list[dict[str, Any]]

_NOTICEABLE = 0.01  # of how much either agent's rewards vary; a smaller flow counts as none
_TAKEN_UP = 0.2  # of what random actions earn; less comes from slips, and the offer is declined
_MOST_TOLD = 3  # flows


class Pay(NamedTuple):
    paid: np.ndarray  # [giver, recipient], in an episode; the diagonal is a designer's
    fined: np.ndarray  # the same, as a positive size
    by_action: np.ndarray  # [recipient, action]: net pay at a step with it; NaN if never taken
    wages: np.ndarray | None  # the part of `paid`, if the rest is shares
    offered: np.ndarray  # `paid`, where agents take some actions at random
    teaches: np.ndarray  # [giver, recipient]: the part that hangs on the recipient's action
    unsteadiness: np.ndarray  # [agent]: the deviation of its reward, summed over an episode


def flows(pay: Pay, names: Sequence[str]) -> Rows:
    """Return the flows that matter, first those that teach most."""
    least = _NOTICEABLE * np.maximum.outer(pay.unsteadiness, pay.unsteadiness) + 1e-7
    taken_up = np.where(pay.paid > _TAKEN_UP * pay.offered, pay.paid, 0)
    pairs = sorted(np.argwhere(taken_up + pay.fined > least), key=lambda x: -pay.teaches[*x])
    return [
        {"giver": names[i] if i != j else "the designer", "recipient": names[j]}
        | {"paid": float(pay.paid[i, j]), "fined": float(pay.fined[i, j])}
        | ({} if pay.wages is None else {"wages": float(pay.wages[i, j])})
        | ({} if pay.wages is None else {"shares": float(pay.paid[i, j] - pay.wages[i, j])})
        for i, j in pairs
    ]


def sentences(flows: Rows, deals: Sequence[dict[str, Any]]) -> list[str]:
    """The first one is the answer."""
    told = []
    for flow in flows[:_MOST_TOLD]:
        own = [x for x in deals if all(x[key] == flow[key] for key in ("giver", "recipient"))]
        size = flow["paid"] + flow["fined"]
        deeds = [
            f"{verb} {flow['recipient']} {number(flow[key])}"
            for key, verb in {"paid": "pays", "fined": "fines"}.items()
            if flow[key] > 0.01 * size
        ]
        start = f"{flow['giver']} {' and '.join(deeds)} in an episode"
        if flow.get("shares", 0) > 0.05 * flow["paid"]:
            start += f", of which {number(flow['shares'])} is a share of what it earns"
        told.append(f"{start}: {_terms(own[0])}." if own else f"{start}.")
        told += [_other_case(x) for x in own[1:] if abs(x["pay"]) > 0.05 * abs(own[0]["pay"])]
    if rest := flows[_MOST_TOLD:]:
        total = number(sum(flow["paid"] + flow["fined"] for flow in rest))
        return [*told, f"All the other flows come to {total} in an episode."]
    return [*told, "Nobody else pays to speak of."] if told else ["Nobody pays."]


def action_in_words(name: str) -> str:
    return f"action {name}" if name.isdecimal() else f'"{name}"'


def _terms(deal: dict[str, Any]) -> str:
    size = max(abs(deal["pay"]), abs(deal["otherwise"]))
    words = f"about {number(deal['pay'], size)} for {action_in_words(deal['action'])}"
    words += f" when {deal['when']}" * bool(deal["when"])
    if abs(deal["otherwise"]) > 0.05 * size:
        words += f", against {number(deal['otherwise'], size)} for another"
    if effects := _effects(deal):
        words += f", which {effects}"
    # An action that can be put off is worth far less to the episode than to its step.
    at_once = {key: deal[f"{key}_at_once"] for key in ("cost", "gain")}
    if any(deal[key] * x < 0.5 * x**2 for key, x in at_once.items()):
        words += " over the whole episode" * bool(effects)
        words += f". At that step itself, the action {_effects(deal | at_once)}"
    return words


def _other_case(deal: dict[str, Any]) -> str:
    effects, taken = _effects(deal), shown("{:.0%}", deal["taken"])
    words = f"When {deal['when']}, the offer is {number(deal['pay'])}"
    words += f", and the action {effects}" * bool(effects)
    return words + f"; {deal['recipient']} takes it at {taken} of those steps" * bool(taken) + "."


def _effects(deal: dict[str, Any]) -> str:
    """An effect that is not clear is 0, and one that could not be tried is NaN."""
    changes = {deal["recipient"]: -deal["cost"], deal["giver"]: deal["gain"]}
    return " and ".join(
        f"{'gains' if change > 0 else 'costs'} {agent} {number(abs(change))}"
        for agent, change in changes.items()
        if abs(change) > 0
    )
