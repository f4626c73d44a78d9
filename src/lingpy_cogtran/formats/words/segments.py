"""Split into sounds the words that a dataset has not split: by an orthography profile, or else as IPA."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import partial

from lingpy_cogtran.cognates import BOUNDARY, Sounds
from lingpy_cogtran.dataset import Grapheme, Omission
from lingpy_cogtran.formats.reading import DEFAULT_READING, Reading
from lingpy_cogtran.formats.words.cells import find_variants, has_syllable, is_no_word, is_spaced, is_split
from lingpy_cogtran.formats.words.faults import find_problem, find_strays, is_no_transcription
from lingpy_cogtran.formats.words.profiles import Profile, join_pieces, read_profiles
from lingpy_cogtran.judgements import Entry
from lingpy_cogtran.limits import MAX_SOUNDS, check_word
from lingpy_cogtran.phonology.segmentation import (
    UNREADABLE,
    Piece,
    cut,
    is_syllable,
    learn_habits,
)
from lingpy_cogtran.phonology.sounds import clean_sounds

Cutter = Callable[[str], list[Piece]]

_ENCLOSED = re.compile(r"/([^/]*)/|\[([^\[]*)\]|<([^<]*)>|⟨(.*)⟩")
_VARIANTS = re.compile(r"[,;/~()\[\]{}]|(?<=\S) or (?=\S)")
_LETTERS_A_SOUND = 3  # on average at most, so that a longer text is past the limit before it is split
_SAMPLE = 200  # words of a language, which tell whether it is split


def add_segments(
    entries: list[Entry], reading: Reading = DEFAULT_READING
) -> tuple[list[Entry], list[str], tuple[Grapheme, ...]]:
    """The entries with the segments that they lack, notes on how those were made, and the spellings met."""
    places = defaultdict(list)
    for place, entry in enumerate(entries):
        places[entry.language].append(place)
    profiles = read_profiles(reading, set(places) - {""})
    # Where only some forms lack segments, spelling would be mixed with transcription, unless a profile tells.
    from_forms = not any(entry.segments for entry in entries)
    texts = [e.segments or (e.form if from_forms or e.language in profiles else "") for e in entries]
    unsplit = find_unsegmented({language: [texts[p] for p in group] for language, group in places.items()})
    known = _collect_sounds(e for e in entries if e.language not in unsplit) if unsplit else set()
    entries, graphemes, made = list(entries), [], set()
    for language in sorted(places):
        waiting = [
            p for p in places[language] if texts[p] and (language in unsplit or not entries[p].segments)
        ]
        if not waiting and language not in profiles:
            continue
        profile = profiles.get(language)
        cutter = profile.cut if profile else _learn_ipa([texts[p] for p in waiting], known, reading)
        words = []
        for place in waiting:
            entries[place], pieces = _split(entries[place], texts[place], cutter, bool(profile))
            words.append((entries[place].form, pieces))
        if any(pieces for _, pieces in words):
            made.add(language)
        graphemes += _count_graphemes(language, words, profile)
    return entries, _describe(made, profiles, set(places)), tuple(graphemes)


def find_unsegmented(words: Mapping[str, list[str]]) -> set[str]:
    """The languages most of whose words are not split into sounds."""
    lead = {}  # of the words that are split over those that are not
    for language, group in words.items():
        sample = sorted(group)[:: 1 + len(group) // _SAMPLE]
        lead[language] = sum(is_split(word) - has_syllable(word) for word in sample)
    some_split = any(count > 0 for count in lead.values())
    return {language for language, count in lead.items() if count < 0 or (count == 0 and not some_split)}


def _collect_sounds(entries: Iterable[Entry]) -> set[str]:
    tokens = {token for entry in entries for token in entry.segments.split()}
    return {sound for sound in clean_sounds(tokens) if not is_syllable(sound)}


def _learn_ipa(words: list[str], known: Collection[str], reading: Reading) -> Cutter:
    whole = (_unwrap(word) for word in words if not is_spaced(word))
    return partial(cut, habits=learn_habits(whole, known, reading.join_vowels))


def _unwrap(word: str) -> str:
    enclosed = _ENCLOSED.fullmatch(word)
    return "".join(enclosed.groups("")) if enclosed else word


def _split(entry: Entry, text: str, cutter: Cutter, has_profile: bool) -> tuple[Entry, list[Piece]]:
    if is_spaced(text) or is_no_word(text):
        return entry._replace(segments=text), []
    entry = entry._replace(segments="", form=entry.form or text)
    word = " ".join(_unwrap(text).split())
    if len(word) > _LETTERS_A_SOUND * MAX_SOUNDS:
        check_word(tuple(word), f"Form {entry.id}")
    pieces = cutter(word)
    unread = [piece.spelling for piece in pieces if piece.sounds == UNREADABLE]
    if _VARIANTS.search(word) and (unread or not has_profile):
        return entry._replace(problem=entry.problem or "it has variants or brackets, and no segments"), []
    if is_no_transcription(word) and (unread or not has_profile):
        return entry._replace(problem=entry.problem or "it is a number, a date or a remark"), []
    if unread:
        cause = "which the profile lacks" if has_profile else "which is no IPA"
        return entry._replace(problem=entry.problem or f"it has the sign {unread[0]!r}, {cause}"), pieces
    return entry._replace(segments=" ".join(clean_sounds(join_pieces(pieces)))), pieces


def _count_graphemes(
    language: str, words: list[tuple[str, list[Piece]]], profile: Profile | None
) -> list[Grapheme]:
    """The most frequent first. A profile's rows are all there, since they also serve to spell predictions."""
    counts = Counter(piece for _, pieces in words for piece in pieces)
    examples = {piece: word for word, pieces in sorted(words, reverse=True) for piece in pieces}
    if profile:
        listed = [Piece(*row) for row in profile.listed.items()]
    else:
        listed = sorted(piece for piece in counts if piece.sounds != BOUNDARY)
    return [
        Grapheme(language, *piece, counts[piece], examples.get(piece, ""), guessed=profile is None)
        for piece in sorted(listed, key=lambda piece: -counts[piece])
    ]


def _describe(made: set[str], profiles: Collection[str], languages: set[str]) -> list[str]:
    def name(some: set[str]) -> str:
        return "The forms" if some == languages else f"The forms of {', '.join(sorted(some))}"

    notes = []
    if by_profile := made.intersection(profiles):
        notes.append(f"{name(by_profile)} were split into sounds by the orthography profile.")
    elif profiles:
        notes.append("The profile split no form, since those of its languages have segments already.")
    if as_ipa := made.difference(profiles):
        notes.append(
            f"{name(as_ipa)} have no segments, so they were read as IPA. For a practical spelling, "
            "correct draft-profile.tsv in the output folder, and give it with --profile."
        )
    return notes


def read_sounds(entries: list[Entry], where: str) -> tuple[dict[str, Sounds], list[Omission]]:
    """The sounds of each form that can be read, and why the others cannot."""
    readable, omissions = {}, []
    variants = find_variants(entry.segments for entry in entries)
    words = [clean_sounds(entry.segments) for entry in entries]
    strays = find_strays(words)
    for entry, sounds in zip(entries, words, strict=True):
        if len(sounds) > MAX_SOUNDS:
            check_word(sounds, f"Form {entry.id} in {where}")
        if problem := entry.problem or find_problem(entry, sounds, variants, strays):
            omissions.append(Omission(entry.id, problem))
        else:
            readable[entry.id] = sounds
    return readable, omissions
