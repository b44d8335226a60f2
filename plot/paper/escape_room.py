"""Escape Room (2,1) and (3,2): LIO against the baselines."""

from lio.analysis.games import TITLES
from lio.plot.paper.sheet import Sheet, main

GAMES = ["er_2_1", "er_3_2"]
METHODS = ["lio", "lio_dec", "pg", "pg_d", "pg_c", "lola_d", "lola_c", "central"]
TEAMS = ["iql", "vdn", "qmix"]  # not in the paper, so only in the table
RUNS = [f"{game}/{method}" for game in GAMES for method in METHODS + TEAMS]
# In two rows, because the wide intervals of all eight would hide each other.
ROWS = [["lio", "lio_dec", "pg", "pg_d", "pg_c", "central"], ["lio", "lola_d", "lola_c"]]


def draw(sheet: Sheet) -> None:
    with sheet.figure("escape_room", len(ROWS), len(GAMES)) as grid:
        for row, methods in zip(grid, ROWS, strict=True):
            for axes, game in zip(row, GAMES, strict=True):
                sheet.returns(axes, TITLES[game], [f"{game}/{method}" for method in methods])


if __name__ == "__main__":
    main(draw)
