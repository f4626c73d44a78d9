"""From segments as linguists write them to clean sounds."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain

from lingpy_cogtran.cognates import BOUNDARY, GAP, Sounds, without_gaps

_BOUNDARIES = re.compile("([+_#◦·←→])")
_GROUPING_DOT = re.compile(r"\.(?!/)")  # EDICTOR groups sounds as `m.b`; in `o./o` the dot is spelling
_UNKNOWN_GRAPHEME = re.compile("<<(.+)>>")  # Lexibank's mark for what its orthography profile lacks
_BRACKETS = "()[]"
_NO_SOUND = {"", "Ø", "∅"}
_IRREGULAR = re.compile("!(.+)/[Ø∅]")  # EDICTOR's mark for a sound that is no evidence at its site
_TONE = re.compile("[0-9⁰¹²³⁴-⁹₀-₉˥-˩]+")


def clean_sounds(tokens: str | Iterable[str], keep_gaps: bool = False) -> Sounds:
    """The sounds of a segmented word, in NFC, with a single `+` between morphemes and none at the edges.

    With `keep_gaps`, a token that is no sound becomes a gap, so that an alignment keeps its columns.
    """
    sites = list(chain.from_iterable(map(read_token, tokens.split() if isinstance(tokens, str) else tokens)))
    if BOUNDARY in sites:
        _blank_spare_boundaries(sites)
    return tuple(sites) if keep_gaps or GAP not in sites else without_gaps(sites)


def clean_alignment(row: str) -> Sounds:
    """A row of an alignment, or nothing if one of its sites holds several sounds, as `m.b` does."""
    tokens = row.split()
    sites = clean_sounds(tokens, keep_gaps=True)
    return sites if len(sites) == sum(map(bool, map(read_token, tokens))) else ()


def split_morphemes(sounds: Sounds) -> list[Sounds]:
    if BOUNDARY not in sounds:
        return [sounds]
    return [tuple(morpheme.split()) for morpheme in " ".join(sounds).split(BOUNDARY)]


def end_morphemes_at_tones(sites: Sounds) -> Sounds:
    """With a boundary after each tone that another sound follows, as EDICTOR and LingPy read a word."""
    divided: list[str] = []
    after_tone = None  # the place after a tone that no boundary has followed yet
    for site in sites:
        is_tone = bool(_TONE.fullmatch(site))
        if after_tone and not is_tone and site not in (GAP, BOUNDARY):
            divided.insert(after_tone, BOUNDARY)
        divided.append(site)
        if site != GAP:
            after_tone = len(divided) if is_tone else None
    return tuple(divided)


def find_irregular(written: str) -> tuple[int, ...]:
    """The places of the sounds marked as in `!d/Ø`, among those that are no boundary."""
    if "!" not in written:
        return ()
    tokens = [token for token in written.split() for site in read_token(token) if site not in (GAP, BOUNDARY)]
    return tuple(place for place, token in enumerate(tokens) if _IRREGULAR.fullmatch(token))


@lru_cache(maxsize=1 << 16)
def read_token(token: str) -> Sounds:
    """The sites that one token stands for: none for a bracket, and two for `m.b`."""
    parts = unicodedata.normalize("NFC", "".join(filter(_is_visible, token))).split()
    return tuple(site for part in parts for site in _read_part(part))


def _is_visible(letter: str) -> bool:
    is_selector = "\ufe00" <= letter <= "\ufe0f"
    return letter.isspace() or not (is_selector or unicodedata.category(letter) in ("Cc", "Cf"))


def _read_part(token: str) -> list[str]:
    if unknown := _UNKNOWN_GRAPHEME.fullmatch(token):
        grapheme = BOUNDARY if unknown[1] == GAP else unknown[1]
        is_letter = unicodedata.category(grapheme[0]) in ("Ll", "Lu", "Lo")
        if not is_letter and grapheme not in f"{_BRACKETS}*{BOUNDARY}":
            return [token]
        token = grapheme
    if not token.strip(_BRACKETS):  # they enclose sites of an alignment, and take no column
        return []
    if token.endswith(("/+", "/_")):  # `∼/+`
        return [BOUNDARY]
    sites: list[str] = []
    for piece in filter(None, _BOUNDARIES.split(token)):
        sites += [BOUNDARY] if _BOUNDARIES.match(piece) else map(_read_sound, _GROUPING_DOT.split(piece))
    return [site for site in sites if site != GAP] or [GAP]


def _read_sound(piece: str) -> str:
    if irregular := _IRREGULAR.fullmatch(piece):
        piece = irregular[1]
    sound = piece.rpartition("/")[2].strip(f"{_BRACKETS}*.{GAP}")
    return GAP if sound in _NO_SOUND else sound


def _blank_spare_boundaries(sites: list[str]) -> None:
    """Turn leading, doubled and trailing boundaries into gaps."""
    last = None  # the place of the last sound or boundary that stays
    for place, site in enumerate(sites):
        if site == BOUNDARY and (last is None or sites[last] == BOUNDARY):
            sites[place] = GAP
        elif site != GAP:
            last = place
    if last is not None and sites[last] == BOUNDARY:
        sites[last] = GAP
