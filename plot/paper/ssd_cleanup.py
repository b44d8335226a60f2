"""Not in the paper: the five-agent Cleanup, and who cleans and who pays under `lio_wages`."""

import numpy as np

from lio.analysis.games import TITLES
from lio.plot.drawing import cut_off_below
from lio.plot.paper.sheet import Sheet, by_role, main, ranked
from lio.plot.style import look_of

RUNS = [
    "wages/ssd_cleanup/lio_wages",
    "learner/ssd_cleanup/summed_reward",
    "benchmark/ssd_cleanup/no_incentives",
]
PANELS = {
    "waste_cleared": ("who cleans", "waste cleared"),
    "apples": ("who eats", "apples eaten"),
    "given": ("who pays", "pay given"),
}
LOWEST_RETURN = -50  # an untrained seed's fights would otherwise take up half of the axis


def draw(sheet: Sheet) -> None:
    with sheet.figure("ssd_cleanup", 2, 2) as grid:
        sheet.returns(grid[0, 0], TITLES["ssd_cleanup"], RUNS, x="steps")
        cut_off_below(grid[0, 0], LOWEST_RETURN)
        run, look = sheet.find(RUNS[0]), look_of("lio_wages")
        for axes, (column, (question, label)) in zip(grid.flat[1:], PANELS.items(), strict=True):
            title = f"{question} under LIO-wages, by seed"
            axes.set(title=title, xlabel="agents, from the most cleaning down", ylabel=label)
            if run:
                order = ranked(run, "waste_cleared")
                last = [by_role(run, column, agent[:, None]).iloc[-1] for agent in order.T]
                places = np.arange(1, len(last) + 1)
                axes.set_prop_cycle(marker=["o", "s", "^"])  # one for each seed
                axes.plot(places, last, color=look.colour, markersize=4, linewidth=0.5)
                axes.set_xticks(places)


if __name__ == "__main__":
    main(draw)
