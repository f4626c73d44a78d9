"""Whole words from predicted morphemes, built as the sister languages build them."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from lingpy_cogtran.cognates import BOUNDARY, CognateSet, Sounds
from lingpy_cogtran.dataset import Dataset
from lingpy_cogtran.phonology.sounds import split_morphemes

UNKNOWN = ("?",)
Part = tuple[str, str]  # a morpheme's set, and whether it is attested, predicted or unknown


@dataclass(frozen=True)
class Compound:
    sounds: Sounds
    parts: tuple[Part, ...]

    def replace(self, cogid: str, morpheme: Sounds) -> Sounds:
        """The word with another morpheme for one set."""
        morphemes = zip(self.parts, split_morphemes(self.sounds), strict=False)
        joined = [s for (id, _), own in morphemes for s in (*(morpheme if id == cogid else own), BOUNDARY)]
        return tuple(joined[:-1])


def find_structure(cognates: CognateSet, dataset: Dataset) -> tuple[str, ...]:
    """The sets of the morphemes in the commonest compound that has this set's morpheme and main concept."""
    concept = next(iter(cognates.concepts), "")
    forms = [
        dataset.forms[w.form_id] for w in cognates.words if w.concept == concept and w.morpheme is not None
    ]
    counts = Counter(form.cogids for form in forms if len(form.cogids) > 1 and cognates.id in form.cogids)
    return min(
        counts, key=lambda cogids: (-counts[cogids], cogids.count(""), len(cogids), cogids), default=()
    )


def build_compound(
    structure: tuple[str, ...], attested: Mapping[str, Sounds], predicted: Mapping[str, Sounds]
) -> Compound:
    """Join one language's morphemes. Both mappings go from a set to that morpheme."""
    sounds: list[str] = []
    parts = []
    for cogid in structure:
        sounds += [*(attested.get(cogid) or predicted.get(cogid) or UNKNOWN), BOUNDARY]
        parts.append(
            (cogid, "attested" if cogid in attested else "predicted" if cogid in predicted else "unknown")
        )
    return Compound(tuple(sounds[:-1]), tuple(parts))
