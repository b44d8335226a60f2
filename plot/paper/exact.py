"""Exact LIO's vector fields on the prisoner's dilemma."""

from lio.files.tables import read_table
from lio.plot.paper.sheet import Sheet, main, mark_not_run
from lio.plot.style import PAGE_WIDTH, look_of

RUNS = ["ipd/exact_lio"]


def draw(sheet: Sheet) -> None:
    path = sheet.runs.get(RUNS[0], sheet.out) / "vector_field.csv"
    with sheet.figure("exact", 1, 2, size=(PAGE_WIDTH, 2.8)) as grid:
        if not path.exists():
            mark_not_run(grid[0], RUNS[0])
            return
        arrows = read_table(path, ["action", "point"])
        for action, (axes, name) in enumerate(
            zip(grid[0], ["cooperating", "defecting"], strict=True)
        ):
            rows = arrows[arrows["action"] == action]
            axes.quiver(
                *(rows[column] for column in ["incentive", "policy", "d_incentive", "d_policy"]),
                angles="xy",
                color=look_of("lio").colour,
            )
            axes.margins(0.08)  # for the arrows at the edge
            axes.set(
                title=f"the other incentive is {rows['other_incentive'].iloc[0]:g}",
                xlabel=f"agent 0's incentive for {name}",
                ylabel="agent 1's probability\nof cooperating",
            )


if __name__ == "__main__":
    main(draw)
