"""Put a table into a Markdown page, between its two marker comments."""

from pathlib import Path

from lingpy_cogtran.errors import InputError


def split_page(page: Path, marker: str) -> tuple[str, str]:
    """The page up to and from the markers, both included."""
    begin, end = f"<!-- begin {marker} -->", f"<!-- end {marker} -->"
    before, _, rest = page.read_text(encoding="utf-8").partition(begin)
    _, found, after = rest.partition(end)
    if not found:
        raise InputError(f"{page} has no place for this table: add the lines {begin} and {end}.")
    return before + begin, end + after


def write_table(page: Path, marker: str, table: str) -> None:
    before, after = split_page(page, marker)
    unfinished = page.with_name(f".{page.name}.tmp")
    unfinished.write_text(f"{before}\n\n{table}\n\n{after}", encoding="utf-8")
    unfinished.replace(page)
