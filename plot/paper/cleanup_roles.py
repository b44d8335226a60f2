"""Cleanup: what the harvester pays the probes, and what each role receives and clears."""

from lio.plot.drawing import curve
from lio.plot.paper.sheet import Sheet, by_role, main, ranked
from lio.plot.style import BLUE, ORANGE, ROLE_COLOURS

GAMES = {"cleanup_7x7/lio": "Cleanup 7×7", "cleanup_10x10/lio": "Cleanup 10×10"}
RUNS = list(GAMES)
PROBES = {"cleaner": "cleans", "river": "walks by the river", "misser": "fires and misses"}


def draw(sheet: Sheet) -> None:
    with sheet.figure("cleanup_roles", 2, 3) as grid:
        for (probes, *rest), run in sheet.each(grid, GAMES):
            order = ranked(run, "waste_cleared")  # whoever ends up clearing more is the cleaner
            roles = {"cleaner": order[:, :1], "harvester": order[:, 1:]}
            for (probe, label), colour in zip(PROBES.items(), ROLE_COLOURS, strict=True):
                paid = by_role(run, f"probe_{probe}", roles["harvester"])
                curve(probes, run, paid, colour, "--").set_label(f"a script that {label}")
            probes.set_ylabel("paid by the harvester")
            for axes, column in zip(rest, ["received", "waste_cleared"], strict=True):
                for (role, agents), colour in zip(roles.items(), [BLUE, ORANGE], strict=True):
                    curve(axes, run, by_role(run, column, agents), colour).set_label(f"the {role}")
                axes.set_ylabel(column.replace("_", " "))


if __name__ == "__main__":
    main(draw)
