"""Write the packaged example from the simulator: `python -m lingpy_cogtran.tasks.example FOLDER`."""

import random
import sys
from pathlib import Path

from lingpy_cogtran.cognates import Family
from lingpy_cogtran.dataset import Dataset, Form, Language
from lingpy_cogtran.output.cldf_tables import METADATA, CldfTables
from lingpy_cogtran.simulation import EXAMPLE_LAWS, EXAMPLE_PROTO, example_family

WITHHELD, MISSING = 0.35, 0.18  # the shares of proto-forms and of reflexes that the example lacks
DESCRIPTION = (
    "SIMULATED DATA: no word here belongs to a real language. Random roots of the made-up ancestor went "
    "through each daughter's sound laws, which languages.csv states in their order. Some proto-forms are "
    "withheld and some reflexes are missing, so that there is something to reconstruct and to predict."
)


def get_example() -> Dataset:
    rng, sets = random.Random(0), []
    for cognates in example_family().sets:
        lacking = [language for language in EXAMPLE_LAWS if rng.random() < MISSING]
        sets.append(
            cognates.without(lacking[: len(EXAMPLE_LAWS) - 1] + [EXAMPLE_PROTO] * (rng.random() < WITHHELD))
        )
    forms = [Form(w.form_id, w.language, w.concept, w.sounds, (s.id,)) for s in sets for w in s.words]
    languages = [Language(EXAMPLE_PROTO, "Proto-Lake", True), *(Language(id, id) for id in EXAMPLE_LAWS)]
    return Dataset(
        path=Path(METADATA),
        is_cldf=True,
        family=Family(tuple(sets), "example"),
        languages={language.id: language for language in languages},
        concepts={form.concept: form.concept for form in forms},
        forms={form.id: form for form in forms},
        coding="the simulation",
    )


def write_example(folder: Path) -> None:
    tables = CldfTables.from_dataset(folder, get_example())
    column = tables.get_column("LanguageTable", "Sound_Laws").header
    for row in tables.get_rows("LanguageTable"):
        row[column] = "; ".join(EXAMPLE_LAWS.get(row["ID"], ()))
    tables.schema.properties.update(
        {"rdf:ID": "simulated-example", "dc:title": "The Lake languages, a simulated family"}
        | {"dc:description": DESCRIPTION, "dc:license": "MIT"}
    )
    tables.write()


if __name__ == "__main__":
    write_example(Path(sys.argv[1]))
