"""Proto-sounds that a linguist has renamed.

The model goes on working with the old symbols, which resemble the daughters' sounds. Its answers are renamed
afterwards. So a new name reaches every form, and changes nothing else.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from lingpy_cogtran.cognates import Family, Sounds, Word
from lingpy_cogtran.predictions import Candidate, Prediction

PRIME = "′"  # marks an old symbol that the linguist has begun to use again, for another sound


class Renaming:
    def __init__(self, names: Mapping[str, str]) -> None:
        """`names` has the new name of each old symbol."""
        free = [old for old in names if old not in names.values()]
        self.new = {**names, **{old + PRIME: old for old in free}}
        self.old = {new: old for old, new in self.new.items()}

    def restore(self, family: Family, language: str) -> Family:
        """The family with the language's words in the old symbols."""
        if not self.new:
            return family

        def restore_word(word: Word) -> Word:
            if word.language != language:
                return word
            alignment = word.alignment and _translate(word.alignment, self.old)
            return replace(word, sounds=_translate(word.sounds, self.old), alignment=alignment)

        sets = (replace(s, words=tuple(map(restore_word, s.words))) for s in family.sets)
        return replace(family, sets=tuple(sets))

    def rename(self, prediction: Prediction) -> Prediction:
        if not self.new:
            return prediction
        sites = (
            replace(
                site, sounds=_translate(site.sounds, self.new), distribution=self._pool(site.distribution)
            )
            for site in prediction.sites
        )
        return replace(prediction, candidates=self._pool(prediction.candidates), sites=tuple(sites))

    def _pool(self, candidates: Iterable[Candidate]) -> tuple[Candidate, ...]:
        """Candidates that now are spelled alike become one, in the place of the first."""
        pooled: dict[Sounds, float | None] = {}
        for candidate in candidates:
            sounds, probability = _translate(candidate.sounds, self.new), candidate.probability
            pooled[sounds] = None if probability is None else probability + (pooled.get(sounds) or 0)
        return tuple(Candidate(sounds, probability) for sounds, probability in pooled.items())


def _translate(sounds: Sounds, names: Mapping[str, str]) -> Sounds:
    return tuple(names.get(sound, sound) for sound in sounds)
