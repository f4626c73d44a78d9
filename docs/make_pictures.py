"""Remake report.png and edit.png, beside this file, from the example. It needs playwright and chromium."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from lingpy_cogtran import reconstruct
from lingpy_cogtran.simulation import EXAMPLE_PROTO, example_family

FLAGS = ["--disable-background-networking", "--disable-component-update"]
DECISIONS = 4


def picture_report(page: Page, folder: Path) -> None:
    """A new form that is not quite sure, among the first rows of the list."""
    result = reconstruct("example", output=folder)
    new = (guess for guess in result.guesses[:15] if not guess.given)
    shown = min(new, key=lambda guess: (guess.witnesses < 4, guess.probability))
    page.goto(f"{(folder / 'report.html').as_uri()}#item={shown.cogid}")
    page.screenshot(path=Path(__file__).with_name("report.png"))


def picture_workbench(page: Page, folder: Path) -> None:
    """With no proto-form given, after a few true ones have been typed."""
    truth = {s.id: " ".join(s.reflexes[EXAMPLE_PROTO].sounds) for s in example_family().sets}
    command = ["cldfbench", "cogtran.edit", "example", "--exclude", EXAMPLE_PROTO, "--no-browser"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            page.goto(next(line for line in server.stdout if line.startswith("http")).strip())
            for _ in range(DECISIONS):
                page.wait_for_selector("#toolbar[aria-busy=false]")
                page.keyboard.press("n")
                page.fill("#own-form", truth[page.inner_text("#detail h2").split()[-1]])
                page.keyboard.press("Enter")
                page.wait_for_selector(".decided")
            page.wait_for_selector("#toolbar[aria-busy=false]")
            page.keyboard.press("n")
            page.screenshot(path=Path(__file__).with_name("edit.png"))
        finally:
            server.terminate()


with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
    for picture in (picture_report, picture_workbench):
        picture(browser.new_page(viewport={"width": 1366, "height": 768}), Path(scratch))
