"""A dataset, a linguist's decisions on it, and the reconstruction that follows from them."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from threading import RLock
from typing import Any

from lingpy_cogtran.dataset import Dataset
from lingpy_cogtran.editor.edition import Edition, is_same_input, make_edition
from lingpy_cogtran.editor.follower import Follower, State
from lingpy_cogtran.editor.journal import Journal, get_version
from lingpy_cogtran.editor.preview import Preview
from lingpy_cogtran.editor.recording import complete
from lingpy_cogtran.editor.sketcher import Sketcher
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.decisions.apply import apply_decisions
from lingpy_cogtran.formats.decisions.draft import Misfit
from lingpy_cogtran.formats.decisions.file import REDO, Change, parse_decisions
from lingpy_cogtran.garbage_collection import uncollected
from lingpy_cogtran.methods.base import create_method
from lingpy_cogtran.options import Options
from lingpy_cogtran.selection import Selection, select
from lingpy_cogtran.tasks.job import Job
from lingpy_cogtran.tasks.reconstruct.task import compute, reconstruct


class Conflict(Exception):
    """Someone has decided something that this tab has not seen."""


class Workbench:
    def __init__(
        self,
        dataset: Dataset,
        path: Path,
        choice: dict[str, Any],
        options: Options,
        all_sets: bool = False,
        inventory: Collection[str] | None = None,
    ) -> None:
        """`path` is that of the decisions, and `choice` holds the options for `select`."""
        self.dataset, self.choice, self.options = dataset, choice, replace(options, progress=False)
        self.all_sets, self.inventory = all_sets, inventory
        self.journal = Journal(path)
        self.lock = RLock()  # over `state`
        self.state = self._apply(self.journal.read())
        self.method = create_method(self.options)  # one object, which keeps its alignments
        self.edition = self._make_edition(self.state, None)
        self.sketcher = Sketcher(self.options)
        self.sketcher.sketch(self.edition.result.guesses[0].cognates, self.edition)  # its first fit is slow
        self.follower = Follower(self.state, self._follow)

    def get_state(self) -> State:
        """The decisions as the file has them now. Another server or an editor may have changed it."""
        with self.lock:
            text = self.journal.read()
            if get_version(text) != self.state.version:
                self.state = self._apply(text)
            return self.state

    def decide(self, asked: Sequence[Change], seen: str) -> State:
        """Write one decision down, if it fits. `seen` is the version of the decisions that it builds on."""
        with self.lock, self.journal.lock():
            text = self.journal.read()
            if get_version(text) != seen:
                raise Conflict
            before = self.state if self.state.version == seen else self._apply(text)
            number = before.applied.decisions.last_number + 1
            try:
                changes = complete(asked, before.applied, self.edition.node)
                text = self.journal.extend(text, number, changes)
                state = self._apply(text)  # as every command will read it
                tried = int(changes[0].value) if changes[0].action == REDO else number
                if reason := state.applied.misfits.get(tried):
                    raise Misfit(reason)
            except Misfit as misfit:
                raise InputError(f"This cannot be done, as {misfit}.") from None
            self.journal.write(text)
            self.state = state
            return state

    def preview(self, state: State) -> Preview:
        return Preview(state.applied.draft, self.edition, self.sketcher)

    def catch_up(self, seconds: float | None = None) -> bool:
        """Have the family made anew, and say whether it is done within that time.

        `decide` does not start this, so that its own answer need not share the processor.
        """
        with self.lock:
            self.follower.follow(self.get_state())
        return self.follower.wait(seconds)

    def write(self, output: Path) -> None:
        """Write what `reconstruct` writes."""
        selection = self._select(self.get_state())
        reconstruct(selection, None, output, self.all_sets, self.inventory, **vars(self.options))

    def close(self) -> None:
        self.follower.stop()

    def _apply(self, text: str) -> State:
        decisions = parse_decisions(text, str(self.journal.path))
        return State(get_version(text), apply_decisions(self.dataset, decisions))

    def _select(self, state: State) -> Selection:
        return select(state.applied.get_dataset(), **self.choice)

    def _follow(self, state: State) -> None:
        self.edition = self._make_edition(state, self.edition)

    @uncollected()
    def _make_edition(self, state: State, last: Edition | None) -> Edition:
        job = Job(self._select(state), True, vars(self.options).copy())
        job.method = self.method
        if last and is_same_input(job, last.result.job):
            result = replace(last.result, job=job)
        else:
            result = compute(job, self.all_sets, self.inventory, every_node=False)
        return make_edition(result, state.version, last)
