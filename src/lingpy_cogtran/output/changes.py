"""What a round of corrections has changed: the new reconstructions beside the computed forms of the input."""

from collections.abc import Iterable
from typing import NamedTuple

from lingpy_cogtran.cognates import Sounds, Word
from lingpy_cogtran.dataset import Dataset
from lingpy_cogtran.output.computed import ComputedForm

CHANGES = "changes.tsv"


class Change(NamedTuple):
    form: ComputedForm
    before: Sounds


def find_changes(dataset: Dataset, forms: Iterable[ComputedForm]) -> list[Change]:
    """An adopted form is the linguist's, and so is no computed form to differ from."""
    earlier = {(form.language, form.cogid): form.sounds for form in dataset.original.computed.values()}
    pairs = (Change(form, earlier.get((form.language, form.cogid), ())) for form in forms)
    return [change for change in pairs if change.before and change.before != change.form.prediction.sounds]


def describe_changes(dataset: Dataset, changes: list[Change]) -> list[str]:
    """A sentence for the summary, if the input has computed forms."""
    if not dataset.original.computed:
        return []
    return [
        f"Reconstructions that differ from the computed forms in the input: {len(changes):,} ({CHANGES})."
    ]


def choose_form(dataset: Dataset, given: list[Word], computed: Sounds) -> Sounds:
    """The linguist's form where there is one, else the computed one. Among synonyms, the latest decision."""
    adopted = dataset.original.adopted
    decided = [word for word in given if word.form_id in dataset.decided]
    if not decided and any(word.form_id in adopted for word in given):
        by_form = {word.form_id: word for word in given}
        earlier_first = sorted(adopted, key=lambda id: bool(adopted[id]))  # a spelling marks this round's
        decided = [by_form[id] for id in reversed(earlier_first) if id in by_form]
    return (decided or given)[0].sounds if given else computed
