"""A prediction laid out with the words of its cognate set, as the report and the writers show it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from lingpy_cogtran.cognates import GAP, Sounds, Word, without_gaps
from lingpy_cogtran.phonology.alignment import Columns, align_pairs
from lingpy_cogtran.predictions import Prediction, Site

PREDICTED = -1  # the prediction's row, beside those of the words


@dataclass(frozen=True)
class AlignedPrediction:
    """Rows of one length, with a sound or a gap in each column."""

    prediction: Prediction
    predicted: Sounds
    sites: tuple[Site | None, ...]  # the site behind each column, if any; one site may fill several
    rows: tuple[tuple[Word, Sounds], ...]


@dataclass
class _Column:
    site: Site | None
    sounds: dict[int, str] = field(default_factory=dict)  # by the word's place in the list of words


def lay_out(items: Iterable[tuple[Prediction, Sequence[Word]]]) -> list[AlignedPrediction]:
    """Align each prediction with some words. Those that the method aligned stay as it had them."""
    layouts = [_Layout(prediction, words) for prediction, words in items]
    joins = [(layout, *join) for layout in layouts for join in layout.find_anchors()]
    pairs = [(layout.get_sounds(anchor), layout.get_sounds(row)) for layout, anchor, row in joins]
    for (layout, anchor, row), columns in zip(joins, align_pairs(pairs), strict=True):
        layout.join(anchor, row, columns)
    return [layout.finish() for layout in layouts]


class _Layout:
    def __init__(self, prediction: Prediction, words: Sequence[Word]) -> None:
        self.prediction, self.words = prediction, words
        sites = prediction.sites or (Site({}, prediction.sounds),)
        rows = {index: row for index, word in enumerate(words) if (row := self._find_row(word))}
        self.placed = list(rows)
        self.columns = [
            column
            for place, site in enumerate(sites)
            for column in _spread(site, {index: row[place] for index, row in rows.items()})
        ]

    def _find_row(self, word: Word) -> Sounds | None:
        sites = self.prediction.sites
        row = tuple(site.pattern.get(word.language, GAP) for site in sites)
        if without_gaps(row) == word.sounds:
            return row
        own = word.alignment if self.prediction.query.aligned else None
        return own if own and len(own) == len(sites) else None

    def get_sounds(self, row: int) -> Sounds:
        return self.prediction.sounds if row == PREDICTED else self.words[row].sounds

    def find_anchors(self) -> list[tuple[int, int]]:
        """For each word that has no place yet, the placed row that it will be aligned with."""
        target, joins = self.prediction.query.target, []
        for row in sorted(set(range(len(self.words))) - set(self.placed)):
            sounds = set(self.words[row].sounds)
            others = [] if self.words[row].language == target else self.placed
            anchor = min([PREDICTED, *others], key=lambda other: len(sounds ^ set(self.get_sounds(other))))
            joins.append((anchor, row))
        return joins

    def join(self, anchor: int, row: int, pairs: Columns) -> None:
        """Give a word the anchor's columns; for its other sounds use the anchor's gaps, or new columns."""
        place = 0
        for anchored, sound in pairs:
            end = place
            while end < len(self.columns) and self.columns[end].sounds.get(anchor, GAP) == GAP:
                end += 1
            if anchored != GAP:
                place = end
            elif place == end:
                self.columns.insert(place, _Column(None))
            else:
                place = next(
                    (i for i in range(place, end) if sound in self.columns[i].sounds.values()), place
                )
            self.columns[place].sounds[row] = sound
            place += 1

    def finish(self) -> AlignedPrediction:
        def get_row(row: int) -> Sounds:
            return tuple(column.sounds.get(row, GAP) for column in self.columns)

        rows = tuple((word, get_row(row)) for row, word in enumerate(self.words))
        sites = tuple(column.site for column in self.columns)
        return AlignedPrediction(self.prediction, get_row(PREDICTED), sites, rows)


def _spread(site: Site, sounds: Mapping[int, str]) -> list[_Column]:
    """A column for each predicted sound of the site. The words stand under the one that is most like them."""
    columns = [_Column(site, {PREDICTED: sound}) for sound in site.sounds or (GAP,)]
    letters = [sound[0] for sound in sounds.values()]
    max(columns, key=lambda column: letters.count(column.sounds[PREDICTED][0])).sounds.update(sounds)
    return columns
