"""The whole family as it follows from one state of the decisions, ready for the page."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from lingpy_cogtran.output.report.content import Extension, Report
from lingpy_cogtran.output.report.encoding import encode_correspondences, encode_report
from lingpy_cogtran.output.report.page import spell_json
from lingpy_cogtran.tasks.guess import Guess, spell
from lingpy_cogtran.tasks.job import Job
from lingpy_cogtran.tasks.reconstruct.result import Reconstruction

STATIC = Path(__file__).with_name("static")
FILES = "workbench.css connection.js ipa.js dialogs.js words.js gaps.js choices.js history.js workbench.js"


@dataclass(frozen=True)
class Edition:
    version: str  # of the decisions
    result: Reconstruction
    was: dict[str, str]  # for each set whose form has changed since the last edition, the form before
    report: Report
    data: str  # the report as JSON

    @property
    def node(self) -> str:
        return self.result.job.selection.node

    @cached_property
    def correspondences(self) -> str:
        """As JSON. They are counted apart from the report, so that the forms come sooner."""
        return spell_json(encode_correspondences(self.result.get_correspondences()))

    @cached_property
    def guesses(self) -> dict[str, Guess]:
        return {guess.cogid: guess for guess in self.result.guesses}


def make_edition(result: Reconstruction, version: str, last: Edition | None) -> Edition:
    was = _find_changes(last, result) if last else {}
    own = {"version": version, "was": list(was.items())}
    report = result.get_report(correspondences=False)
    extension = Extension("workbench", [STATIC / name for name in FILES.split()], own)
    report = replace(report, extensions=[*report.extensions, extension])
    return Edition(version, result, was, report, spell_json(encode_report(report)))


def is_same_input(job: Job, other: Job) -> bool:
    """Whether the model has the same to go on, as it has after a note."""
    ours, theirs = job.selection, other.selection
    same_words = (ours.whole, ours.tree, ours.node) == (theirs.whole, theirs.tree, theirs.node)
    return same_words and job.dataset.renamed == other.dataset.renamed


def _find_changes(last: Edition, result: Reconstruction) -> dict[str, str]:
    if result.guesses is last.result.guesses:  # nothing was made anew, so the marks stay
        return last.was
    pairs = ((last.guesses.get(guess.cogid), guess) for guess in result.guesses)
    return {now.cogid: spell(then.sounds) for then, now in pairs if then and then.sounds != now.sounds}
