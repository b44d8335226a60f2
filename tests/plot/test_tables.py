import numpy as np
import pytest

from lio.errors import RunError
from lio.files.tables import read_table

CLEAN = "seed,iteration,score,diverged_at\n0,100,1.5,0\n1,100,-0.25,0\n0,2000,nan,7\n"
VALUES = [[0, 100, 1.5, 0], [1, 100, -0.25, 0], [0, 2000, np.nan, 7]]


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "metrics.csv").write_bytes(text.encode(encoding))
        return read_table(tmp_path / "metrics.csv", ["seed", "iteration"])

    return read


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.rstrip(),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ", "),
        CLEAN.replace("\n", ",,\n") + ",,,,,\n",
        CLEAN.replace("nan", "").replace("2000", "2.00E+03").replace("1.5", '"1.50"'),
        "\n" + CLEAN.replace("\n", "\n\n"),
        "seed,iteration,score,diverged_at\n0,2000,nan,7\n1,100,-0.25,0\n0,100,1.5,0\n",
    ],
)
def test_files_as_spreadsheets_save_them(read, text):
    table = read(text)
    assert list(table) == ["seed", "iteration", "score", "diverged_at"]
    np.testing.assert_array_equal(table, VALUES)


@pytest.mark.parametrize("rest", ["1", "1,20", "1,2000,3.", "1,2000,3.25,"])
def test_a_last_line_cut_short_is_left_out_with_a_warning(read, rest):
    with pytest.warns(UserWarning, match="cut short"):
        np.testing.assert_array_equal(read(CLEAN + rest), VALUES)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("My results\n" + CLEAN, "first line"),
        (CLEAN.replace("2000", '"2,000"'), "line 4: 'iteration' is '2,000'"),
        (CLEAN.replace("1.5", "1,5"), "do not fit its first line"),
        ("seed;iteration;score\n0;1.000;4,05\n", "line 2: 'iteration' is '1.000'"),
        ("seed,iteration,score\n0,1,(1.5)\n", "line 2: 'score' is .*not a plain number"),
        ("seed,iteration,score\n0,1,1.5-\n", "line 2: 'score' is '1.5-'"),
        (CLEAN + ",,0.6,\n", "line 5: 'seed' is empty"),
        (CLEAN + "1,100,3,0\n", "line 5: repeats"),
    ],
)
def test_ambiguous_files_are_refused_with_the_cause(read, text, message):
    with pytest.raises(RunError, match=message):
        read(text)
