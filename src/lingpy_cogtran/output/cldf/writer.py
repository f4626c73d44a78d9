"""Write every table, row and column of the input as CLDF, with the computed forms added and marked."""

import json
from pathlib import Path

from lingpy_cogtran.dataset import Dataset
from lingpy_cogtran.formats.cldf.reader import GENERATOR
from lingpy_cogtran.formats.cldf.trees import OUR_TREE, relabel
from lingpy_cogtran.formats.judgements.flags import read_flag
from lingpy_cogtran.formats.newick import spell_newick
from lingpy_cogtran.output.cldf.convert import convert
from lingpy_cogtran.output.cldf.copying import copy_tables
from lingpy_cogtran.output.cldf.forms import FORMS, Forms, add_second_coding
from lingpy_cogtran.output.cldf.judgements import MARK, Judgements
from lingpy_cogtran.output.cldf.tables import CldfTables
from lingpy_cogtran.output.computed import Results
from lingpy_cogtran.output.merge.rows import FormRow, merge_rows
from lingpy_cogtran.tree import Tree

IDENTITY = ("dc:title", "dc:identifier", "dc:bibliographicCitation", "dcat:accessURL")


def write_cldf(folder: Path, dataset: Dataset, results: Results, rows: list[FormRow] | None = None) -> None:
    """`rows` are those of `merge_rows`, if they have been made already."""
    rows = merge_rows(dataset, results) if rows is None else rows
    if dataset.original.cldf:
        tables = copy_tables(folder, dataset.original.cldf)
        given = dict(zip(dataset.original.records, tables.get_rows(FORMS), strict=True))
    else:
        tables, given = convert(folder, dataset, rows)
    forms, judgements = Forms(tables, dataset, results), Judgements(tables, dataset, results)
    written, id_header = [], tables.get_column(FORMS, "id").header
    for row in rows:
        cells = given.get(row.id) or forms.start(row)
        forms.revise(cells, row)
        judgements.revise(row, cells[id_header])
        if judgements.copied and row.decided and row.form:
            forms.revise_column(cells, row)
        written.append(cells)
    tables.get_rows(FORMS)[:] = written
    judgements.finish()
    if results.second_coding:
        add_second_coding(tables, results.second_coding, zip(rows, written, strict=True))
    if tree := results.tree or (None if dataset.is_cldf else dataset.tree):
        _add_tree(tables, tree, forms)
    _mark_rows(tables)
    _describe(tables, dataset, results, judgements.coding)
    tables.write()


def _add_tree(tables: CldfTables, tree: Tree, forms: Forms) -> None:
    """It takes the place of an earlier run's tree, and stands beside the dataset's own."""
    for component in ("MediaTable", "TreeTable"):
        if component not in tables.schema:
            tables.add_table(component)
        rows = tables.get_rows(component)
        rows[:] = [cells for cells in rows if tables.get(component, cells, "id") != OUR_TREE]
    tree = relabel(tree, {subtree.name: forms.add_label(subtree.name) for subtree in tree.walk()})
    (tables.folder / f"{OUR_TREE}.nwk").write_text(spell_newick(tree) + "\n", encoding="utf-8")
    tables.add("MediaTable", id=OUR_TREE, mediaType="text/x-nh", downloadUrl=f"{OUR_TREE}.nwk")
    description = "The tree whose nodes the computed forms belong to."
    tables.add("TreeTable", id=OUR_TREE, name="1", description=description, mediaReference=OUR_TREE)


def _mark_rows(tables: CldfTables) -> None:
    for component in (FORMS, "CognateTable"):
        column = tables.get_column(component, MARK, True)
        column.common_props["dc:description"] = "True in rows that a program made, and no linguist."
        header = column.header
        for cells in tables.get_rows(component):
            cells[header] = "true" if read_flag(cells.get(header, "").strip()) else "false"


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
