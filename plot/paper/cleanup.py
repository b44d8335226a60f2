"""Cleanup 7×7 and 10×10: LIO against each baseline, in a panel of its own."""

from lio.analysis.games import TITLES
from lio.plot.drawing import cut_off_below
from lio.plot.paper.sheet import Sheet, main
from lio.plot.style import PAGE_WIDTH

GAMES = ["cleanup_7x7", "cleanup_10x10"]
BASELINES = ["ac", "ac_d", "ac_c", "ia", "central"]
RUNS = [f"{game}/{method}" for game in GAMES for method in ["lio", *BASELINES]]


def draw(sheet: Sheet) -> None:
    with sheet.figure("cleanup", len(GAMES), len(BASELINES), size=(PAGE_WIDTH, 3.8)) as grid:
        for row, game in zip(grid, GAMES, strict=True):
            for axes, baseline in zip(row, BASELINES, strict=True):
                sheet.returns(axes, TITLES[game], [f"{game}/lio", f"{game}/{baseline}"])
                axes.sharey(row[0])
                axes.label_outer()
            row[0].autoscale()
            cut_off_below(row[0], 0)  # an interval can reach below what is possible


if __name__ == "__main__":
    main(draw)
