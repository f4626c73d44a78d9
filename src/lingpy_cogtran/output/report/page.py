"""Write the report: one HTML file, with the data as JSON and a script that shows it."""

import base64
import hashlib
import json
from collections.abc import Iterable
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

from lingpy_cogtran.cognates import GAP
from lingpy_cogtran.output.report.content import Report, ReportEntry
from lingpy_cogtran.phonology.colours import chart_order, get_colour, get_legend
from lingpy_cogtran.predictions import Candidate, Site, site_label

EXAMPLES = 8  # sets shown for a correspondence
OMISSIONS = 200  # listed in the page
SCRIPTS = ("elements.js", "evidence.js", "detail.js", "list.js", "correspondences.js", "page.js")
Json = dict[str, Any]


def write_report(path: Path, report: Report) -> None:
    script = "\n".join(map(_read, SCRIPTS))
    data = json.dumps(_Encoder(report).encode(), ensure_ascii=False, separators=(",", ":"))
    page = Template(_read("page.html")).substitute(
        title=escape(report.title),
        dataset=escape(report.family.name),
        provenance=escape(report.provenance),
        figures="".join(f"<div><b>{escape(value)}</b>{escape(name)}</div>" for value, name in report.figures),
        summary=_join("p", report.summary),
        warnings=_join("p", [*report.warnings, *(n for n in report.notes if n.startswith("Warning"))]),
        notes=_join("li", report.notes),
        omissions=_list_omissions(report),
        legend="".join(f'<span style="background:{colour}">{name}</span>' for colour, name in get_legend()),
        style=_read("page.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=data.replace("<", "\\u003c"),
    )
    path.write_text(page, encoding="utf-8", newline="\n")


def _read(name: str) -> str:
    return (files(__package__) / name).read_text(encoding="utf-8")


def _join(tag: str, texts: Iterable[str]) -> str:
    return "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts)


def _list_omissions(report: Report) -> str:
    if not report.omissions:
        return "<p>No form was left out.</p>"
    lines = [f"{omission.form_id}: {omission.reason}" for omission in report.omissions[:OMISSIONS]]
    more = len(report.omissions) - len(lines)
    return f"<ul>{_join('li', lines + [f'and {more:,} more, in left-out.tsv'] * bool(more))}</ul>"


class _Encoder:
    """Sets and languages are written once, and referred to by their place."""

    def __init__(self, report: Report) -> None:
        self.report = report
        self.sets = {cognates.id: place for place, cognates in enumerate(report.family.sets)}
        languages = {word.language for s in report.family.sets for word in s.members}
        languages |= {entry.aligned.prediction.query.target for entry in report.entries}
        self.languages = {language: place for place, language in enumerate(sorted(languages))}

    def encode(self) -> Json:
        report = self.report
        sounds = {sound for s in report.family.sets for w in s.members for sound in w.sounds}
        sounds |= {sound for entry in report.entries for sound in entry.aligned.predicted}
        return {
            "task": report.task,
            "languages": [report.languages.get(language, language) for language in self.languages],
            "colours": [[sound, get_colour(sound)] for sound in sorted(sounds)],
            "sets": [
                {
                    "id": s.id,
                    "concept": report.concepts[s.id],
                    "words": [[self.languages[w.language], " ".join(w.sounds)] for w in s.reflexes.values()],
                }
                for s in report.family.sets
            ],
            "entries": [self._encode_entry(entry) for entry in report.entries],
            "correspondences": self._encode_correspondences(),
        }

    def _encode_entry(self, entry: ReportEntry) -> Json:
        aligned, query = entry.aligned, entry.aligned.prediction.query
        rows = [
            (self.languages[word.language], " ".join(row), self._label(entry, index))
            for index, (word, row) in enumerate(aligned.rows)
        ]
        words = [word for word, _ in aligned.rows]
        places = {id(site): place for place, site in enumerate(aligned.prediction.sites)}
        fields = {
            "set": self.sets[str(query.cogid)],
            "target": self.languages[query.target],
            "predicted": " ".join(aligned.predicted),
            "answers": [_encode_answer(" ".join(c.sounds), c) for c in aligned.prediction.candidates],
            "sites": [self._encode_site(site) for site in aligned.prediction.sites],
            "siteOf": [places.get(id(site)) for site in aligned.sites],
            "rows": rows,
            "witnesses": entry.witnesses,
            "marks": entry.marks or None,
            "facts": entry.facts or None,
            "unlisted": not entry.listed or None,
            "lesson": entry.lesson,
            "checked": words.index(entry.word) if entry.word else None,
            "score": entry.score,
        }
        return {name: value for name, value in fields.items() if value is not None}

    def _label(self, entry: ReportEntry, index: int) -> list[str]:
        word, prediction = entry.aligned.rows[index][0], entry.aligned.prediction
        read = prediction.sites[0].pattern if prediction.sites else prediction.query.words
        sounds = [sound for sound in prediction.query.words.get(word.language, ()) if sound != GAP]
        used = word.language in read and tuple(sounds) == word.sounds
        labels = {"loan": word.loan, "doubtful": word.doubtful}
        labels["not used"] = not used and word.language != prediction.query.target
        return [label for label, holds in labels.items() if holds]

    def _encode_site(self, site: Site) -> list[Any]:
        odds = [_encode_answer(site_label(c.sounds), c) for c in site.distribution]
        odds = [pair for pair in odds if (pair[1] or 0) >= 0.005 or pair[0] == site.label]
        if (evidence := site.evidence) is None:
            return [site.label, odds]
        examples = [self.sets[cogid] for cogid in evidence.cogids[:EXAMPLES]]
        return [site.label, odds, evidence.count, evidence.total, examples]

    def _encode_correspondences(self) -> Json:
        table = self.report.correspondences
        rows = [
            [sound, [[self.languages[lg], self._encode_cell(cells[lg])] for lg in sorted(cells)]]
            for sound, cells in sorted(table.sets.items(), key=lambda item: chart_order(item[0]))
        ]
        return {"source": self.languages[table.source], "basis": table.basis, "rows": rows}

    def _encode_cell(self, reflexes: dict[str, list[str]]) -> list[Any]:
        ranked = sorted(reflexes.items(), key=lambda item: (-len(item[1]), item[0]))
        return [[sound, len(ids), [self.sets[id] for id in ids[:EXAMPLES]]] for sound, ids in ranked]


def _encode_answer(text: str, candidate: Candidate) -> tuple[str, float | None]:
    return text, None if candidate.probability is None else round(candidate.probability, 3)
