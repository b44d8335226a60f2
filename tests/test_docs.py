import re

import pandas as pd
import pytest

from experiments import tables
from tests.helpers import ROOT

PAGES = [*tables.PAGES, ROOT / "CHANGELOG.md"]


@pytest.mark.parametrize("page", tables.PAGES, ids=lambda page: page.name)
def test_a_pages_tables_are_those_of_the_committed_runs(page):
    text = page.read_text("utf-8")
    assert text == tables.refreshed(text), "run `python -m experiments.tables`"


def test_a_stale_table_is_replaced_by_the_runs_own_figures():
    rows = pd.read_csv(ROOT / "results/studies/paper/er_2_1/lio/metrics.csv")
    last = rows[rows["iteration"] == rows["iteration"].max()]["collective_return"]
    page = tables.refreshed("Before.\n\n<!-- table: rooms -->\n| `lio` | stale |\n\nAfter.\n")
    assert f"| `lio` | {(last > 0.95 * 9).sum()} of {len(last)} |" in page
    assert "stale" not in page
    assert page.startswith("Before.\n\n")
    assert page.endswith("|\n\nAfter.\n")


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_within_the_project_leads_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", page.read_text("utf-8")):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors_of(target), link
