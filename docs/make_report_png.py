"""Remake report.png, beside this file, from the example. It needs playwright, and chromium on the PATH."""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from lingpy_cogtran import reconstruct

FLAGS = ["--disable-background-networking", "--disable-component-update"]

with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    result = reconstruct("example", output=folder)
    # A new form that is not quite sure, among the first rows of the list.
    shown = min(
        (g for g in result.guesses[:15] if not g.given), key=lambda g: (g.witnesses < 4, g.probability)
    )
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
    page = browser.new_page(viewport={"width": 1360, "height": 860})
    page.goto(Path(folder, "report.html").as_uri())
    page.locator("#rows tbody tr").nth(result.guesses.index(shown)).click()
    page.mouse.move(0, 0)
    page.screenshot(path=Path(__file__).with_name("report.png"))
