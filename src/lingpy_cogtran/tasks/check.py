"""Find the words that do not fit their cognate sets."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lingpy_cogtran.aligned import align_pairs
from lingpy_cogtran.cognates import Word
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.evaluation.tables import format_table
from lingpy_cogtran.formats.tsv import write_tsv
from lingpy_cogtran.report.content import Entry
from lingpy_cogtran.tasks.accuracy import measure
from lingpy_cogtran.tasks.job import SHOWN, Guess, Job, Source, count_witnesses, natural_order, spell, strip
from lingpy_cogtran.tasks.result import PREVIEW, Result
from lingpy_cogtran.tasks.suspicion import Phonotactics, describe_breaks, get_cores, score_word

TABLE = "irregular.tsv"
HEADER = "COGID LANGUAGE CONCEPT FORM_ID SEGMENTS EXPECTED BREAKS SCORE PROBABILITY WITNESSES LOAN NOTES"


@dataclass(frozen=True)
class CheckedWord(Guess):
    word: Word
    score: float  # the higher, the more suspect
    breaks: str  # the sounds that differ from the expected word's


def check(dataset: Source, output: str | Path | None = None, **settings: Any) -> "Audit":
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
        checked: list[CheckedWord] = []
        with job.show_progress(total, "checking") as progress:
            for language in sorted(words):
                checked += _check_language(job, language, words[language], explain=total <= SHOWN)
                progress.update(len(checked) - progress.n)
        checked.sort(
            key=lambda c: (-c.score, natural_order(c.cogid), c.language, c.word.sounds, c.word.form_id)
        )
        accuracy = measure({(c.cogid, c.language): c for c in checked}.values())
        result = Audit(job, accuracy, checked, sum(map(len, words.values())) - total)
        if folder:
            result.write(folder)
    return result


def _check_language(
    job: Job, language: str, words: list[tuple[str, Word]], explain: bool
) -> list[CheckedWord]:
    phonotactics = Phonotactics(word.sounds for _, word in words)
    words = [(cogid, word) for cogid, word in words if count_witnesses(job.sets[cogid], language)]
    hypotheses = defaultdict(set)
    for cogid, word in words:
        hypotheses[cogid].update(get_cores(word.sounds))
    queries = [job.ask(cogid, language, tuple(sorted(sounds))) for cogid, sounds in hypotheses.items()]
    guesses = {guess.cogid: guess for guess in job.guess(queries, explain)}
    pairs = align_pairs([(guesses[cogid].sounds, word.sounds) for cogid, word in words])
    return [
        CheckedWord(
            job.sets[cogid],
            (guesses[cogid] if explain else strip(guesses[cogid])).prediction,
            word,
            round(score_word(word.sounds, guesses[cogid].prediction, phonotactics), 4),
            describe_breaks(columns),
        )
        for (cogid, word), columns in zip(words, pairs, strict=True)
    ]


@dataclass(frozen=True, repr=False)
class Audit(Result):
    guesses: list[CheckedWord]  # the most suspect first
    unchecked: int  # words with no other language's word in their set

    @property
    def differing(self) -> int:
        return sum(bool(guess.breaks) for guess in self.guesses)

    @property
    def summary(self) -> list[str]:
        lines = [
            f"Checked {len(self.guesses):,} words, of which {self.differing:,} differ from the expected one. "
            "High scores point to loans, typing errors and wrong cognate judgements."
        ]
        if self.unchecked:
            lines.append(
                f"Words with no cognate in another language, which cannot be checked: {self.unchecked:,}."
            )
        if len(self.guesses) > SHOWN:
            lines.append(f"The report explains the {SHOWN:,} most suspect; {TABLE} has them all.")
        return lines + ([self.accuracy.describe("words")] if self.accuracy else [])

    def preview(self) -> str:
        rows = [
            [g.cogid, g.language, self._name_concept(g), spell(g.word.sounds) + " (loan)" * g.word.loan]
            + [spell(g.sounds), f"{g.score:.1f}"]
            for g in self.guesses[:PREVIEW]
        ]
        return format_table(["Set", "Language", "Concept", "Word", "Expected", "Score"], rows)

    def write(self, folder: Path) -> None:
        write_tsv(folder / TABLE, HEADER.split(), map(self._get_row, self.guesses))
        shown = self.guesses[:SHOWN]
        entries = [
            Entry(rows, g.witnesses, self._get_marks(g), _get_facts(g), word=g.word, score=g.score)
            for g, rows in zip(shown, self.lay_out_briefly(shown), strict=True)
        ]
        figures = [(f"{len(self.guesses):,}", "words checked"), (f"{self.differing:,}", "not as expected")]
        self.write_report(folder, "check", "Words that break the pattern", figures, entries)

    def _name_concept(self, guess: CheckedWord) -> str:
        return self.job.dataset.concepts.get(guess.word.concept) or guess.word.concept

    def _get_marks(self, guess: CheckedWord) -> list[str]:
        return ["marked as a loan"] * guess.word.loan + self.job.get_marks(guess)

    def _get_row(self, guess: CheckedWord) -> list[object]:
        return [
            guess.cogid,
            guess.language,
            self._name_concept(guess),
            guess.word.form_id,
            spell(guess.word.sounds),
            spell(guess.sounds),
            guess.breaks,
            guess.score,
            guess.probability,
            guess.witnesses,
            "loan" * guess.word.loan,
            "; ".join(self.job.get_marks(guess)),
        ]


def _get_facts(guess: CheckedWord) -> list[tuple[str, str]]:
    return [(name, text) for name, text in [("Breaks", guess.breaks), ("Form", guess.word.form_id)] if text]
