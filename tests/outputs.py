"""What the tests of reconstruct, predict and check share."""

import csv
import logging

from cldfbench.__main__ import main

from lingpy_cogtran.simulation import EXAMPLE_PROTO, example_family

FAMILY = example_family()
TRUTH = {(s.id, word.language): " ".join(word.sounds) for s in FAMILY.sets for word in s.words}
DAUGHTERS = [language for language in FAMILY.languages if language != EXAMPLE_PROTO]


def run(command, dataset, output, *options):
    args = [f"cogtran.{command}", dataset, "--output", output, "--effort", "fast", *options]
    return main(list(map(str, args)), log=logging.getLogger(__name__))


def read_tsv(path):
    with open(path, encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def snapshot(folder):
    return {p.relative_to(folder).as_posix(): p.is_file() and p.read_bytes() for p in folder.rglob("*")}


def make_rows(sets=40, languages=FAMILY.languages):
    """Wordlist rows of the simulated family, by (set, language)."""
    return {
        (s.id, w.language): {
            "DOCULECT": w.language,
            "CONCEPT": w.concept,
            "TOKENS": " ".join(w.sounds),
            "COGID": s.id,
        }
        for s in FAMILY.sets[:sets]
        for w in s.words
        if w.language in languages
    }


def write_rows(path, rows):
    rows = list(rows.values())
    header = list(dict.fromkeys(name for row in rows for name in row))
    lines = [
        ["ID", *header],
        *([str(i), *(row.get(name, "") for name in header)] for i, row in enumerate(rows, 1)),
    ]
    path.write_text("".join("\t".join(line) + "\n" for line in lines), encoding="utf-8")
    return path


def make_compounds():
    """Partial cognates: each root alone, and the roots 1 and 2 together as `riverbank`."""
    rows = make_rows()
    for row in rows.values():
        row["COGIDS"] = row.pop("COGID")
    for language in FAMILY.languages:
        tokens = f"{TRUTH['1', language]} + {TRUTH['2', language]}"
        rows["1+2", language] = {
            "DOCULECT": language,
            "CONCEPT": "riverbank",
            "TOKENS": tokens,
            "COGIDS": "1 2",
        }
    return rows
