"""Write the dataset as CLDF, with the computed forms added and marked."""

import unicodedata
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from lingpy_cogtran.cognates import Sounds
from lingpy_cogtran.dataset import Dataset
from lingpy_cogtran.formats.flags import read_flag
from lingpy_cogtran.output.aligned import AlignedPrediction
from lingpy_cogtran.output.cldf_tables import CldfTables
from lingpy_cogtran.output.computed import ComputedForms, spell_fuzzy

MARK = "Computed"
IDENTITY = ("dc:title", "dc:identifier", "dc:bibliographicCitation", "dcat:accessURL")


def write_cldf(folder: Path, dataset: Dataset, computed: ComputedForms) -> None:
    tables = (
        CldfTables.from_cldf(folder, dataset.path)
        if dataset.is_cldf
        else CldfTables.from_dataset(folder, dataset)
    )
    if "CognateTable" not in tables.schema:
        tables.add_table("CognateTable")
    for rows in map(tables.get_rows, ("FormTable", "CognateTable")):  # an earlier run's give way
        rows[:] = [row for row in rows if not read_flag(row.get(MARK, ""))]
    _Additions(tables, dataset, computed).add_all()
    for component in ("FormTable", "CognateTable"):
        column = tables.get_column(component, MARK, True)
        column.common_props["dc:description"] = "True in rows that a program made, and no linguist."
        for row in tables.get_rows(component):
            row[MARK] = row.get(MARK) or "false"
    _describe(tables, dataset, computed)
    tables.write()


class _Additions:
    def __init__(self, tables: CldfTables, dataset: Dataset, computed: ComputedForms) -> None:
        self.tables, self.dataset, self.computed = tables, dataset, computed
        components = ("FormTable", "CognateTable", "LanguageTable", "ParameterTable", "CognatesetTable")
        self.ids = {c: self._get_spellings(c, "id") for c in components if c in tables.schema}
        self.form_ids, self.cognate_ids = self._iter_new_ids("FormTable"), self._iter_new_ids("CognateTable")
        self.set_ids = self._get_spellings("CognateTable", "cognatesetReference")
        # The CognateTable may hold another coding than the one in use, whose sets then need IDs of their own.
        from_table = not dataset.is_cldf or dataset.coding.startswith("the CognateTable")
        self.listed = from_table and not dataset.automatic
        self.prefix = "" if self.listed or not self.set_ids else "cogtran-"

    def _get_spellings(self, component: str, name: str) -> dict[str, str]:
        """From an ID as the readers tidy it to the ID as the file has it."""
        header = self.tables.get_column(component, name).header
        cells = (row.get(header, "") for row in self.tables.get_rows(component))
        return {unicodedata.normalize("NFC", cell).strip(): cell for cell in cells}

    def _spell(self, component: str, id: str) -> str:
        return self.ids.get(component, {}).get(id, id)

    def _iter_new_ids(self, component: str) -> Iterator[str]:
        return (id for number in count(1) if (id := f"cogtran-{number}") not in self.ids[component])

    def _ensure(self, component: str, id: str, **values: object) -> None:
        if component in self.ids and id not in self.ids[component]:
            self.tables.add(component, id=id, **values, Computed=True)

    def add_all(self) -> None:
        self._ensure("LanguageTable", self.computed.language, name=self.computed.language)
        for cognates in self.computed.family.sets:
            if (aligned := self.computed.alignments.get(cognates.id)) and aligned.prediction.sounds:
                self._ensure("CognatesetTable", self.prefix + cognates.id)
                form_id = self._add_form(cognates.id, next(iter(cognates.concepts), ""), aligned)
                self._add_judgements(self.prefix + cognates.id, form_id, aligned)

    def _add_form(self, cogid: str, concept: str, aligned: AlignedPrediction) -> str:
        prediction, id = aligned.prediction, next(self.form_ids)
        self.tables.add_form(
            id,
            self._spell("LanguageTable", self.computed.language),
            self._spell("ParameterTable", concept),
            prediction.sounds,
            Computed=True,
            Computed_Probability=prediction.probability,
            Computed_Distribution=spell_fuzzy(prediction),
            Computed_Witnesses=len(prediction.query.words),
            Computed_Notes="; ".join(self.computed.marks[cogid]),
        )
        return id

    def _add_judgements(self, cogid: str, form_id: str, aligned: AlignedPrediction) -> None:
        """The computed form's, and those of its reflexes if the CognateTable lacks them."""
        shared = {"cognatesetReference": self.set_ids.get(cogid, cogid), MARK: True}
        shared["Automatic"] = self.dataset.automatic
        # Beside the linguist's own alignment of the set, a row of another one would mislead.
        fits = not self.listed or all(word.alignment in (None, row) for word, row in aligned.rows)
        rows: list[tuple[str, Sounds | None, int | None]] = [
            (form_id, aligned.predicted if fits else None, None)
        ]
        if not self.listed:
            rows += [(word.form_id, row, word.morpheme) for word, row in aligned.rows]
        for id, alignment, morpheme in rows:
            self.tables.add(
                "CognateTable",
                id=next(self.cognate_ids),
                formReference=self._spell("FormTable", id),
                alignment=alignment,
                Computed_Morpheme=None if morpheme is None else morpheme + 1,
                **shared,
            )


def _describe(tables: CldfTables, dataset: Dataset, computed: ComputedForms) -> None:
    """The source's title, citation and address pass into the provenance. Its licence stays."""
    properties, name = tables.schema.properties, dataset.family.name
    source = {key: properties.pop(key) for key in IDENTITY if key in properties}
    properties["dc:title"] = f"{name}, with computed reconstructions"
    text = f"Rows with {MARK} = true were made by {computed.provenance}. All other rows are those of {name}."
    properties["rdfs:comment"] = " ".join([text, *computed.warnings])
    tables.schema.add_provenance(
        wasDerivedFrom=[{"rdf:type": "prov:Entity", "dc:title": name, **source}],
        wasGeneratedBy=[{"dc:title": "lingpy-cogtran", "dc:description": computed.provenance}],
    )
