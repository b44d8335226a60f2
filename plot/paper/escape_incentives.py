"""Escape Room: what is paid for each action, with agents sorted by the role that they end in."""

from lio.plot.drawing import curve
from lio.plot.paper.sheet import Sheet, by_role, main, ranked
from lio.plot.style import ROLE_COLOURS

GAMES = {"er_2_1/lio": "Escape Room (2,1)", "er_3_2/lio": "Escape Room (3,2)"}
RUNS = list(GAMES)


def draw(sheet: Sheet) -> None:
    with sheet.figure("escape_incentives", 2, 2) as grid:
        for row, run in sheet.each(grid, GAMES):
            order, pullers = ranked(run, "lever"), run.runs[0].config["env"]["min_at_lever"]
            roles = {"a lever puller": order[:, :pullers], "the winner": order[:, pullers:]}
            for axes, (role, agents) in zip(row, roles.items(), strict=True):
                for action, colour in zip(["lever", "start", "door"], ROLE_COLOURS, strict=True):
                    received = by_role(run, f"received_{action}", agents)
                    curve(axes, run, received, colour).set_label(f"for {action}")
                axes.set_ylabel(f"paid to {role}")
            row[1].sharey(row[0])
            row[0].autoscale()


if __name__ == "__main__":
    main(draw)
