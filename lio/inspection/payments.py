"""`lio payments`: who pays whom, and for what, at each of a run's checkpoints."""

import os
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from lio.analysis.cells import name_cell
from lio.analysis.pay import sentences
from lio.errors import InputError
from lio.inspection.pay import PayMeter, action_names
from lio.plot import answers
from lio.plot.canvas import check_names, save
from lio.plot.payments import draw
from lio.runs.checkpoints import Checkpoints
from lio.trained.saved import Saved

SHOWN = 5  # checkpoints


def payments(
    run: str | os.PathLike[str],
    seed: int | None = None,
    out: str | os.PathLike[str] | None = None,
    *,
    episodes: int | None = None,
    font: str | None = None,
    method: Any = None,
    game: Any = None,
) -> Figure:
    """Draw the pay among the agents of one seed (default: the first), and print what it buys.

    With `out`, the figure is saved there, and those of the last flows and deals beside it.

    Seeds are not averaged, because they differ in which agent takes which role. `method` and
    `game` are as for `lio.load`.
    """
    check_names(*[Path(out)] if out else [])
    if episodes is not None and not (isinstance(episodes, int) and episodes > 0):
        raise InputError(f"episodes must be a whole number above 0, not {episodes!r}")
    saved = Saved(run, None, {"alg": method, "env": game})
    (row,) = saved.rows([saved.seeds[0] if seed is None else seed])
    spec = saved.real_game.spec
    meter = PayMeter(saved, row, episodes)
    kept = Checkpoints(saved.path).iterations()
    kept = kept[len(kept) > SHOWN :]  # the untrained start is the first to be left out
    # Most of the teaching comes early, so the chosen checkpoints are closer together there.
    places = np.unique(np.round(np.geomspace(1, len(kept), SHOWN)).astype(int)) - 1
    measured = {i: meter.at(i) for i in (kept if len(kept) <= SHOWN else np.take(kept, places))}
    title = f"{saved.path.resolve().name}, seed {saved.seeds[row]}"
    figure = draw(measured, spec.agent_names, action_names(spec), title, font)
    flows, deals = meter.explained([*measured.values()][-1])
    print(f"In seed {saved.seeds[row]}:")
    print("\n".join(map(name_cell, sentences(flows, deals))))
    if out:
        more = {f"_deal_{k}": x for k, x in enumerate(answers.deals(deals, font), start=1)}
        more |= {"_flows": answers.flows(flows, font)} if flows else {}
        for name, each in {"": figure, **more}.items():
            save(each, Path(out).with_stem(Path(out).stem + name))
    return figure
