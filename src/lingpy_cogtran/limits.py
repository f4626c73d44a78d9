"""The largest input that is accepted. Past these limits it is refused before any work is done."""

from collections.abc import Mapping

from lingpy_cogtran.cognates import Sounds
from lingpy_cogtran.errors import InputError

MAX_SOUNDS = 200  # in a word
MAX_LANGUAGES = 5_000
MAX_FILE_BYTES = 200_000_000
MAX_DETECTION_PAIRS = 20_000_000  # of words or morphemes with the same concept
MAX_CONCEPT_WORDS = 2_000  # words or morphemes of one concept, in detection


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


def check_detection(sizes: Mapping[str, int]) -> None:
    """`sizes` has the number of words, or of morphemes, of each concept."""
    for concept, size in sizes.items():
        if size > MAX_CONCEPT_WORDS:
            raise InputError(
                f"The concept {concept!r} has {size:,} words or morphemes, and cognates are detected among "
                f"{MAX_CONCEPT_WORDS:,} at most: check the concepts, or split the dataset by subgroup."
            )
    pairs = sum(size * (size - 1) // 2 for size in sizes.values())
    if pairs > MAX_DETECTION_PAIRS:
        raise InputError(
            f"Detecting cognates would compare {pairs:,} pairs of words, and the limit is "
            f"{MAX_DETECTION_PAIRS:,}: split the dataset by subgroup or by concept."
        )
