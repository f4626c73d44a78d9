"""What the tests in a browser share. Their fixtures are in browser_fixtures.py."""

import pytest

expect = pytest.importorskip("playwright.sync_api").expect
ROWS = "#rows tbody tr"
in_both_browsers = pytest.mark.parametrize("open_page", ["chromium", "firefox"], indirect=True)


def get_column(page, name):
    number = page.locator("#rows th").all_inner_texts().index(name) + 1
    return page.locator(f"{ROWS} td:nth-child({number})").all_inner_texts()


def is_in_sight(locator):
    """Whether the middle of an element is what the screen shows at that place."""
    return locator.evaluate("""(node) => {
        const box = node.getBoundingClientRect();
        return node.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
    }""")
