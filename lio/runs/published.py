"""Finding runs by name, among those committed in a clone or in a folder of the user's."""

from pathlib import Path

COMMITTED = Path(__file__).resolve().parents[2] / "results" / "studies"
FIGURES = COMMITTED.with_name("paper")
PAPER = "paper"  # the study whose runs are named GAME/METHOD; another's are STUDY/GAME/METHOD
SHIPPED_SOURCE = COMMITTED / "source.json"  # hashes, by which a user's edits are known


def runs_in(folder: Path) -> dict[str, Path]:
    tables = sorted([*folder.glob("*/*/metrics.csv"), *folder.glob("*/*/*/metrics.csv")])
    names = {x.parent.relative_to(folder).as_posix(): x.parent for x in tables}
    return {name.removeprefix(f"{PAPER}/"): path for name, path in names.items()}
