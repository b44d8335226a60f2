"""Not in the paper: `lio_plus` against the released settings and two later rivals."""

from lio.plot.drawing import caption, curve
from lio.plot.paper.sheet import Sheet, legend_below, main
from lio.plot.style import method_colour

BOTH = ["lio", "lio_plus"]
ALL = [*BOTH, "mate", "designer"]
GAMES = {
    "er_2_1": ("Escape Room (2,1)", ALL),
    "er_3_2": ("Escape Room (3,2)", ALL),
    "er_5_3": ("Escape Room (5,3)", ALL),
    "er_10_5": ("Escape Room (10,5)", ["lio_plus"]),
    "cleanup_7x7": ("Cleanup 7×7", BOTH),
    "cleanup_10x10": ("Cleanup 10×10", BOTH),
    "ipd": ("prisoner's dilemma", ALL),
}
RUNS = [f"{game}/{method}" for game, (_, methods) in GAMES.items() for method in methods]


def draw(sheet: Sheet) -> None:
    with sheet.figure("beyond", 2, 4) as grid:
        *panels, paid = grid.flat
        for axes, (game, (title, methods)) in zip(panels, GAMES.items(), strict=True):
            sheet.returns(axes, title, game, methods)
        for method in BOTH:
            if run := sheet.find(f"ipd/{method}"):
                line = curve(paid, run, run.by_seed("incentives_given"), method_colour(method))
                line.set_label(caption(run, method))
                legend_below(paid)
        paid.set(title="its price (at most 30)", ylabel="incentives per episode")


if __name__ == "__main__":
    main(draw)
