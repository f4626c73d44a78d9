"""The table of correspondences: what each language has for each sound of the proto-language."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from lingpy_cogtran.cognates import BOUNDARY, GAP, Family
from lingpy_cogtran.output.aligned import AlignedPrediction
from lingpy_cogtran.phonology.alignment import Columns, align_pairs


@dataclass(frozen=True)
class CorrespondenceTable:
    source: str  # the language whose sounds head the rows
    basis: str  # what was counted, as a sentence
    sets: dict[
        str, dict[str, dict[str, list[str]]]
    ]  # sound -> language -> its sound -> the sets that show it


def count_in_reconstructions(proto: str, alignments: Sequence[AlignedPrediction]) -> CorrespondenceTable:
    pairs, given = [], 0
    for aligned in alignments:
        own = [row for word, row in aligned.rows if word.language == proto]
        given += bool(own)
        pairs += [
            (
                str(aligned.prediction.query.cogid),
                word.language,
                list(zip([*own, aligned.predicted][0], row, strict=True)),
            )
            for word, row in aligned.rows
            if word.language in aligned.prediction.query.words
        ]
    basis = f"Counted over {given:,} given and {len(alignments) - given:,} computed proto-forms."
    return CorrespondenceTable(proto, basis, _count(pairs))


def count_in_family(family: Family, proto: str | None) -> CorrespondenceTable:
    """From the proto-language or, where there is none, from the language that is in most sets."""
    sets = [cognates for cognates in family.sets if len(cognates.reflexes) > 1]
    counts = Counter(language for cognates in sets for language in cognates.reflexes)
    source = min(counts, key=lambda language: (language != proto, -counts[language], language))
    cells = [(s, lg) for s in sets if source in s.reflexes for lg in s.reflexes if lg != source]
    columns = align_pairs([(s.reflexes[source].sounds, s.reflexes[lg].sounds) for s, lg in cells])
    basis = f"Counted over its {counts[source]:,} words that have cognates."
    if source != proto:
        basis += " There is no proto-language to start from, and this language is in most sets."
    pairs = ((s.id, language, pair) for (s, language), pair in zip(cells, columns, strict=True))
    return CorrespondenceTable(source, basis, _count(pairs))


def _count(pairs: Iterable[tuple[str, str, Columns]]) -> dict[str, dict[str, dict[str, list[str]]]]:
    sets: dict = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    for cogid, language, columns in pairs:
        for sound, reflex in dict.fromkeys(columns):
            if sound not in (GAP, BOUNDARY) and cogid not in sets[sound][language][reflex][-1:]:
                sets[sound][language][reflex].append(cogid)
    return sets
