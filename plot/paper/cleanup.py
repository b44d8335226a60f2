"""Cleanup 7×7 and 10×10: LIO against the baselines."""

from lio.plot.paper.sheet import Sheet, main

GAMES = {"cleanup_7x7": "Cleanup 7×7", "cleanup_10x10": "Cleanup 10×10"}
METHODS = ["lio", "ac", "ac_d", "ac_c", "ia", "central"]
RUNS = [f"{game}/{method}" for game in GAMES for method in METHODS]


def draw(sheet: Sheet) -> None:
    with sheet.figure("cleanup", 1, 2) as grid:
        for axes, (game, title) in zip(grid[0], GAMES.items(), strict=True):
            sheet.returns(axes, title, game, METHODS)


if __name__ == "__main__":
    main(draw)
