"""The report in a real browser."""

from dataclasses import replace

import pytest

import lingpy_cogtran
from lingpy_cogtran.output.report.content import Extension
from lingpy_cogtran.simulation import EXAMPLE_PROTO
from lingpy_cogtran.tasks import result as results
from tests.browser import ROWS, expect, get_column, in_both_browsers, is_in_sight
from tests.outputs import DAUGHTERS, TRUTH, make_rows, write_rows

pytest_plugins = ["tests.browser_fixtures"]
MARKUP = "</script><i id=odd>&amp; $title"
LONG = "p a t a k a m a n a s a l a p a t a k a m a n a s a l a p a t a k a "


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    rows = make_rows()
    rows["3", EXAMPLE_PROTO].update(TOKENS="m" + TRUTH["3", EXAMPLE_PROTO][1:], CONCEPT="soot")
    del rows["2", EXAMPLE_PROTO], rows["7", "West"]
    for (cogid, language), row in rows.items():
        if cogid == "4":
            row["CONCEPT"] = MARKUP
        if language == "East":
            row["DOCULECT"] = MARKUP
    return write_rows(tmp_path_factory.mktemp("report") / "in.tsv", rows)


@pytest.fixture(scope="module")
def reconstruction(dataset):
    return lingpy_cogtran.reconstruct(dataset, output=dataset.parent, effort="fast")


@pytest.fixture
def open_report(open_page):
    return lambda folder, address="": open_page((folder / "report.html").as_uri() + address)


@pytest.fixture
def page(open_report, dataset, reconstruction):
    return open_report(dataset.parent)


@pytest.fixture
def open_changed(open_report, reconstruction, tmp_path, monkeypatch):
    """Opens the reconstruction's report after a change to its content."""

    def write_and_open(change):
        write = results.write_report
        monkeypatch.setattr(results, "write_report", lambda path, report: write(path, change(report)))
        reconstruction.write(tmp_path)
        return open_report(tmp_path)

    return write_and_open


def test_summary_search_and_sort(page, reconstruction):
    assert f"{reconstruction.accuracy.exact:.0%}" in page.inner_text("#figures")
    assert get_column(page, "Set") == [str(number) for number in range(1, 41)]
    page.click("#sort-probability")
    odds = [int(text.strip("<>%")) for text in get_column(page, "Probability")]
    assert odds == sorted(odds) and odds[0] < odds[-1]
    for query in ("BASKET", TRUTH["7", "North"], TRUTH["7", "North"].replace(" ", ""), "North bask"):
        page.fill("#search", query)
        assert get_column(page, "Set") == ["7"] and "basket" in page.inner_text("#detail h2")
    page.fill("#search", "west")
    assert set(get_column(page, "Set")) == {str(n) for n in range(1, 41) if (str(n), "West") in TRUTH} - {"7"}


def test_filters_combine(page, reconstruction):
    page.select_option("#filter-language", "West")
    page.select_option("#filter-given", "yes")
    page.select_option("#filter-probability", label="95% or more")
    wanted = [
        g.cogid
        for g in reconstruction.guesses
        if "West" in g.cognates.reflexes and g.given and round(g.probability, 3) >= 0.95
    ]
    assert get_column(page, "Set") == wanted and 0 < len(wanted) < 38
    page.click("#clear")
    assert page.locator(ROWS).count() == 40


@in_both_browsers
def test_addresses_keep_the_place_through_links_tabs_reloading_and_back(page):
    def get_place():
        chosen = page.input_value("#search"), page.input_value("#filter-language")
        return *chosen, get_column(page, "Set"), page.inner_text("#detail h2")

    page.click("#sort-concept")
    page.select_option("#filter-language", "North")
    page.fill("#search", "ba")
    page.locator(ROWS).nth(1).click()
    before = get_place()
    example = page.locator("#evidence a").first
    cogid = example.inner_text().split()[0]
    example.click()
    assert page.inner_text("#detail h2").endswith(f"set {cogid}") and get_place()[:3] == before[:3]
    page.evaluate("history.back()")
    expect(page.locator("#detail h2")).to_have_text(before[3])
    page.click("#tab-correspondences")
    page.click("#tab-entries")
    assert get_place() == before
    page.reload()
    assert get_place() == before


def test_an_address_that_names_nothing_says_so(open_report, dataset, reconstruction):
    page = open_report(dataset.parent, "#view=none&item=999&sort-entries=-none&page=9")
    assert "no ‘999’" in page.inner_text("#detail") and page.locator(ROWS).count() == 40


def test_evidence_is_one_click_from_any_sound(page, reconstruction):
    site = reconstruction.guesses[0].prediction.sites[1]
    page.click(".alignment .sister td[data-column='1']")
    assert f"{site.evidence.count} of {site.evidence.total}" in page.inner_text("#evidence")
    links = page.locator("#evidence a").all_inner_texts()
    assert [text.split()[0] for text in links] == list(site.evidence.cogids)


def test_a_disagreement_is_marked_without_colour(page):
    page.click("#tab-disagreements")
    page.fill("#search", "ash")
    cell = page.locator(".alignment .given .differs")
    assert cell.inner_text() == "m"
    assert "underline" in cell.evaluate("e => getComputedStyle(e).textDecoration")


def test_the_disputed_column_of_a_long_alignment_is_in_sight(open_report, tmp_path):
    rows = make_rows()
    for language in [*DAUGHTERS, EXAMPLE_PROTO]:
        ending = "x" if language == EXAMPLE_PROTO else "m"
        rows["1", language] = {"DOCULECT": language, "CONCEPT": "long", "TOKENS": LONG + ending, "COGID": "1"}
    lingpy_cogtran.reconstruct(write_rows(tmp_path / "in.tsv", rows), output=tmp_path, effort="fast")
    page = open_report(tmp_path, f"#item=1&column={len(LONG.split()) + 1}")
    assert page.locator(".alignment").evaluate("e => e.parentNode.scrollLeft") > 0
    assert is_in_sight(page.locator(".alignment .given .chosen"))
    assert is_in_sight(page.locator(".alignment .given th"))


def test_the_correspondences_keep_their_headings_and_show_every_example(page):
    page.click("#tab-correspondences")
    assert not page.is_visible("#examples")
    button = page.locator("#matrix [data-item='a a North']")
    sets = sum(map(int, button.locator("small").inner_text().split("+")))
    button.click()
    assert page.inner_text("#examples h2") == "ProtoLake a : North a" and sets > 10
    page.click("#examples >> text=Show all")
    assert page.locator("#examples tbody tr").count() == sets
    assert page.locator("#matrix").evaluate("e => (e.scrollTop = 9999, e.scrollTop)") > 0
    assert is_in_sight(page.locator("#matrix thead th").nth(1))


@in_both_browsers
def test_on_a_narrow_screen_a_click_shows_its_result(page):
    page.set_viewport_size({"width": 700, "height": 700})
    page.locator(ROWS).nth(35).click()
    assert page.inner_text("#detail h2").endswith("set 36") and is_in_sight(page.locator("#detail h2"))
    page.click("#close")
    assert is_in_sight(page.locator(ROWS).nth(35))
    page.click("#tab-correspondences")
    page.locator("#matrix button").last.click()
    assert is_in_sight(page.locator("#examples h2"))


def test_the_datasets_text_stays_text(page):
    assert get_column(page, "Concept")[3] == MARKUP and MARKUP in page.inner_text(".alignment")
    assert page.locator("#odd").count() == 0


def test_5000_sets_are_paged_on_screen_and_whole_in_print(open_changed):
    page = open_changed(lambda report: replace(report, entries=report.entries * 125))
    page.click("#pages >> text=Next")
    assert page.locator(ROWS).count() == 100 and "101–200 of 5,000" in page.inner_text("#pages")
    page.fill("#search", "basket")
    assert page.pdf().count(b"/Type /Page\n") > 3  # the panes that scroll on screen do not cut the print
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator(ROWS).count() == 125
    assert page.is_visible("#matrix table") and page.is_visible("#reading") and not page.is_visible("#search")


def test_an_extension_adds_a_view_with_addresses_and_filters(open_changed, tmp_path):
    script = tmp_path / "birds.js"
    script.write_text("""extend("birds", (birds) => addView({
        id: "birds", name: "Birds", first: true, items: birds, key: (bird) => bird.name,
        columns: [{ id: "name", name: "Name", key: (bird) => bird.name }],
        filters: [{ id: "flies", name: "Flies", test: (bird) => bird.flies }],
        detail: (bird) => [element("h2", {}, bird.name), setLink("7")] }));""")
    birds = [{"name": "moa", "flies": False}, {"name": "tui", "flies": True}]
    page = open_changed(lambda report: replace(report, extensions=[Extension("birds", [script], birds)]))
    page.check("#filter-flies")
    page.reload()
    assert get_column(page, "Name") == ["tui"]
    page.click("#item a")
    assert "basket" in page.inner_text("#detail h2")


def test_the_reports_of_predict_and_check(open_report, dataset, tmp_path):
    lingpy_cogtran.predict(dataset, output=tmp_path / "predict", effort="fast")
    page = open_report(tmp_path / "predict")
    assert get_column(page, "Language") == ["West"] and "compatible pattern" in page.inner_text("#evidence")
    assert all("%2FWest" in link.get_attribute("href") for link in page.locator("#evidence a").all())

    lingpy_cogtran.check(dataset, output=tmp_path / "check", effort="fast")
    page = open_report(tmp_path / "check", f"#language={EXAMPLE_PROTO}")
    assert page.inner_text("#detail h2") == f"‘soot’ {EXAMPLE_PROTO}, set 3"
    assert page.inner_text("#detail .word") == "m" + TRUTH["3", EXAMPLE_PROTO][1:]
    page.locator("#evidence a").first.click()
    assert f"{EXAMPLE_PROTO}, set" in page.inner_text("#detail h2") and "soot" not in page.inner_text(
        "#detail h2"
    )
