"""The prisoner's dilemma: each agent's rewards and incentives, for three pairings."""

from lio.plot.drawing import curve
from lio.plot.paper.sheet import Sheet, main
from lio.plot.style import ROLE_COLOURS

PAIRINGS = {
    "ipd/lio": "LIO with LIO",
    "ipd/lio_vs_pg": "LIO (agent 0) with a plain learner",
    "ipd/pg": "two plain learners",
}
RUNS = list(PAIRINGS)
PANELS = {"return": "the game's return", "received": "incentives received"}


def draw(sheet: Sheet) -> None:
    with sheet.figure("ipd", len(PAIRINGS), len(PANELS)) as grid:
        for row, run in sheet.each(grid, PAIRINGS):
            for axes, (column, label) in zip(row, PANELS.items(), strict=True):
                for agent in range(2):
                    line = curve(axes, run, run.by_seed(f"{column}_{agent}"), ROLE_COLOURS[agent])
                    line.set_label(f"agent {agent}")
                axes.set(ylabel=label, ylim=(-15.5, 0.5) if column == "return" else (-0.5, 15.5))


if __name__ == "__main__":
    main(draw)
