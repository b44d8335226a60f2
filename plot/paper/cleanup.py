"""Cleanup 7×7 and 10×10: LIO against the baselines."""

from lio.analysis.games import TITLES
from lio.plot.paper.sheet import Sheet, main
from lio.plot.style import PAGE_WIDTH

BASELINES = ["ac", "ac_d", "ac_c", "ia", "central"]
METHODS = {"cleanup_7x7": ["lio", *BASELINES], "cleanup_10x10": ["lio", "lio_tuned", *BASELINES]}
RUNS = [f"{game}/{method}" for game, methods in METHODS.items() for method in methods]


def draw(sheet: Sheet) -> None:
    with sheet.figure("cleanup", 1, 2, size=(PAGE_WIDTH, 3)) as grid:
        for axes, (game, methods) in zip(grid[0], METHODS.items(), strict=True):
            sheet.returns(axes, TITLES[game], [f"{game}/{method}" for method in methods])


if __name__ == "__main__":
    main(draw)
