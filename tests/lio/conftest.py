import pytest

import lio

# One small program, which the compile cache shares among these tests. The adaptive schedule makes
# training depend on evaluations, which is the hardest case for resuming.
SMALL = {
    "base": "ipd",
    "run": {"seeds": 5, "shard_size": 2, "iterations": 450, "eval_every": 100, "keep_every": 200},
    "alg": {"cost_schedule": "adaptive", "cost_schedule_moves": 20},
}


@pytest.fixture(scope="session")
def small_run(tmp_path_factory):
    return lio.train(SMALL, out=tmp_path_factory.mktemp("small"))


def rows(folder):
    """The text of metrics.csv, without `seconds`."""
    lines = [line.split(",") for line in (folder / "metrics.csv").read_text().splitlines()]
    column = lines[0].index("seconds")
    return [line[:column] + line[column + 1 :] for line in lines]
