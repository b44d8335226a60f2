"""What a study measures of a trained run, beyond its metrics. It is kept in the run's folder."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from lio.analysis.pay import Rows
from lio.errors import RunError

NAME = "findings.json"


class Findings(NamedTuple):
    iteration: int
    agents: list[str]
    seed: int  # whose pay is shown
    pay: Rows  # as `lio.analysis.pay.flows` returns them
    by_action: Rows  # recipient, action, pay
    audit_steps: int
    audit: Rows  # as `lio audit` returns them
    commit: str | None = None  # for a run whose run.json has none
    warnings: Sequence[str] = ()
    deals: Sequence[dict[str, Any]] = ()


def read(run: Path) -> Findings | None:
    try:
        return Findings(**json.loads((run / NAME).read_bytes()))
    except FileNotFoundError:
        return None
    except (ValueError, TypeError):
        raise RunError(f"{run / NAME} is damaged; remove it to measure it again") from None


def as_text(findings: Findings) -> str:
    return json.dumps(findings._asdict()) + "\n"
