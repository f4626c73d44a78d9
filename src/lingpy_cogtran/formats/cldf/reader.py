"""Read a CLDF wordlist."""

from dataclasses import replace
from functools import partial
from typing import Any

from lingpy_cogtran.dataset import Dataset, Language
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.assembly import assemble
from lingpy_cogtran.formats.cldf.source import CldfSource
from lingpy_cogtran.formats.cldf.trees import read_tree
from lingpy_cogtran.formats.cldf.values import parts_morphemes
from lingpy_cogtran.formats.entries import PROTO_COLUMNS, Codings, check_spellings, is_proto_name
from lingpy_cogtran.formats.judgements.cognate_table import LIST, CognateTable
from lingpy_cogtran.formats.judgements.columns import find_column_codings
from lingpy_cogtran.formats.judgements.flags import DOUBT, LOAN, describe_flags, get_flags
from lingpy_cogtran.formats.judgements.parts import Segments
from lingpy_cogtran.formats.reading import DEFAULT_READING, Reading
from lingpy_cogtran.formats.rounds.earlier import mark_origins, parse_settings
from lingpy_cogtran.formats.table import Table
from lingpy_cogtran.judgements import Entry, Origin

GENERATOR = "lingpy-cogtran"  # our title in the provenance, where `rdf:value` has the run's settings


def read_cldf(source: CldfSource, coding: str | None = None, reading: Reading = DEFAULT_READING) -> Dataset:
    forms = source.get("FormTable", "ID", "Language_ID")
    if forms is None:
        raise InputError(f"{source.path} has no FormTable: give the metadata of a CLDF wordlist.")
    cognates = source.get("CognateTable", "Form_ID", "Cognateset_ID")
    entries = mark_origins(forms, _read_entries(forms, _find_borrowed(source)), cognates)
    languages = _read_languages(source, entries)
    check_spellings(forms, forms.get("Language_ID"), listed=languages)
    concepts = source.get("ParameterTable", "ID")
    tree, notes = read_tree(source.schema, source.get("LanguageTable"))
    notes += describe_flags(forms, *LOAN, *DOUBT, "Computed")
    notes += describe_flags(cognates, *DOUBT) if cognates else []
    folder = source.folder.resolve()
    dataset = assemble(
        source.path,
        entries,
        _find_codings(source, forms, cognates, entries),
        coding,
        name=str(source.metadata.get("rdf:ID") or (folder.parent if folder.name == "cldf" else folder).name),
        is_cldf=True,
        notes=notes,
        languages=languages,
        concepts=dict(zip(concepts.get("ID"), concepts.get("Name"), strict=True)) if concepts else {},
        reading=reading,
        table=forms,
        settings=_read_settings(source),
    )
    return replace(dataset, tree=tree, original=replace(dataset.original, cldf=source))


def _read_entries(forms: Table, borrowed: set[str]) -> list[Entry]:
    """A form with several concepts stands under the first."""
    ids = forms.get("ID")
    forms.check_unique(ids)
    return list(
        map(
            Entry,
            ids,
            forms.get("Language_ID"),
            (cell.partition(LIST)[0] for cell in forms.get("Parameter_ID")),
            forms.get("Segments"),
            forms.get("Form", "Value"),
            [loan or id in borrowed for id, loan in zip(ids, get_flags(forms, *LOAN), strict=True)],
            get_flags(forms, *DOUBT),
            forms.get(),
            forms.get_cells(),
            strict=True,
        )
    )


def _find_codings(source: CldfSource, forms: Table, cognates: Table | None, entries: list[Entry]) -> Codings:
    by_morpheme = parts_morphemes(source.schema.get(("FormTable", "segments")))
    columns = find_column_codings(forms, entries, by_morpheme)
    if cognates is None:
        return columns
    table = CognateTable(cognates, {entry.id for entry in entries if entry.origin})
    segments = Segments({entry.id: entry.segments for entry in entries}, by_morpheme)
    codings = table.find_codings(segments, _counts_from_zero(source, entries))
    return codings | {name: partial(table.add_guests, read) for name, read in columns.items()}


def _find_borrowed(source: CldfSource) -> set[str]:
    """The targets of borrowings. A table of clusters lists the donors' own words too, so it marks none."""
    table = source.get("BorrowingTable", "Target_Form_ID")
    if table is None or table.find("Xenolog_Cluster_ID"):
        return set()
    return {id for cell in table.get("Target_Form_ID") for id in cell.split(LIST)}


def _counts_from_zero(source: CldfSource, entries: list[Entry]) -> bool:
    if any("0" in (entry.id, entry.concept) for entry in entries):
        return True
    sets = source.get("CognatesetTable", "ID")
    return sets is not None and "0" in sets.get("ID")


def _read_languages(source: CldfSource, entries: list[Entry]) -> dict[str, Language]:
    """A language that a run added comes back only with an adopted form."""
    table = source.get("LanguageTable", "ID")
    if table is None:
        return {}
    given = {entry.language for entry in entries if entry.origin != Origin.COMPUTED}
    marks = zip(table.get("ID"), get_flags(table, "Computed"), strict=True)
    table = table.without([mark and id not in given for id, mark in marks])
    table.check_unique(table.get("ID"))
    columns = (table.get("ID"), table.get("Name"), get_flags(table, *PROTO_COLUMNS), table.get("Family"))
    return {
        id: Language(id, name or id, mark or is_proto_name(name or id, id), family)
        for id, name, mark, family in zip(*columns, strict=True)
    }


def _read_settings(source: CldfSource) -> dict[str, Any]:
    steps = source.metadata.get("prov:wasGeneratedBy")
    steps = [step for step in steps if isinstance(step, dict)] if isinstance(steps, list) else []
    texts = [str(step.get("rdf:value", "")) for step in steps if step.get("dc:title") == GENERATOR]
    return parse_settings(texts[-1], str(source.path)) if texts else {}
