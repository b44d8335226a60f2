"""Escape Room (5,3) and the asymmetric room: LIO against independent learners."""

from lio.plot.games import TITLES
from lio.plot.paper.sheet import Sheet, main

GAMES = ["er_5_3", "er_asymmetric"]
METHODS = ["lio", "pg"]
RUNS = [f"{game}/{method}" for game in GAMES for method in METHODS]


def draw(sheet: Sheet) -> None:
    with sheet.figure("other_rooms", 1, 2) as grid:
        for axes, game in zip(grid[0], GAMES, strict=True):
            sheet.returns(axes, TITLES[game], game, METHODS)


if __name__ == "__main__":
    main(draw)
