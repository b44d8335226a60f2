"""The prisoner's dilemma: each agent's rewards and incentives, for three pairings."""

from lio.plot.drawing import curve, mark_optimum, plain_ticks
from lio.plot.paper.sheet import Sheet, main
from lio.plot.style import BLACK, ROLE_COLOURS

PAIRINGS = {
    "ipd/lio": "LIO with LIO",
    "ipd/lio_vs_pg": "LIO (agent 0) with a plain learner",
    "ipd/pg": "two plain learners",
}
RUNS = list(PAIRINGS)
PANELS = {"return": "each agent's return", "received": "incentives received"}


def draw(sheet: Sheet) -> None:
    with sheet.figure("ipd", len(PAIRINGS), 1 + len(PANELS)) as grid:
        for (together, *apart), run in sheet.each(grid, PAIRINGS):
            curve(together, run, run.by_seed("collective_return"), BLACK).set_label("both")
            if optimum := mark_optimum(together, [run]):
                optimum.set_label("optimum")
            together.set(ylabel="collective return", ylim=(-20.5, -9.5))
            for axes, (column, label) in zip(apart, PANELS.items(), strict=True):
                for agent, dashes in enumerate(["-", "--"]):
                    values = run.by_seed(f"{column}_{agent}")
                    curve(axes, run, values, ROLE_COLOURS[agent], dashes).set_label(
                        f"agent {agent}"
                    )
                axes.set(ylabel=label, ylim=(-15.5, 0.5) if column == "return" else (-0.5, 15.5))
            for axes in together, *apart:  # the outcome is settled in the first tenth of a run
                axes.set_xscale("log")
                plain_ticks(axes.xaxis)


if __name__ == "__main__":
    main(draw)
