"""Copy a built-in study's finished runs into results/studies, in compact form. For maintainers.

python -m lio.studies.publish NAME FOLDER
"""

import shutil
import sys
from pathlib import Path

from lio.errors import RunError
from lio.runs.publishing import copy_tables, refuse_unless_clean
from lio.runs.run import Run
from lio.studies import findings
from lio.studies.driver import COMMITTED

_COLUMNS = (
    r"seed|iteration|episodes|env_steps|collective_return|incentives_given|diverged_at"
    r"|(return|net_return|given|received|charged|waste_cleared|apples)_\d+"
    r"|cooperation|own_coin_share|sustainability"
)
_EVALUATIONS = 10


def main(name: str, folder: Path) -> None:
    runs = {
        path: found for path in sorted(folder.glob("runs/*/*")) if (found := findings.read(path))
    }
    for path, found in runs.items():  # so that a refusal leaves everything as it was
        refuse_unless_clean(Run(path), {found.commit})
    for path in runs:
        target = COMMITTED / name / path.relative_to(folder / "runs")
        copy_tables(Run(path), target, _COLUMNS, _EVALUATIONS)
        shutil.copy(path / findings.NAME, target)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    try:
        main(sys.argv[1], Path(sys.argv[2]))
    except RunError as error:
        sys.exit(f"error: {error}")
