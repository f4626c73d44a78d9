"""`cogtran.predict --answers`: how the predictions fared with speakers, and the dataset with their words."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from lingpy_cogtran import __version__
from lingpy_cogtran.dataset import Dataset
from lingpy_cogtran.output.computed import Results
from lingpy_cogtran.output.export import CLDF, WORDLIST, export
from lingpy_cogtran.output.folder import output_folder
from lingpy_cogtran.output.terminal import format_table
from lingpy_cogtran.output.tsv import write_tsv
from lingpy_cogtran.tasks.guess import spell
from lingpy_cogtran.tasks.job import Job, Source
from lingpy_cogtran.tasks.predict.fieldwork.additions import (
    ALTERNATIVE,
    COGNATE,
    EXACT,
    NO_WORD,
    OTHER,
    UNREAD,
    Outcome,
    add_replies,
)
from lingpy_cogtran.tasks.predict.fieldwork.answers import read_replies

TABLE = "answers.tsv"
HEADER = "LANGUAGE CONCEPT PREDICTION ANSWER SEGMENTS RESULT DISTANCE COGID FORM_ID NOTE"
_COUNTED = (EXACT, ALTERNATIVE, COGNATE, OTHER, NO_WORD)
_NAMED = 5  # answers that cannot be read


@dataclass(frozen=True, repr=False)
class Answers:
    dataset: Dataset  # with the new words
    outcomes: list[Outcome]

    def __repr__(self) -> str:
        rows = []
        for language in sorted({outcome.reply.language for outcome in self.outcomes}):
            counts = Counter(o.verdict for o in self.outcomes if o.reply.language == language)
            rows.append([language, *(counts[verdict] for verdict in _COUNTED)])
        return "\n".join(
            [format_table(["Language", *map(str.capitalize, _COUNTED)], rows), "", *self.summary]
        )

    @property
    def summary(self) -> list[str]:
        lines = []
        if distances := [o.distance for o in self.outcomes if o.distance is not None]:
            exact = distances.count(0)
            lines.append(
                f"Of {len(distances):,} answers that are cognate with the prediction, {exact:,} "
                f"({exact / len(distances):.0%}) were predicted exactly; the mean edit distance is "
                f"{fmean(distances):.2f}."
            )
        added = [outcome.form for outcome in self.outcomes if outcome.form]
        lines.append(
            f"Words added: {len(added):,}, of which {sum(any(f.cogids) for f in added):,} in a cognate set."
        )
        if known := sum(bool(o.reply.sounds) and not o.form for o in self.outcomes):
            lines.append(f"Words that the dataset had already: {known:,}.")
        if unread := [outcome.reply for outcome in self.outcomes if outcome.verdict == UNREAD]:
            named = "; ".join(f"{reply.text!r} ({reply.where})" for reply in unread[:_NAMED])
            lines.append(f"Warning: answers that cannot be read, and are left out: {len(unread):,}: {named}.")
        return lines


def add_answers(
    dataset: Source, answers: str | Path, output: str | Path | None = None, **settings: Any
) -> Answers:
    """Do what `cldfbench cogtran.predict --answers` does. It writes only if `output` names a folder."""
    job, path = Job(dataset, False, settings), Path(answers).expanduser()
    result = Answers(*add_replies(job.dataset, read_replies(path, job.dataset)))
    if output is not None:
        source = job.dataset.path.parent if job.dataset.is_cldf else job.dataset.path
        with output_folder(output, [source, path], [TABLE, WORDLIST, CLDF]) as folder:
            write_tsv(folder / TABLE, HEADER.split(), map(_get_row, result.outcomes))
            results = Results(f"lingpy-cogtran {__version__}", settings=job.selection.settings)
            export(folder, result.dataset, results)
    return result


def _get_row(outcome: Outcome) -> list[object]:
    reply, form = outcome.reply, outcome.form
    return [
        reply.language,
        reply.concept,
        spell(reply.candidates[0]) if reply.candidates else "",
        reply.text,
        spell(form.sounds if form else reply.sounds),
        outcome.verdict,
        outcome.distance,
        form and " ".join(cogid or "0" for cogid in form.cogids),
        form and form.id,
        reply.note,
    ]
