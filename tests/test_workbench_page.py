"""The workbench in a real browser, by keyboard."""

from threading import Event

import pytest

from tests.browser import ROWS, expect, get_column, in_both_browsers, is_in_sight
from tests.outputs import read_tsv
from tests.workbench import serve, write_words

pytest_plugins = ["tests.browser_fixtures"]


@pytest.fixture
def tab(tmp_path):
    with serve(write_words(tmp_path, given=0)) as tab:
        yield tab


@pytest.fixture
def page(tab, open_page):
    page = open_page(tab.address + "#item=11")
    settle(page)
    yield page
    page.close()


def settle(page):
    page.evaluate("undoing.then(finishQueue).then(() => null)")
    page.wait_for_selector("#toolbar[aria-busy=false]")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        page.evaluate("undoing.then(finishQueue).then(() => null)")


def list_decisions(folder):
    return [(row["ACTION"], row["SET"], row["VALUE"]) for row in read_tsv(folder / "decisions.tsv")]


@in_both_browsers
def test_a_dialogue(page, tab, tmp_path):
    offered = tab.bench.edition.result.lessons[0].guess
    press(page, "n", "a")
    assert list_decisions(tmp_path) == [("proto-form", offered.cogid, " ".join(offered.sounds))]
    assert "The model had it" in page.inner_text(".decided")
    settle(page)
    press(page, "n", "t")
    page.keyboard.type("*n\\a:\\kh\\u")
    press(page, "Enter")
    assert list_decisions(tmp_path)[1][2] == "ŋ aː kʰ u" and "1 of 2" in page.inner_text("#counter")
    page.reload()
    settle(page)
    assert "*ŋ aː kʰ u" in page.inner_text(".decided")
    page.evaluate("history.back()")
    expect(page.locator("#detail h2")).to_contain_text(f"set {offered.cogid}")
    press(page, "u", "u", "y")
    assert "1 of 1" in page.inner_text("#counter")


def test_a_renamed_sound_changes_and_marks_the_other_forms(page):
    before = get_column(page, "Reconstruction")
    press(page, "r")
    page.select_option("dialog select", "a")
    page.fill("#new-name", "A")
    press(page, "Enter")
    settle(page)
    page.click("#progress a")
    renamed = [
        word.replace("a", "A") + "changed" for word in before if "a" in word.split() or word.startswith("*a")
    ]
    assert renamed and get_column(page, "Reconstruction") == renamed
    page.click("#tab-correspondences")
    expect(page.locator("#matrix [data-item='A a North']")).to_be_visible()


def test_words_are_marked_corrected_split_off_merged_and_aligned(page, tmp_path):
    press(page, "w", "Tab")
    page.keyboard.type("mu")
    press(page, "Tab", "Space", "ArrowDown", "Tab", "Space", "Tab")
    page.keyboard.type("heard once")
    press(page, "Enter", "ArrowDown", *["Shift+Tab"] * 4, "Space", "s")
    assert page.inner_text("#detail h2").endswith("set 11_2")
    press(page, "m")
    page.keyboard.type("11")
    press(page, "Enter", "c")
    page.keyboard.type("<b>odd</b>")
    press(page, "Enter", "g", "Space", "Enter")
    made = list_decisions(tmp_path)
    assert [(action, value) for action, _, value in made[:8]] == [
        ("sounds", "m u"),
        ("loan", "yes"),
        ("doubtful", "yes"),
        ("note", "heard once"),
        ("split", "11_2"),
        ("merge", "11"),
        ("note", "<b>odd</b>"),
        ("alignment", made[7][2]),
    ]
    assert made[7][2].startswith("'- ") and "<b>odd</b>" in page.inner_text(".note")
    assert {"loan", "doubtful"} <= set(page.locator(".alignment .tag").all_inner_texts())
    press(page, *"u" * 8)
    settle(page)
    assert not page.locator(".alignment .tag").count() and page.locator(ROWS).count() == 40


def test_the_page_works_and_keeps_what_is_typed_while_the_family_follows(page, tab):
    work, gate = tab.bench.follower.work, Event()
    tab.bench.follower.work = lambda state: (gate.wait(30), work(state))
    try:
        press(page, "a", "ArrowDown", "2", "ArrowDown", "t")
        page.keyboard.type("ka")
        assert "1 of 2" in page.inner_text("#counter") and "follow" in page.inner_text("#progress")
    finally:
        gate.set()
    settle(page)
    page.keyboard.type("lu")
    assert page.input_value("#own-form") == "kalu"


def test_a_tab_that_is_behind_decides_nothing_and_catches_up(page, tab, tmp_path):
    page.route("**/status?*", lambda route: route.abort())
    tab.decide(action="proto-form", set="11", value="k a")
    press(page, "a")
    assert "another tab" in page.inner_text("#message") and len(list_decisions(tmp_path)) == 1
    expect(page.locator("#progress")).to_contain_text("does not answer")
    page.unroute("**/status?*")
    expect(page.locator(".decided")).to_contain_text("*k a")


def test_a_narrow_screen_the_outputs_and_print(page, tmp_path):
    page.set_viewport_size({"width": 700, "height": 700})
    page.click("#answer-1")
    settle(page)
    assert is_in_sight(page.locator(".decided"))
    page.click("text=Write the outputs")
    expect(page.locator("#message")).to_contain_text("The outputs are in", timeout=30_000)
    assert read_tsv(tmp_path / "output" / "reconstructions.tsv")[10]["GIVEN"]
    page.emulate_media(media="print")
    assert (
        page.is_visible(".decided") and not page.is_visible("#toolbar") and not page.is_visible("#own-form")
    )
