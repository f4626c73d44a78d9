"""The report in a real browser."""

import shutil
from dataclasses import replace

import pytest

import lingpy_cogtran
from lingpy_cogtran.simulation import EXAMPLE_PROTO
from lingpy_cogtran.tasks import result as results
from tests.outputs import TRUTH, make_rows, write_rows

playwright = pytest.importorskip("playwright.sync_api")
MARKUP = "</script><i id=odd>&amp; $title"
ROWS = "#rows tbody tr"


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH")
    with playwright.sync_playwright() as driver:
        flags = ["--disable-background-networking", "--disable-component-update"]
        yield driver.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture
def open_report(browser):
    page, problems = browser.new_page(viewport={"width": 1300, "height": 900}, offline=True), []
    page.on("pageerror", problems.append)
    page.on("console", problems.append)
    page.on("request", lambda request: request.url.endswith("report.html") or problems.append(request))

    def go(folder):
        page.goto((folder / "report.html").as_uri())
        return page

    yield go
    page.close()
    assert problems == []


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    rows = make_rows()
    rows["3", EXAMPLE_PROTO]["TOKENS"] = "m" + TRUTH["3", EXAMPLE_PROTO][1:]
    del rows["2", EXAMPLE_PROTO], rows["7", "West"]
    for (cogid, language), row in rows.items():
        row.update(
            {"CONCEPT": MARKUP} if cogid == "4" else {}, **{"DOCULECT": MARKUP} if language == "East" else {}
        )
    return write_rows(tmp_path_factory.mktemp("report") / "in.tsv", rows)


@pytest.fixture(scope="module")
def reconstruction(dataset):
    return lingpy_cogtran.reconstruct(dataset, output=dataset.parent, effort="fast")


@pytest.fixture
def page(open_report, dataset, reconstruction):
    return open_report(dataset.parent)


def get_column(page, number):
    return page.locator(f"{ROWS} td:nth-child({number})").all_inner_texts()


def test_summary_search_and_sort(page, reconstruction):
    assert f"{reconstruction.accuracy.exact:.0%}" in page.inner_text("#figures")
    assert get_column(page, 1) == [str(number) for number in range(1, 41)]
    page.click("#rows th >> text=Probability")
    odds = [int(text.strip("<>%")) for text in get_column(page, 5)]
    assert odds == sorted(odds) and odds[0] < odds[-1]
    for query in ("BASKET", TRUTH["7", "North"], TRUTH["7", "North"].replace(" ", "")):
        page.fill("#search", query)
        assert get_column(page, 1) == ["7"] and "basket" in page.inner_text("#detail h2")
    page.fill("#search", "")
    page.select_option("#filter", label="No given form")
    assert get_column(page, 1) == ["2"]


def test_evidence_is_one_click_from_any_sound(page, reconstruction):
    site = reconstruction.guesses[0].prediction.sites[1]
    page.click(".alignment .sister td[data-column='1']")
    assert f"{site.evidence.count} of {site.evidence.total}" in page.inner_text("#evidence")
    links = page.locator("#evidence .link")
    assert [text.split()[0] for text in links.all_inner_texts()] == list(site.evidence.cogids)
    links.first.click()
    assert page.inner_text("#detail h2").endswith(f"set {site.evidence.cogids[0]}")


def test_a_disagreement_is_marked_without_colour(page):
    page.click("nav >> text=Disagreements")
    page.fill("#search", "ash")
    cell = page.locator(".alignment .given .differs")
    assert cell.inner_text() == "m" and "underline" in cell.evaluate(
        "e => getComputedStyle(e).textDecoration"
    )


def test_the_correspondences_show_the_sound_laws(page):
    page.click("nav >> text=Correspondences")
    column = page.locator("#matrix thead th").all_inner_texts().index("North")
    row = page.locator("#matrix tbody tr", has=page.locator("th .sound", has_text="p"))
    row.locator("td").nth(column - 1).locator("button").first.click()
    assert page.inner_text("#examples h2") == "ProtoLake p : North f"
    assert page.locator("#examples .shows").count() > 2


def test_the_datasets_text_stays_text(page):
    assert get_column(page, 2)[3] == MARKUP and MARKUP in page.inner_text(".alignment")
    assert page.locator("#odd").count() == 0


def test_5000_sets_are_paged_on_screen_and_whole_in_print(open_report, reconstruction, tmp_path, monkeypatch):
    write = results.write_report
    monkeypatch.setattr(
        results, "write_report", lambda path, r: write(path, replace(r, entries=r.entries * 125))
    )
    reconstruction.write(tmp_path)
    page = open_report(tmp_path)
    page.click("#pages >> text=Next")
    assert page.locator(ROWS).count() == 100 and "101–200 of 5,000" in page.inner_text("#pages")
    page.fill("#search", "basket")
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator(ROWS).count() == 125
    assert page.is_visible("#matrix table") and page.is_visible("#reading") and not page.is_visible("#search")


def test_the_reports_of_predict_and_check(open_report, dataset, tmp_path):
    lingpy_cogtran.predict(dataset, output=tmp_path / "predict", effort="fast")
    page = open_report(tmp_path / "predict")
    assert get_column(page, 2) == ["West"] and "compatible pattern" in page.inner_text("#evidence")
    lingpy_cogtran.check(dataset, output=tmp_path / "check", effort="fast")
    page = open_report(tmp_path / "check")
    assert (get_column(page, 1)[0], get_column(page, 2)[0]) == ("3", EXAMPLE_PROTO)
    assert "at 1: m for d" in page.inner_text("#detail")
