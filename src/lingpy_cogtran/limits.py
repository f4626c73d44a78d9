"""The largest input that is accepted. Past these limits it is refused before any work is done."""

from lingpy_cogtran.cognates import Sounds
from lingpy_cogtran.errors import InputError

MAX_SOUNDS = 200  # in a word
MAX_LANGUAGES = 5_000
MAX_FILE_BYTES = 200_000_000
MAX_DETECTION_PAIRS = 2_000_000  # of words or morphemes with the same concept


def check_word(sounds: Sounds, where: str) -> None:
    if len(sounds) > MAX_SOUNDS:
        raise InputError(
            f"{where} has {len(sounds):,} sounds, and the limit is {MAX_SOUNDS}: shorten or remove the word."
        )


def check_languages(count: int, where: str) -> None:
    if count > MAX_LANGUAGES:
        raise InputError(
            f"{where} has {count:,} languages, and the limit is {MAX_LANGUAGES:,}: split it by family."
        )


def check_file_size(size: int, where: str) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(
            f"{where} has {size / 1e6:,.0f} MB, and the limit is {MAX_FILE_BYTES / 1e6:,.0f} MB: "
            "split it by family."
        )


def check_detection(pairs: int) -> None:
    if pairs > MAX_DETECTION_PAIRS:
        raise InputError(
            f"Detecting cognates would compare {pairs:,} pairs of words, and the limit is "
            f"{MAX_DETECTION_PAIRS:,}: add cognate IDs, or split the dataset by subgroup."
        )
