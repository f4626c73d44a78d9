"""Small made-up datasets for the readers' tests."""

import csv
import json

TERMS = "http://cldf.clld.org/v1.0/terms.rdf#"
PROPERTIES = {
    "ID": "id",
    "Name": "name",
    "Language_ID": "languageReference",
    "Parameter_ID": "parameterReference",
    "Form": "form",
    "Segments": "segments",
    "Form_ID": "formReference",
    "Cognateset_ID": "cognatesetReference",
    "Alignment": "alignment",
    "Target_Form_ID": "targetFormReference",
}
COMPONENTS = {
    "forms": "FormTable",
    "cognates": "CognateTable",
    "cognatesets": "CognatesetTable",
    "languages": "LanguageTable",
    "parameters": "ParameterTable",
    "borrowings": "BorrowingTable",
}


def parse(text):
    """Rows from lines with `|` between the cells."""
    return [[cell.strip() for cell in line.split("|")] for line in text.strip().splitlines()]


def write_table(path, rows, delimiter="\t"):
    with open(path, "w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=delimiter, lineterminator="\n").writerows(
            parse(rows) if isinstance(rows, str) else rows
        )
    return path


def write_cldf(folder, metadata="cldf-metadata.json", properties=PROPERTIES, **tables):
    folder.mkdir(parents=True, exist_ok=True)
    schemas = []
    for name, rows in tables.items():
        rows = parse(rows) if isinstance(rows, str) else rows
        write_table(folder / f"{name}.csv", rows, ",")
        columns = [
            {"name": title, **({"propertyUrl": TERMS + properties[title]} if title in properties else {})}
            for title in rows[0]
        ]
        schemas.append(
            {
                "url": f"{name}.csv",
                "dc:conformsTo": TERMS + COMPONENTS[name],
                "tableSchema": {"columns": columns},
            }
        )
    description = {
        "@context": "http://www.w3.org/ns/csvw",
        "dc:conformsTo": TERMS + "Wordlist",
        "tables": schemas,
    }
    (folder / metadata).write_text(json.dumps(description))
    return folder


def spell(dataset):
    """Each set as `A: p a, B: f a`."""
    family = getattr(dataset, "family", dataset)
    return {s.id: ", ".join(f"{w.language}: {' '.join(w.sounds)}" for w in s.words) for s in family.sets}


def content(dataset):
    """All that was read, in its order."""
    tables = (dataset.forms, dataset.languages, dataset.concepts)
    return dataset.family.sets, [list(table.items()) for table in tables], dataset.omissions, dataset.notes
