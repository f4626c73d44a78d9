"""Write the report: one HTML file, with the data as JSON and a script that shows it."""

import base64
import hashlib
import json
from html import escape
from pathlib import Path
from string import Template

from lingpy_cogtran.output.report.content import Report
from lingpy_cogtran.output.report.encoding import Json, encode_report

STATIC = Path(__file__).with_name("static")
SCRIPTS = "elements data address filters list evidence entry entries correspondences page"


def write_report(path: Path, report: Report) -> None:
    path.write_text(build_page(report, spell_json(encode_report(report))), encoding="utf-8", newline="\n")


def build_page(report: Report, data: str, live: bool = False) -> str:
    """`data` is the report as JSON. The page loads nothing, unless it is `live` and talks to its server."""
    files = [STATIC / "page.css", *(STATIC / f"{name}.js" for name in SCRIPTS.split())]
    files += [file for extension in report.extensions for file in extension.files]
    script = _join(files, ".js") + "start();\n"
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    return Template(_join([STATIC / "page.html"], ".html")).substitute(
        title=escape(f"{report.family.name}: {report.title}"),
        policy=policy + ("; connect-src 'self'" if live else ""),
        style=_join(files, ".css"),
        script=script,
        data=data.replace("<", "\\u003c"),
    )


def spell_json(data: Json) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))


def _join(files: list[Path], suffix: str) -> str:
    return "\n".join(file.read_text(encoding="utf-8") for file in files if file.suffix == suffix)
