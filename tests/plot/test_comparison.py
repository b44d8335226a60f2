import io

import numpy as np
import pandas as pd
import pytest

from lio.cli import main
from lio.plot.paper.sheet import COMMITTED
from lio.plot.style import distinct_colours, method_colour
from tests.plot.test_figures import write_run


@pytest.fixture
def compare(tmp_path, capsys):
    first = write_run(tmp_path / "first", [1, 2, 3, 4, 5, 6, 9, 90])
    second = write_run(tmp_path / "=5% & a_b", [9, 9, np.nan, 6], alg={"gamma": 0})

    def compare(kind):
        assert main(["compare", str(first), str(second), "--format", kind]) == 0
        return capsys.readouterr().out

    return compare


def test_the_table_as_worked_by_hand(compare):
    first, second = pd.read_csv(io.StringIO(compare("csv"))).to_dict("records")
    assert [first[key] for key in ("mean", "iqm", "worst", "success")] == [15, 4.5, 1, 0.25]
    assert [second[key] for key in ("seeds", "non_finite", "mean", "success")] == [4, 1, 8, 0.5]
    assert (second["low"], second["high"]) == (6, 9)
    assert second["difference_low"] < second["difference"] == -7 < second["difference_high"]
    assert second["run"] == "'=5% & a_b"


def test_text_and_latex(compare):
    assert "4 (1 non-finite)" in compare("text")
    assert r"=5\% \& a\_b & 4" in compare("latex")


@pytest.mark.parametrize(
    ("other", "warning"),
    [("er_2_1/pg", ""), ("er_3_2/pg", "warning: pg is of another game than the first run\n")],
)
def test_runs_of_different_games_draw_a_warning(other, warning, capsys):
    runs = [str(COMMITTED / "runs" / name) for name in ("er_2_1/lio", other)]
    assert main(["compare", *runs]) == 0
    assert capsys.readouterr().err == warning


def test_a_method_keeps_its_colour_and_no_two_curves_share_one():
    colours = distinct_colours([None, "pg", "lio", "lio"])
    assert colours[1:3] == [method_colour("ac"), method_colour("lio")]
    assert len(set(colours)) == 4
