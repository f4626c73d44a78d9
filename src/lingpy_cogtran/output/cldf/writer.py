"""Write every table, row and column of the input as CLDF, with the computed forms added and marked."""

import json
from collections.abc import Iterable
from pathlib import Path

from lingpy_cogtran.cognates import BOUNDARY
from lingpy_cogtran.dataset import Dataset
from lingpy_cogtran.formats.cldf.reader import GENERATOR
from lingpy_cogtran.formats.cldf.trees import OUR_TREE
from lingpy_cogtran.formats.judgements.flags import DOUBT, LOAN, read_flag
from lingpy_cogtran.formats.newick import spell_newick
from lingpy_cogtran.formats.table import fold
from lingpy_cogtran.output.cldf.convert import convert
from lingpy_cogtran.output.cldf.ids import Ids
from lingpy_cogtran.output.cldf.judgements import MARK, Judgements
from lingpy_cogtran.output.cldf.tables import CldfTables, Row
from lingpy_cogtran.output.computed import Results, spell_fuzzy
from lingpy_cogtran.output.merge.rows import FormRow, add_note, divide, find_members, merge_rows
from lingpy_cogtran.tree import Tree

FORMS = "FormTable"
IDENTITY = ("dc:title", "dc:identifier", "dc:bibliographicCitation", "dcat:accessURL")
PROPERTIES = {"Form": "form", "Segments": "segments", "Value": "value"}
IF_PRESENT = ("Value", "IPA", "Note")  # the columns that are not added for a change


def write_cldf(folder: Path, dataset: Dataset, results: Results, rows: list[FormRow] | None = None) -> None:
    """`rows` are those of `merge_rows`, if they have been made already."""
    rows = merge_rows(dataset, results) if rows is None else rows
    if dataset.original.cldf:
        tables = CldfTables.copy(folder, dataset.original.cldf)
        given = dict(zip(dataset.original.records, tables.get_rows(FORMS), strict=True))
    else:
        tables, given = convert(folder, dataset, rows)
    forms, judgements = _Forms(tables, dataset, results), Judgements(tables, dataset, results)
    written = []
    for row in rows:
        cells = given.get(row.id) or forms.start(row)
        forms.revise(cells, row)
        judgements.revise(row, cells[tables.get_column(FORMS, "id").header])
        if judgements.copied and row.decided and row.form:
            forms.revise_column(cells, row)
        written.append(cells)
    tables.get_rows(FORMS)[:] = written
    judgements.finish()
    if results.second_coding:
        _add_second_coding(tables, results.second_coding, zip(rows, written, strict=True))
    if tree := results.tree or (None if dataset.is_cldf else dataset.tree):
        _add_tree(tables, tree, forms)
    _mark_rows(tables)
    _describe(tables, dataset, results, judgements.coding)
    tables.write()


class _Forms:
    def __init__(self, tables: CldfTables, dataset: Dataset, results: Results) -> None:
        self.tables, self.dataset = tables, dataset
        self.ids, self.concepts = Ids(tables, FORMS), Ids(tables, "ParameterTable")
        self.languages = Ids(tables, "LanguageTable")
        self.ids.rows.update(dict.fromkeys(dataset.forms.keys() - self.ids.rows.keys(), {}))

    def add_language(self, id: str) -> str:
        """A language that has only computed forms is marked like them."""
        language = self.dataset.languages.get(id)
        if self.languages.column and id not in self.languages.rows:
            marks = {"Is_Proto": language.proto} if language else {MARK: True}
            self.languages.ensure(id, name=language.name if language else id, **marks)
        return self.languages.spell(id)

    def start(self, row: FormRow) -> Row:
        concept = row.record.concept
        return self.tables.update(
            FORMS,
            {},
            id=row.id or self.ids.make(),
            languageReference=self.add_language(row.record.language),
            parameterReference=self.concepts.ensure(
                concept, name=self.dataset.concepts.get(concept, concept)
            ),
        )

    def revise(self, cells: Row, row: FormRow) -> None:
        tables = self.tables
        values: dict[str, object] = {}
        if row.marked and not self.dataset.is_cldf:
            self.add_language(row.record.language)
            self.concepts.ensure(row.record.concept, name=row.record.concept)
        for name, text in row.changes.items():
            column = PROPERTIES.get(name, name)
            if name in (*LOAN, *DOUBT):
                if name in LOAN or text == "0":  # a doubt is added in the CognateTable
                    values[column] = text == "1"
            elif name == "Segments":
                if self.dataset.is_cldf or row.computed or row.id not in self.dataset.original.records:
                    values[column] = tuple(text.split())
            elif name not in IF_PRESENT or tables.find_column(FORMS, column):
                values[column] = text
        if row.computed:
            prediction = row.computed.prediction
            values["Computed_Probability"] = prediction.probability
            values["Computed_Distribution"] = spell_fuzzy(prediction)
            values["Computed_Witnesses"] = row.computed.witnesses
        if row.notes:
            column = "Note" if tables.find_column(FORMS, "Note") else "comment"
            values[column] = add_note(tables.get(FORMS, cells, column), row.notes)
        if row.decided and row.form and row.record.loan and not row.form.loan:
            self._drop_borrowings(row.id)
        tables.update(FORMS, cells, **{MARK: row.marked}, **values)

    def _drop_borrowings(self, form_id: str) -> None:
        if "BorrowingTable" in self.tables.schema:
            for cells in self.tables.get_rows("BorrowingTable"):
                if self.tables.get("BorrowingTable", cells, "targetFormReference") == form_id:
                    self.tables.update("BorrowingTable", cells, targetFormReference=None)

    def revise_column(self, cells: Row, row: FormRow) -> None:
        """Write a decision into the column of the FormTable that has the judgements."""
        name = self.dataset.original.coding
        column = self.tables.find_column(FORMS, "cognatesetReference" if name == "Cognateset_ID" else name)
        column = column or self.tables.find_column(FORMS, name)
        if column is None or row.form is None:
            return
        slots, others = divide(row.form.sounds, row.members, self.dataset.partial)
        members = [member for _, member in slots] + others * (not self.dataset.partial)
        ids = [member.cogid if member else "0" for member in members]
        cells[column.header] = (column.separator or (" " if self.dataset.partial else "; ")).join(ids)
        if "Doubt" in row.changes:
            self.tables.update(FORMS, cells, Doubt=row.changes["Doubt"] == "1")
        if any(member and member.word.alignment for member in members) or row.get_cell("Alignment"):
            rows = (" ".join((member and member.word.alignment) or piece) for piece, member in slots)
            self.tables.update(FORMS, cells, alignment=tuple(f" {BOUNDARY} ".join(rows).split()))


def _add_second_coding(tables: CldfTables, dataset: Dataset, rows: Iterable[tuple[FormRow, Row]]) -> None:
    """The CognateTable holds one level of cognates, so the other stands in a column."""
    name = "COGIDS" if dataset.partial else "COGID"
    column = tables.find_column(FORMS, name) if fold(dataset.original.coding) == fold(name) else None
    name = column.header if column else tables.add_own_column(FORMS, name)
    proposals, members = tables.get_column(FORMS, f"PROPOSED_{name}").header, find_members(dataset)
    for row, cells in rows:
        if row.form and row.id in members:
            slots = [member for _, member in divide(row.form.sounds, members[row.id], dataset.partial)[0]]
            cells[proposals] = " ".join((member and member.proposed) or "0" for member in slots)
            if not column or set(cells[proposals].split()) != {"0"}:
                cells[name] = " ".join(member.cogid if member else "0" for member in slots)


def _add_tree(tables: CldfTables, tree: Tree, forms: _Forms) -> None:
    """It takes the place of an earlier run's tree, and stands beside the dataset's own."""
    for component in ("MediaTable", "TreeTable"):
        if component not in tables.schema:
            tables.add_table(component)
        rows = tables.get_rows(component)
        rows[:] = [cells for cells in rows if tables.get(component, cells, "id") != OUR_TREE]
    for subtree in tree.walk():
        forms.add_language(subtree.name)
    (tables.folder / f"{OUR_TREE}.nwk").write_text(spell_newick(tree) + "\n", encoding="utf-8")
    tables.add("MediaTable", id=OUR_TREE, mediaType="text/x-nh", downloadUrl=f"{OUR_TREE}.nwk")
    description = "The tree whose nodes the computed forms belong to."
    tables.add("TreeTable", id=OUR_TREE, name="1", description=description, mediaReference=OUR_TREE)


def _mark_rows(tables: CldfTables) -> None:
    for component in (FORMS, "CognateTable"):
        column = tables.get_column(component, MARK, True)
        column.common_props["dc:description"] = "True in rows that a program made, and no linguist."
        for cells in tables.get_rows(component):
            cells[column.header] = "true" if read_flag(cells.get(column.header, "").strip()) else "false"


def _describe(tables: CldfTables, dataset: Dataset, results: Results, coding: str | None) -> None:
    """The source's title, citation and address pass into the provenance. Its licence stays."""
    properties, name = tables.schema.properties, dataset.family.name
    source = {key: properties.pop(key) for key in IDENTITY if key in properties}
    text = f"Rows with {MARK} = true were made by {results.provenance}. All other rows are those of {name}."
    if "rdfs:comment" in properties and not str(properties["rdfs:comment"]).startswith(f"Rows with {MARK}"):
        source["rdfs:comment"] = properties["rdfs:comment"]
    additions = "computed reconstructions" if results.forms else "computed cognate sets"
    properties["dc:title"] = f"{name}, with {additions}"
    properties["rdfs:comment"] = " ".join([text, *results.warnings])
    original = dataset.original
    if not dataset.is_cldf and (original.titles or original.comments):
        properties["skos:note"] = [*original.titles, *(c for cs in original.comments.values() for c in cs)]
    settings = json.dumps({**results.get_settings(dataset), "coding": coding}, ensure_ascii=False)
    tables.schema.add_provenance(
        wasDerivedFrom=[{"rdf:type": "prov:Entity", "dc:title": name, **source}],
        wasGeneratedBy=[{"dc:title": GENERATOR, "dc:description": results.provenance, "rdf:value": settings}],
    )
