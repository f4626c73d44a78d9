"""A quick prediction for one set whose words have changed."""

from dataclasses import replace
from threading import Lock

from lingpy_cogtran.cognates import CognateSet, Word
from lingpy_cogtran.editor.edition import Edition
from lingpy_cogtran.methods.base import create_method
from lingpy_cogtran.options import Options
from lingpy_cogtran.predictions import Prediction


class Sketcher:
    """The true answer needs a pass over the whole family. This one imitates the last edition's forms."""

    def __init__(self, options: Options) -> None:
        # A method of its own, since the follower's may be at work.
        self.method = create_method(replace(options, method="cogtran", effort="fast"))
        self.learned: Edition | None = None
        self.lock = Lock()

    def sketch(self, cognates: CognateSet, edition: Edition) -> Prediction:
        with self.lock:
            if self.learned is not edition:
                self._learn(edition)
            query = cognates.query(edition.node, self.method.options.aligned)
            return self.method.predict([query], explain=True)[0]

    def _learn(self, edition: Edition) -> None:
        sets = []
        for guess in edition.result.counted:
            computed = (Word(edition.node, guess.sounds),) if guess.sounds and not guess.given else ()
            sets.append(replace(guess.cognates, words=guess.cognates.words + computed))
        self.method.fit(replace(edition.result.job.family, sets=tuple(sets)), [edition.node])
        self.learned = edition
