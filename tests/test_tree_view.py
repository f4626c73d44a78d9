"""The tree and its nodes in the report."""

from tests.browser import get_column
from tests.outputs import run
from tests.test_trees import write

pytest_plugins = ["tests.browser_fixtures"]


def test_the_report_shows_each_node_and_puts_shallow_sets_last(open_page, tmp_path):
    assert run("reconstruct", write(tmp_path), tmp_path / "out", "--tree", tmp_path / "in.nwk") == 0
    page = open_page((tmp_path / "out" / "report.html").as_uri())
    assert get_column(page, "Set")[-2:] == ["1", "2"] and get_column(page, "Reaches")[-1] == "ProtoAB"
    assert "ProtoCD" in page.inner_text("#detail")
    page.check("#filter-reaching")
    assert len(get_column(page, "Set")) == 28
    page.get_by_text("Tree", exact=True).click()
    page.get_by_role("link", name="ProtoAB").click()
    assert get_column(page, "Node") == ["ProtoAB"] * 29
