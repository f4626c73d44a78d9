"""Make the whole family anew in the background, whenever the decisions have changed."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from threading import Condition, Thread

from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.decisions.apply import Applied


@dataclass(frozen=True)
class State:
    """The decisions at one moment."""

    version: str
    applied: Applied


class Follower:
    """Works on the newest state only. Those that come and go while it is busy are skipped."""

    def __init__(self, done: State, work: Callable[[State], None]) -> None:
        self.work = work
        self.wanted = self.done = done
        self.error: str | None = None  # why the last work failed
        self.stopped = False
        self.changed = Condition()
        self.thread = Thread(target=self._run, daemon=True)
        self.thread.start()

    def follow(self, state: State) -> None:
        with self.changed:
            self.wanted = state
            self.changed.notify_all()

    def wait(self, seconds: float | None = None) -> bool:
        """Whether it has caught up within that time."""
        with self.changed:
            return self.changed.wait_for(lambda: self.done is self.wanted, seconds)

    def stop(self) -> None:
        with self.changed:
            self.stopped = True
            self.changed.notify_all()
        self.thread.join()

    def _run(self) -> None:
        while True:
            with self.changed:
                self.changed.wait_for(lambda: self.stopped or self.done is not self.wanted)
                if self.stopped:
                    return
                state = self.wanted
            error = self._attempt(state)
            with self.changed:
                self.done, self.error = state, error
                self.changed.notify_all()

    def _attempt(self, state: State) -> str | None:
        """A failure must leave the workbench running, so that the decision behind it can be undone."""
        try:
            self.work(state)
        except InputError as error:
            return str(error)
        except Exception as error:
            logging.getLogger(__name__).exception("The forms could not be made anew.")
            return f"{error!r}. The terminal has the details."
        return None
