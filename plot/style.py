"""The colours and style of every figure."""

import itertools
from collections.abc import Sequence

# Okabe and Ito's colour-blind-safe set, then some of Paul Tol's. A baseline has one colour whether
# it learns by policy gradient or actor-critic.
_METHOD_COLOURS = {
    "lio": "#0072B2",
    "lio_dec": "#56B4E9",
    "pg": "#D55E00",
    "pg_d": "#E69F00",
    "pg_c": "#CC79A7",
    "central": "#000000",
    "lola_d": "#009E73",
    "lola_c": "#999933",
    "ia": "#882255",
    "shared": "#888888",
    "exact_lio": "#332288",
    "iql": "#DDCC77",
    "vdn": "#117733",
    "qmix": "#AA4499",
    "mate": "#44AA99",
    "designer": "#997700",
    "lio_plus": "#EE3377",
    "ppo": "#CC3311",
    "lio_auto": "#004488",
    "fixed_shares": "#DDAA33",
    "no_incentives": "#BB5566",
    "summed_reward": "#777777",
}
COLOURS = list(_METHOD_COLOURS.values())
ROLE_COLOURS = ["#332288", "#44AA99", "#CC6677"]  # for agents, roles and actions

RC = {
    "text.parse_math": False,  # a folder may have $ in its name
    "text.usetex": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.alpha": 0.25,
    "legend.frameon": False,
    "savefig.dpi": 130,
}


def method_colour(method: str) -> str:
    own = method.replace("ac", "pg") if method.startswith("ac") else method
    return _METHOD_COLOURS.get(own, "#555555")


def distinct_colours(methods: Sequence[str | None]) -> list[str]:
    """Each method's own colour; a repeated or unknown method gets one that is free."""
    own = [method and method_colour(method) for method in methods]
    taken = set(own)
    spare = itertools.cycle([c for c in [*COLOURS[2:], *COLOURS[:2]] if c not in taken] or COLOURS)
    return [c if c and c not in own[:index] else next(spare) for index, c in enumerate(own)]
