"""Cleanup 7×7 and 10×10: LIO against the baselines."""

from lio.plot.games import TITLES
from lio.plot.paper.sheet import Sheet, main
from lio.plot.style import PAGE_WIDTH

GAMES = ["cleanup_7x7", "cleanup_10x10"]
METHODS = ["lio", "ac", "ac_d", "ac_c", "ia", "central"]
RUNS = [f"{game}/{method}" for game in GAMES for method in METHODS]


def draw(sheet: Sheet) -> None:
    with sheet.figure("cleanup", 1, 2, size=(PAGE_WIDTH, 3)) as grid:
        for axes, game in zip(grid[0], GAMES, strict=True):
            sheet.returns(axes, TITLES[game], game, METHODS)


if __name__ == "__main__":
    main(draw)
