"""Not in the paper: `lio_plus` against the released settings and two later rivals."""

from lio.plot.games import TITLES
from lio.plot.paper.sheet import Sheet, main

BOTH = ["lio", "lio_plus"]
ALL = [*BOTH, "mate", "designer"]
GAMES = {
    "er_2_1": ALL,
    "er_3_2": ALL,
    "er_5_3": ALL,
    "er_10_5": ["lio_plus"],
    "cleanup_7x7": BOTH,
    "cleanup_10x10": BOTH,
    "ipd": ALL,
}
RUNS = [f"{game}/{method}" for game, methods in GAMES.items() for method in methods]


def draw(sheet: Sheet) -> None:
    with sheet.figure("beyond", 2, 4) as grid:
        *panels, paid = grid.flat
        for axes, (game, methods) in zip(panels, GAMES.items(), strict=True):
            sheet.returns(axes, TITLES[game], game, methods)
        sheet.returns(paid, "the dilemma's pay", "ipd", BOTH, "incentives_given")


if __name__ == "__main__":
    main(draw)
