"""Write the packaged example from the simulator: `python -m lingpy_cogtran.tasks.example FOLDER`."""

import random
import sys
from pathlib import Path

from lingpy_cogtran.cognates import CognateSet
from lingpy_cogtran.output.cldf.tables import CldfTables
from lingpy_cogtran.simulation import EXAMPLE_LAWS, EXAMPLE_PROTO, example_family

WITHHELD, MISSING = 0.35, 0.18  # the shares of proto-forms and of reflexes that the example lacks
DESCRIPTION = (
    "SIMULATED DATA: no word here belongs to a real language. Random roots of the made-up ancestor went "
    "through each daughter's sound laws, which languages.csv states in their order. Some proto-forms are "
    "withheld and some reflexes are missing, so that there is something to reconstruct and to predict."
)


def choose_sets() -> list[CognateSet]:
    rng, sets = random.Random(0), []
    for cognates in example_family().sets:
        lacking = [language for language in EXAMPLE_LAWS if rng.random() < MISSING]
        sets.append(
            cognates.without(lacking[: len(EXAMPLE_LAWS) - 1] + [EXAMPLE_PROTO] * (rng.random() < WITHHELD))
        )
    return sets


def write_example(folder: Path) -> None:
    tables = CldfTables.create(folder, "example")
    for id, name in {EXAMPLE_PROTO: "Proto-Lake", **{id: id for id in EXAMPLE_LAWS}}.items():
        laws = "; ".join(EXAMPLE_LAWS.get(id, ()))
        tables.add(
            "LanguageTable", id=id, name=name, Is_Proto=id == EXAMPLE_PROTO, Family="", Sound_Laws=laws
        )
    words = [(cognates.id, word) for cognates in choose_sets() for word in cognates.words]
    for concept in dict.fromkeys(word.concept for _, word in words):
        tables.add("ParameterTable", id=concept, name=concept)
    for number, (cogid, word) in enumerate(words, 1):
        references = {"languageReference": word.language, "parameterReference": word.concept}
        spellings = {"form": "".join(word.sounds), "segments": word.sounds}
        tables.add("FormTable", id=word.form_id, **references, **spellings, Loan=False)
        tables.add(
            "CognateTable", id=number, formReference=word.form_id, cognatesetReference=cogid, Doubt=False
        )
    tables.schema.properties.update(
        {"rdf:ID": "simulated-example", "dc:title": "The Lake languages, a simulated family"}
        | {"dc:description": DESCRIPTION, "dc:license": "MIT"}
    )
    tables.write()


if __name__ == "__main__":
    write_example(Path(sys.argv[1]))
