"""Find the words that do not fit their cognate sets."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

from lingpy_cogtran.cognates import Word, natural_key
from lingpy_cogtran.comparison.laws.breaches import find_broken_laws
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.phonology.alignment import align_pairs
from lingpy_cogtran.phonology.ngrams import Phonotactics
from lingpy_cogtran.tasks.accuracy import measure
from lingpy_cogtran.tasks.check.result import TABLE, Audit, CheckedWord
from lingpy_cogtran.tasks.check.suspicion import ORDER, describe_breaks, list_hypotheses, score_word
from lingpy_cogtran.tasks.guess import Ranks, count_witnesses
from lingpy_cogtran.tasks.job import SHOWN, Job, Source


def check(dataset: Source, output: str | Path | None = None, **settings: Any) -> Audit:
    """Do what `cldfbench cogtran.check` does. `settings` are its options, such as `effort="fast"`.

    Files are written only if `output` names a folder.
    """
    job = Job(dataset, False, settings)
    words: dict[str, list[tuple[str, Word]]] = defaultdict(list)
    for cogid, cognates in job.sets.items():
        for word in cognates.members:
            words[word.language].append((cogid, word))
    total = sum(count_witnesses(job.sets[c], language) > 0 for language in words for c, _ in words[language])
    if not total:
        raise InputError(
            "No cognate set has words of two languages, so nothing can be checked: choose more languages."
        )
    with job.open_output(output, [TABLE]) as folder:
        job.method.fit(job.family, sorted(words))
        ranks = Ranks(_get_rank, SHOWN)
        with job.show_progress(total, "checking") as progress:
            for language in sorted(words):
                ranks.add(_check_language(job, language, words[language]))
                progress.update(len(ranks) - progress.n)
        checked = ranks.to_list()
        checked[:SHOWN] = _name_laws(job, checked[:SHOWN])
        accuracy = measure({(c.cogid, c.language): c for c in checked}.values())
        result = Audit(job, accuracy, checked, sum(map(len, words.values())) - total)
        if folder:
            result.write(folder)
    return result


def _get_rank(checked: CheckedWord) -> tuple:
    """The most suspect first."""
    word = checked.word
    return -checked.score, natural_key(checked.cogid), checked.language, word.sounds, word.form_id


def _name_laws(job: Job, checked: list[CheckedWord]) -> list[CheckedWord]:
    suspects = [(c.cogid, c.word) for c in checked if c.breaks]
    laws = find_broken_laws(job.family, job.selection.proto, suspects)
    return [replace(c, law=laws.get((c.cogid, c.word), "")) for c in checked]


def _check_language(job: Job, language: str, words: list[tuple[str, Word]]) -> list[CheckedWord]:
    phonotactics = Phonotactics((word.sounds for _, word in words), ORDER)
    words = [(cogid, word) for cogid, word in words if count_witnesses(job.sets[cogid], language)]
    hypotheses = defaultdict(set)
    for cogid, word in words:
        hypotheses[cogid].update(list_hypotheses(word.sounds))
    queries = [job.ask(cogid, language, tuple(sorted(sounds))) for cogid, sounds in hypotheses.items()]
    guesses = {guess.cogid: guess for guess in job.guess(queries)}
    pairs = align_pairs([(guesses[cogid].sounds, word.sounds) for cogid, word in words])
    return [
        CheckedWord(
            job.sets[cogid],
            guesses[cogid].prediction,
            word,
            round(score_word(word.sounds, guesses[cogid].prediction, phonotactics), 4),
            describe_breaks(columns),
        )
        for (cogid, word), columns in zip(words, pairs, strict=True)
    ]
