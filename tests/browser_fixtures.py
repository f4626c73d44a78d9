"""Real browsers for the tests of the report and the workbench."""

import shutil

import pytest

playwright = pytest.importorskip("playwright.sync_api")
FLAGS = ["--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def driver():
    with playwright.sync_playwright() as started:
        yield started


@pytest.fixture(scope="module")
def chromium(driver):
    if not (path := shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH")
    browser = driver.chromium.launch(executable_path=path, args=FLAGS)
    yield browser
    browser.close()


@pytest.fixture(scope="module")
def firefox(driver):
    if not (path := shutil.which("firefox") or shutil.which("firefox-esr")):
        pytest.skip("needs firefox on the PATH")
    browser = driver.firefox.launch(channel="moz-firefox", executable_path=path)
    yield browser
    browser.close()


@pytest.fixture
def open_page(request):
    """Opens an address in a new tab. A script's error, or a request to another place, fails the test."""
    browser = request.getfixturevalue(getattr(request, "param", "chromium"))
    context, problems = browser.new_context(viewport={"width": 1366, "height": 700}), []
    context.set_default_timeout(30_000)

    def open_address(address):
        page, home = context.new_page(), address.rpartition("/")[0]
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", lambda asked: asked.url.startswith((home, "data:")) or problems.append(asked))
        page.goto(address)
        return page

    yield open_address
    context.close()
    assert problems == []
