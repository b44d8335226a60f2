"""Cleanup: what the harvester pays the probes, and what each role receives and clears."""

from lio.plot.drawing import curve
from lio.plot.paper.sheet import Sheet, by_role, main
from lio.plot.style import BLUE, DASHES, ORANGE, ROLE_COLOURS

GAMES = {"cleanup_7x7/lio": "Cleanup 7×7", "cleanup_10x10/lio": "Cleanup 10×10"}
RUNS = list(GAMES)
PROBES = {"cleaner": "cleans", "river": "walks by the river", "misser": "fires and misses"}


def draw(sheet: Sheet) -> None:
    with sheet.figure("cleanup_roles", 2, 3) as grid:
        for (probes, *rest), run in sheet.each(grid, GAMES):
            # Agents can swap roles, so the cleaner is whoever clears more at that evaluation.
            first, second = (run.by_seed(f"waste_cleared_{k}").to_numpy() for k in range(2))
            cleaner = (second > first).astype(int)[..., None]
            roles = {"cleaner": cleaner, "harvester": 1 - cleaner}
            looks = zip(ROLE_COLOURS, DASHES[1:], strict=True)
            for (probe, label), look in zip(PROBES.items(), looks, strict=True):
                paid = by_role(run, f"probe_{probe}", roles["harvester"])
                curve(probes, run, paid, *look).set_label(f"a script that {label}")
            probes.set_ylabel("paid by the harvester")
            for axes, column in zip(rest, ["received", "waste_cleared"], strict=True):
                for (role, agents), colour in zip(roles.items(), [BLUE, ORANGE], strict=True):
                    curve(axes, run, by_role(run, column, agents), colour).set_label(f"the {role}")
                axes.set_ylabel(column.replace("_", " "))
            for axes in probes, *rest:  # an interval can reach below what is possible
                axes.set_ylim(bottom=-0.03 * axes.get_ylim()[1])


if __name__ == "__main__":
    main(draw)
