"""The table of correspondences: what each language has for each sound of the proto-language."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from lingpy_cogtran.cognates import GAP, CognateSet, Family, Sounds
from lingpy_cogtran.comparison.laws.pairs import align_reflexes
from lingpy_cogtran.output.aligned import AlignedPrediction


@dataclass(frozen=True)
class CorrespondenceTable:
    source: str  # the language whose sounds head the rows
    basis: str  # what was counted, as a sentence
    sets: dict[
        str, dict[str, dict[str, list[str]]]
    ]  # sound -> language -> its sound -> sets, the given first
    forms: Mapping[str, Sounds]  # the source's form in each set
    computed: frozenset[str]  # the sets in which that form was computed


def count_correspondences(family: Family, source: str, computed: Mapping[str, Sounds]) -> CorrespondenceTable:
    """Align the source's form of each set with each reflex. A given form goes before a computed one."""
    sets = {s.id: s for s in family.sets if set(s.reflexes) - {source}}
    given = {id: s.reflexes[source].sounds for id, s in sets.items() if source in s.reflexes}
    forms = given | {id: form for id, form in computed.items() if form and id in sets and id not in given}
    reflexes: dict[str, dict[str, Sounds]] = defaultdict(dict)
    for cogid in forms:
        for language, word in sets[cogid].reflexes.items():
            if language != source:
                reflexes[language][cogid] = word.sounds
    table: dict = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    for language, words in reflexes.items():
        alignments = align_reflexes([(forms[cogid], word) for cogid, word in words.items()])
        for cogid, columns in zip(words, alignments, strict=True):
            for sound, reflex in dict.fromkeys(columns):
                if sound != GAP:
                    table[sound][language][reflex].append(cogid)
    basis = f"Counted over {len(given):,} given and {len(forms) - len(given):,} computed proto-forms."
    return CorrespondenceTable(source, basis, table, forms, frozenset(forms.keys() - given.keys()))


def count_in_reconstructions(proto: str, alignments: Sequence[AlignedPrediction]) -> CorrespondenceTable:
    """Over the words that each reconstruction was asked from."""
    sets, computed = [], {}
    for aligned in alignments:
        query = aligned.prediction.query
        words = (word for word, _ in aligned.rows if word.language == proto or word.language in query.words)
        sets.append(CognateSet(str(query.cogid), tuple(words)))
        computed[str(query.cogid)] = aligned.prediction.sounds
    return count_correspondences(Family(tuple(sets)), proto, computed)


def count_in_family(family: Family, proto: str | None) -> CorrespondenceTable:
    """From the proto-language or, where there is none, from the language that is in most sets."""
    sets = [cognates for cognates in family.sets if len(cognates.reflexes) > 1]
    counts = Counter(language for cognates in sets for language in cognates.reflexes)
    source = min(counts, key=lambda language: (language != proto, -counts[language], language))
    basis = f"Counted over its {counts[source]:,} words that have cognates."
    if source != proto:
        basis += " There is no proto-language to start from, and this language is in most sets."
    return replace(count_correspondences(family, source, {}), basis=basis)
