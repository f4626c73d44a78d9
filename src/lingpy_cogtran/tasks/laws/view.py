"""The data for the report's tabs of laws and derivations, which view.js draws."""

from collections.abc import Collection, Iterable, Mapping
from itertools import islice
from pathlib import Path

from lingpy_cogtran.comparison.laws.evidence import Evidence, Witness
from lingpy_cogtran.comparison.laws.phonology import LawId, Phonology
from lingpy_cogtran.output.report.content import Extension
from lingpy_cogtran.tasks.guess import spell
from lingpy_cogtran.tasks.laws.derivations import Derivation
from lingpy_cogtran.tasks.laws.tables import Attested

MAX_DERIVATIONS = 40_000  # in the page; of more, it has only those of attested words


def build_view(
    phonology: Phonology,
    evidence: Mapping[LawId, Evidence],
    attested: Attested,
    derivations: Iterable[Derivation],
    total: int,
    computed: Collection[str],
) -> Extension:
    """Laws and words refer to each other by their places in the two lists."""
    words = list(islice(derivations if total <= MAX_DERIVATIONS else attested.values(), MAX_DERIVATIONS))
    word_places = {(word.language, word.cogid): place for place, word in enumerate(words)}
    law_places = {id: place for place, id in enumerate(phonology.laws)}

    def find_words(witnesses: Iterable[Witness]) -> list[int]:
        return [word_places[witness] for witness in witnesses if witness in word_places]

    laws = [
        {
            "branch": branch,
            "order": order,
            "text": str(phonology.laws[branch, order]),
            "supportCount": len(its.support),
            "exceptionCount": len(its.exceptions),
            "support": find_words(its.support),
            "exceptions": find_words(its.exceptions),
            "precedes": [
                [law_places[id], why.relation, find_words([why.witness])] for id, why in its.precedes.items()
            ],
            "follows": [law_places[id] for id in its.follows],
        }
        for (branch, order), its in evidence.items()
    ]
    rows = [
        [w.cogid, w.language, spell(w.proto), spell(w.attested), w.match]
        + [[law_places[id], spell(form)] for id, form in w.steps]
        for w in words
    ]
    data = {"laws": laws, "words": rows, "total": total, "computed": sorted(computed)}
    data["daughters"] = list(phonology.daughters.items())
    sounds = {sound for word in words for sound in word.proto}
    return Extension("laws", [Path(__file__).with_name("view.js")], data, sounds)
