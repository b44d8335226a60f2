"""Escape Room (5,3) and the asymmetric room: LIO against independent learners."""

from lio.plot.paper.sheet import Sheet, main

GAMES = {"er_5_3": "Escape Room (5,3)", "er_asymmetric": "the asymmetric room"}
METHODS = ["lio", "pg"]
RUNS = [f"{game}/{method}" for game in GAMES for method in METHODS]


def draw(sheet: Sheet) -> None:
    with sheet.figure("other_rooms", 1, 2) as grid:
        for axes, (game, title) in zip(grid[0], GAMES.items(), strict=True):
            sheet.returns(axes, title, game, METHODS)


if __name__ == "__main__":
    main(draw)
