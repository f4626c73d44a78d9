"""A report as JSON, which static/data.js unpacks."""

from collections.abc import Iterable, Sequence
from typing import Any

from lingpy_cogtran.cognates import GAP, CognateSet, Sounds, Word, without_gaps
from lingpy_cogtran.dataset import Omission
from lingpy_cogtran.output.report.content import Report, ReportEntry
from lingpy_cogtran.output.report.correspondence_table import CorrespondenceTable
from lingpy_cogtran.phonology.colours import chart_order, get_colour, get_legend
from lingpy_cogtran.predictions import Prediction, Site

OMISSIONS = 200  # listed in the page
NEGLIGIBLE = 0.005  # a sound that is less likely is not among the odds
Json = dict[str, Any]


def encode_report(report: Report) -> Json:
    sounds = {sound for s in report.family.sets for word in s.members for sound in word.sounds}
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
        "omissions": _list_omissions(report.omissions),
        "legend": get_legend(),
        "languages": list(report.languages.items()),
        "colours": encode_colours(sounds),
        "sets": [encode_set(cognates, report.concepts[cognates.id]) for cognates in report.family.sets],
        "entries": [encode_entry(entry, report.task) for entry in report.entries],
        "correspondences": report.correspondences and encode_correspondences(report.correspondences),
        "extensions": {extension.name: extension.data for extension in report.extensions},
    }


def encode_colours(sounds: Iterable[str]) -> list[tuple[str, str]]:
    return [(sound, get_colour(sound)) for sound in sorted(sounds)]


def encode_set(cognates: CognateSet, concept: str) -> Json:
    words = [(language, " ".join(word.sounds)) for language, word in cognates.reflexes.items()]
    return {"id": cognates.id, "concept": concept, "words": words}


def encode_entry(entry: ReportEntry, task: str) -> Json:
    aligned, prediction = entry.aligned, entry.aligned.prediction
    places = {id(site): place for place, site in enumerate(prediction.sites)}
    fields = {
        "key": _name_entry(entry, task),
        "set": prediction.query.cogid,
        "concept": entry.concept,
        "target": prediction.query.target,
        "predicted": " ".join(aligned.predicted),
        "answers": [(" ".join(c.sounds), _round(c.probability)) for c in prediction.candidates],
        "sites": [_encode_site(site) for site in prediction.sites],
        "siteOf": [places.get(id(site)) for site in aligned.sites],
        "rows": [(w.language, " ".join(row), *_list_labels(w, prediction)) for w, row in aligned.rows],
        "witnesses": entry.witnesses,
        "marks": entry.marks or None,
        "facts": entry.facts or None,
        "unlisted": not entry.listed or None,
        "lesson": entry.lesson,
        "checked": [word for word, _ in aligned.rows].index(entry.word) if entry.word else None,
        "score": entry.score,
    }
    return {name: value for name, value in fields.items() if value is not None}


def _list_omissions(omissions: Sequence[Omission]) -> list[str]:
    lines = [f"{omission.form_id}: {omission.reason}" for omission in omissions[:OMISSIONS]]
    if len(omissions) > OMISSIONS:
        lines.append(f"and {len(omissions) - OMISSIONS:,} more, in left-out.tsv")
    return lines or ["No form was left out."]


def _name_entry(entry: ReportEntry, task: str) -> str:
    """Its name in the page's address, which stays the same from run to run."""
    query, word = entry.aligned.prediction.query, entry.word
    parts = [query.cogid] if task == "reconstruct" else [query.cogid, query.target]
    if word:
        parts += [word.form_id, str(word.morpheme + 1) if word.morpheme else None]
    return "/".join(filter(None, parts))


def _encode_site(site: Site) -> list[Any]:
    odds = [
        (_spell_site(c.sounds), _round(c.probability))
        for c in site.distribution
        if (c.probability or 0) >= NEGLIGIBLE or c.sounds == site.sounds
    ]
    evidence = site.evidence and [site.evidence.count, site.evidence.total, site.evidence.cogids]
    return [_spell_site(site.sounds), odds, site.affix, *(evidence or [])]


def encode_correspondences(table: CorrespondenceTable) -> Json:
    rows = [
        (sound, [(language, sorted(reflexes.items())) for language, reflexes in sorted(cells.items())])
        for sound, cells in sorted(table.sets.items(), key=lambda item: chart_order(item[0]))
    ]
    return {
        "source": table.source,
        "basis": table.basis,
        "rows": rows,
        "computed": sorted((cogid, " ".join(table.forms[cogid])) for cogid in table.computed),
        "mixed": 0 < len(table.computed) < len(table.forms),
    }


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
