"""A report as compact JSON, which static/data.js unpacks."""

from collections.abc import Iterable
from typing import Any

from lingpy_cogtran.cognates import GAP, Sounds, Word, without_gaps
from lingpy_cogtran.output.report.content import Report, ReportEntry
from lingpy_cogtran.output.report.correspondence_table import CorrespondenceTable
from lingpy_cogtran.phonology.colours import chart_order, get_colour, get_legend
from lingpy_cogtran.predictions import Prediction, Site

OMISSIONS = 200  # listed in the page
NEGLIGIBLE = 0.005  # a sound that is less likely is not among the odds
Json = dict[str, Any]


def encode_report(report: Report) -> Json:
    return Encoder(report).encode()


class Encoder:
    """Sets and languages are written once, and referred to by their place."""

    def __init__(self, report: Report) -> None:
        self.report = report
        self.sets = {cognates.id: place for place, cognates in enumerate(report.family.sets)}
        languages = {word.language for s in report.family.sets for word in s.members}
        languages |= {entry.aligned.prediction.query.target for entry in report.entries}
        languages |= set(report.languages)
        self.languages = {language: place for place, language in enumerate(sorted(languages))}

    def encode(self) -> Json:
        report, table = self.report, self.report.correspondences
        sounds = {sound for s in report.family.sets for w in s.members for sound in w.sounds}
        sounds |= {sound for entry in report.entries for sound in entry.aligned.predicted}
        sounds |= {sound for extension in report.extensions for sound in extension.sounds}
        return {
            "task": report.task,
            "title": report.title,
            "dataset": report.family.name,
            "provenance": report.provenance,
            "figures": report.figures,
            "summary": report.summary,
            "warnings": [*report.warnings, *(note for note in report.notes if note.startswith("Warning"))],
            "notes": report.notes,
            "omissions": self._list_omissions(),
            "legend": get_legend(),
            "languages": [[id, report.languages.get(id, id)] for id in self.languages],
            "colours": encode_colours(sounds),
            "sets": [
                {
                    "id": s.id,
                    "concept": report.concepts[s.id],
                    "words": [[self.languages[w.language], " ".join(w.sounds)] for w in s.reflexes.values()],
                }
                for s in report.family.sets
            ],
            "entries": [self.encode_entry(entry) for entry in report.entries],
            "correspondences": table and self._encode_correspondences(table),
            "extensions": {extension.name: extension.data for extension in report.extensions},
        }

    def _list_omissions(self) -> list[str]:
        omissions = self.report.omissions
        lines = [f"{omission.form_id}: {omission.reason}" for omission in omissions[:OMISSIONS]]
        if len(omissions) > OMISSIONS:
            lines.append(f"and {len(omissions) - OMISSIONS:,} more, in left-out.tsv")
        return lines or ["No form was left out."]

    def encode_entry(self, entry: ReportEntry) -> Json:
        aligned, prediction = entry.aligned, entry.aligned.prediction
        rows = [
            (self.languages[word.language], " ".join(row), _list_labels(word, prediction))
            for word, row in aligned.rows
        ]
        places = {id(site): place for place, site in enumerate(prediction.sites)}
        fields = {
            "key": self._name_entry(entry),
            "set": self.sets[str(prediction.query.cogid)],
            "concept": entry.concept,
            "target": self.languages[prediction.query.target],
            "predicted": " ".join(aligned.predicted),
            "answers": [(" ".join(c.sounds), _round(c.probability)) for c in prediction.candidates],
            "sites": [self._encode_site(site) for site in prediction.sites],
            "siteOf": [places.get(id(site)) for site in aligned.sites],
            "rows": rows,
            "witnesses": entry.witnesses,
            "marks": entry.marks or None,
            "facts": entry.facts or None,
            "unlisted": not entry.listed or None,
            "lesson": entry.lesson,
            "checked": [word for word, _ in aligned.rows].index(entry.word) if entry.word else None,
            "score": entry.score,
        }
        return {name: value for name, value in fields.items() if value is not None}

    def _name_entry(self, entry: ReportEntry) -> str:
        """Its name in the page's address, which stays the same from run to run."""
        query, word = entry.aligned.prediction.query, entry.word
        parts = [query.cogid] if self.report.task == "reconstruct" else [query.cogid, query.target]
        if word:
            parts += [word.form_id, str(word.morpheme + 1) if word.morpheme else None]
        return "/".join(filter(None, parts))

    def _encode_site(self, site: Site) -> list[Any]:
        odds = [
            (_spell_site(c.sounds), _round(c.probability))
            for c in site.distribution
            if (c.probability or 0) >= NEGLIGIBLE or c.sounds == site.sounds
        ]
        if (evidence := site.evidence) is None:
            return [_spell_site(site.sounds), odds]
        examples = [self.sets[cogid] for cogid in evidence.cogids if cogid in self.sets]
        return [_spell_site(site.sounds), odds, evidence.count, evidence.total, examples]

    def _encode_correspondences(self, table: CorrespondenceTable) -> Json:
        rows = [
            [sound, [[self.languages[lg], self._encode_cell(cells[lg])] for lg in sorted(cells)]]
            for sound, cells in sorted(table.sets.items(), key=lambda item: chart_order(item[0]))
        ]
        return {"source": self.languages[table.source], "basis": table.basis, "rows": rows}

    def _encode_cell(self, reflexes: dict[str, list[str]]) -> list[Any]:
        return [[sound, [self.sets[id] for id in reflexes[sound]]] for sound in sorted(reflexes)]


def encode_colours(sounds: Iterable[str]) -> list[tuple[str, str]]:
    return [(sound, get_colour(sound)) for sound in sorted(sounds)]


def _list_labels(word: Word, prediction: Prediction) -> list[str]:
    query = prediction.query
    read = prediction.sites[0].pattern if prediction.sites else query.words
    used = word.language in read and without_gaps(query.words.get(word.language, ())) == word.sounds
    labels = {
        "loan": word.loan,
        "doubtful": word.doubtful,
        "not used": not used and word.language != query.target,
    }
    return [label for label, holds in labels.items() if holds]


def _spell_site(sounds: Sounds) -> str:
    return " ".join(sounds) or GAP


def _round(probability: float | None) -> float | None:
    return None if probability is None else round(probability, 3)
