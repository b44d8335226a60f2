"""Escape Room (2,1) and (3,2): LIO against the baselines."""

from lio.plot.paper.sheet import Sheet, main

GAMES = {"er_2_1": "Escape Room (2,1)", "er_3_2": "Escape Room (3,2)"}
METHODS = ["lio", "lio_dec", "pg", "pg_d", "pg_c", "lola_d", "lola_c", "central"]
TEAMS = ["iql", "vdn", "qmix"]  # not in the paper, so only in the table
RUNS = [f"{game}/{method}" for game in GAMES for method in METHODS + TEAMS]


def draw(sheet: Sheet) -> None:
    with sheet.figure("escape_room", 1, 2) as grid:
        for axes, (game, title) in zip(grid[0], GAMES.items(), strict=True):
            sheet.returns(axes, title, game, METHODS)


if __name__ == "__main__":
    main(draw)
