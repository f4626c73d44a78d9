"""Make decisions hold in a dataset. One that does not fit is named, and changes nothing."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from lingpy_cogtran.dataset import Dataset
from lingpy_cogtran.formats.decisions import proto_forms, sets, words
from lingpy_cogtran.formats.decisions.draft import Draft, Misfit
from lingpy_cogtran.formats.decisions.file import Change, Decision, Decisions, parse_decisions
from lingpy_cogtran.formats.table import read_text

# Each raises Misfit before it changes anything.
APPLY: dict[str, Callable[[Draft, Change], None]] = {
    "proto-form": proto_forms.set_proto_form,
    "rename": proto_forms.rename_sound,
    "loan": words.mark_loan,
    "doubtful": words.mark_doubt,
    "sounds": words.correct_sounds,
    "alignment": words.align_word,
    "move": sets.move_word,
    "split": sets.split_word,
    "merge": sets.merge_sets,
    "note": sets.write_note,
}


@dataclass(frozen=True)
class Applied:
    decisions: Decisions
    draft: Draft
    misfits: dict[int, str]  # a decision's number -> why it was not applied

    def get_dataset(self) -> Dataset:
        """With notes on what was applied and what was not."""
        standing = [decision for decision in self.decisions.made if not decision.undone]
        notes = [f"Decisions applied: {len(standing) - len(self.misfits):,}."] if standing else []
        for decision in standing:
            if reason := self.misfits.get(decision.number):
                name = f"{decision.number} ({decision.changes[0].action})"
                notes.append(f"Warning: decision {name} is not applied, as {reason}.")
        dataset = self.draft.finish()
        return replace(dataset, notes=(*dataset.notes, *notes))


def apply_file(dataset: Dataset, path: str | Path | None) -> Dataset:
    """The dataset as the decisions in a file have changed it. With no file it stays as it is."""
    if path is None:
        return dataset
    decisions = parse_decisions(read_text(Path(path).expanduser()), str(path))
    return apply_decisions(dataset, decisions).get_dataset()


def apply_decisions(dataset: Dataset, decisions: Decisions) -> Applied:
    draft, misfits = Draft(dataset), {}
    for decision in decisions.made:
        try:
            draft = draft if decision.undone else apply_decision(draft, decision)
        except Misfit as misfit:
            misfits[decision.number] = str(misfit)
    return Applied(decisions, draft, misfits)


def apply_decision(draft: Draft, decision: Decision) -> Draft:
    """Several rows are tried on a copy, so that a misfit among them leaves the draft untouched."""
    if len(decision.changes) > 1:
        draft = draft.copy()
    for change in decision.changes:
        APPLY[change.action](draft, change)
    return draft
