"""Which sound law a suspect word breaks."""

from collections import defaultdict
from collections.abc import Sequence

from lingpy_cogtran.cognates import Family, Word
from lingpy_cogtran.comparison.laws.evidence import build_cascade
from lingpy_cogtran.comparison.laws.pairs import Pair, cut_to_shared
from lingpy_cogtran.comparison.laws.phonology import learn_laws

MIN_WORDS, MAX_WORDS = 20, 300  # of one language, to learn its laws from
BUDGET = 6_000  # words to learn from in all, which takes some seconds

Suspect = tuple[str, Word]  # with the ID of its set


def find_broken_laws(family: Family, proto: str | None, suspects: Sequence[Suspect]) -> dict[Suspect, str]:
    """For the suspects that break a law of their language, or that no law explains, a few words on it.

    The laws lead from the given proto-forms. They are found for one language after another, in the order
    of the suspects, until the budget is spent.
    """
    sets = {cognates.id: cognates.reflexes for cognates in family.sets if proto in cognates.reflexes}
    protos = {cogid: words[str(proto)].sounds for cogid, words in sets.items()}
    by_language = defaultdict(list)
    for cogid, word in suspects:
        if cogid in sets and word.language != proto:
            by_language[word.language].append((cogid, word))
    found: dict[Suspect, str] = {}
    budget = BUDGET
    for language, its_suspects in by_language.items():
        pairs = [
            (protos[cogid], words[language].sounds) for cogid, words in sets.items() if language in words
        ]
        if len(pairs) >= MIN_WORDS:
            pairs += [(protos[cogid], word.sounds) for cogid, word in its_suspects]
            texts = _describe(cut_to_shared(pairs), len(pairs) - len(its_suspects))
            found |= {suspect: text for suspect, text in zip(its_suspects, texts, strict=True) if text}
            budget -= min(len(pairs), MAX_WORDS)
        if budget <= 0:
            break
    return found


def _describe(pairs: list[Pair], known: int) -> list[str]:
    """The first `known` pairs are the language's words, and the rest are the suspects."""
    laws = learn_laws(pairs[:known], most=MAX_WORDS)
    cascade = build_cascade(pairs, laws)
    broken = defaultdict(list)
    for place, law in enumerate(laws):
        support, exceptions = cascade.judge_words(place)
        for word in exceptions:
            broken[word].append(f"{law} (words that follow it: {sum(other < known for other in support):,})")
    texts = []
    for word in range(known, len(pairs)):
        derived = " ".join(cascade.lexicon.alphabet.decode(cascade.stages[-1][word]))
        unexplained = f"none, but the laws give {derived}" if cascade.errors[word] else ""
        texts.append("; ".join(broken[word]) or unexplained)
    return texts
