"""The colours and sizes of every figure."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

COLUMN_WIDTH, PAGE_WIDTH = 3.25, 6.75  # inches, in a two-column paper
PANEL_HEIGHT = 1.85

# Okabe and Ito's colour-blind-safe set, with a grey and Paul Tol's wine in place of its yellow.
BLUE, VERMILION, GREEN, ORANGE = "#0072B2", "#D55E00", "#009E73", "#E69F00"
PINK, SKY, WINE, GREY, BLACK = "#CC79A7", "#56B4E9", "#882255", "#808080", "#000000"
COLOURS = [BLUE, VERMILION, GREEN, ORANGE, PINK, SKY, WINE, GREY, BLACK]
ROLE_COLOURS = ["#332288", "#44AA99", "#CC6677"]  # for agents, roles and actions
DASHES = ["-", "--", "-.", ":"]


class Look(NamedTuple):
    colour: str
    dashes: str = "-"


# There are more methods than safe colours, so the line's dashes tell some of them apart.
LOOKS = {
    "lio_wages": Look(WINE),
    "lio_auto": Look(VERMILION),
    "lio": Look(BLUE),
    "lio_plus": Look(ORANGE),
    "lio_dec": Look(SKY, "--"),
    "exact_lio": Look(BLUE, ":"),
    "lio_charged": Look(BLUE, "--"),
    "gifting": Look(BLUE, "-."),
    "designer": Look(PINK),
    "mate": Look(GREEN),
    "drive": Look(SKY, "-."),
    "drive_tokens": Look(SKY, ":"),
    "lase": Look(PINK, "-."),
    "adalign": Look(ORANGE, "-."),
    "ia": Look(WINE, "-."),
    "exchange": Look(GREEN, ":"),
    "svo": Look(ORANGE, ":"),
    "pg": Look(GREY),
    "pg_d": Look(ORANGE, "--"),
    "pg_c": Look(PINK, "--"),
    "lola_d": Look(GREEN, "--"),
    "lola_c": Look(WINE, "--"),
    "ac": Look(GREY),
    "ac_d": Look(ORANGE, "--"),
    "ac_c": Look(PINK, "--"),
    "central": Look(BLACK, "--"),
    "iql": Look(WINE, ":"),
    "vdn": Look(GREEN, "-."),
    "qmix": Look(PINK, ":"),
    "no_incentives": Look(GREY, "--"),
    "fixed_shares": Look(VERMILION, "--"),
    "summed_reward": Look(BLACK, ":"),
}

RC = {
    "text.parse_math": False,  # a folder may have $ in its name
    "text.usetex": False,
    "pdf.fonttype": 42,  # TrueType; several conferences refuse the default, Type 3
    "ps.fonttype": 42,
    "font.size": 8,
    "figure.titlesize": 9,
    "axes.titlesize": 8,
    "axes.labelsize": 8,
    "xtick.labelsize": 7,
    "ytick.labelsize": 7,
    "legend.fontsize": 7,
    "legend.frameon": False,
    "legend.handlelength": 2.6,
    "legend.columnspacing": 1.2,
    "lines.linewidth": 1.2,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.alpha": 0.25,
    "grid.linewidth": 0.5,
    "savefig.dpi": 220,
}


def look_of(method: str) -> Look:
    return LOOKS.get(method, Look("#555555"))


def distinct_looks(methods: Sequence[str | None]) -> list[Look]:
    """Return each method's own look. A repeated or unknown method gets a line that is free."""
    own = [look_of(method) if method else None for method in methods]
    used = {look.colour for look in own if look}
    lines = [Look(colour, dashes) for dashes in DASHES for colour in COLOURS]
    free = [line for line in lines if line not in own]
    spare = itertools.cycle(sorted(free or lines, key=lambda line: line.colour in used))
    return [
        look if look and look.colour in COLOURS and look not in own[:index] else next(spare)
        for index, look in enumerate(own)
    ]
