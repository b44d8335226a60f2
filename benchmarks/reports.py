"""Training the runs behind a table in the docs, and keeping each seed's last row in results/."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

import lio
from lio.paper.publish import clean_commit

ROOT = Path(__file__).parents[1]


class Report(NamedTuple):
    name: str
    runs: dict[tuple[str, str], tuple[str, dict[str, Any]]]  # (game, method): preset, settings
    columns: list[str]

    @property
    def path(self) -> Path:
        return ROOT / "results" / f"{self.name}.csv"

    def table(self) -> pd.DataFrame:
        empty = pd.DataFrame(columns=["game", "method"])
        return pd.read_csv(self.path) if self.path.exists() else empty

    def train(self, out: Path) -> None:
        done = set(self.table()[["game", "method"]].itertuples(index=False, name=None))
        for (game, method), (preset, settings) in self.runs.items():
            if (game, method) in done:
                continue
            try:
                lio.train(preset, settings, out=out / game / method, resume=True)
            except lio.InputError as error:  # such as another process having taken this one
                print(error, flush=True)

    def collect(self, out: Path) -> None:
        tables, before = [], self.table()
        columns = ["game", "method", "seed", "env_steps", *self.columns, "commit"]
        for game, method in self.runs:
            path = out / game / method
            if not ((path / "run.json").exists() and (run := lio.Run(path)).record["finished"]):
                tables.append(before[(before["game"] == game) & (before["method"] == method)])
                if tables[-1].empty:
                    print(f"{game}/{method} has not finished")
                continue
            commit = clean_commit(run)
            facts = {"game": game, "method": method, "commit": commit[:10], **run.record["game"]}
            last = run.metrics.query("iteration == iteration.max()").reindex(columns=columns)
            tables.append(last.assign(**facts))
        table = pd.concat(tables).reindex(columns=columns)
        table.to_csv(self.path, index=False, float_format="%.7g")

    def main(self, show: Callable[[pd.DataFrame], None]) -> None:
        if len(sys.argv) == 1:
            show(self.table())
        else:
            folder = Path(sys.argv[2] if len(sys.argv) > 2 else f"results/{self.name}_runs")
            {"train": self.train, "collect": self.collect}[sys.argv[1]](folder)
