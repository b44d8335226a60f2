"""Not in the paper: our later forms of LIO against the published one and two rivals."""

from lio.analysis.games import TITLES
from lio.plot.paper.sheet import Sheet, main

WAGES, AUTO, PLUS, LIO = "wages/{}/lio_wages", "auto/{}/lio_auto", "{}/lio_plus", "{}/lio"
FORMS = [WAGES, AUTO, PLUS, LIO]
ALL = [*FORMS, "{}/mate", "{}/designer"]
SHOWN = {
    "er_2_1": ALL,
    "er_3_2": ALL,
    "er_5_3": ALL,
    "er_10_5": [WAGES, AUTO, PLUS],
    "cleanup_7x7": [AUTO, PLUS, LIO],
    "cleanup_10x10": FORMS,
    "ipd": ALL,
}
PANELS = {game: [name.format(game) for name in names] for game, names in SHOWN.items()}
RUNS = [name for names in PANELS.values() for name in names]


def draw(sheet: Sheet) -> None:
    with sheet.figure("beyond", 2, 4) as grid:
        *panels, paid = grid.flat
        for axes, (game, names) in zip(panels, PANELS.items(), strict=True):
            sheet.returns(axes, TITLES[game], names)
        payers = [name.format("ipd") for name in FORMS]
        sheet.returns(paid, "the dilemma's pay", payers, "incentives_given")


if __name__ == "__main__":
    main(draw)
