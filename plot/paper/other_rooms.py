"""Escape Room (5,3) and the asymmetric room: LIO against independent learners."""

from lio.analysis.games import TITLES
from lio.plot.paper.sheet import Sheet, main

METHODS = {"er_5_3": ["lio", "pg"], "er_asymmetric": ["lio", "pg"]}
RUNS = [f"{game}/{method}" for game, methods in METHODS.items() for method in methods]


def draw(sheet: Sheet) -> None:
    with sheet.figure("other_rooms", 1, 2) as grid:
        for axes, (game, methods) in zip(grid[0], METHODS.items(), strict=True):
            sheet.returns(axes, TITLES[game], [f"{game}/{method}" for method in methods])


if __name__ == "__main__":
    main(draw)
