"""LingPy, imported without its side effects on logging. Import this module before LingPy or LingRex."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def silenced() -> Iterator[None]:
    """Drop LingPy's log lines, and put back the root handlers that it replaces."""
    root = logging.getLogger()
    handlers, level, disabled = root.handlers[:], root.level, root.manager.disable
    logging.disable(logging.WARNING)
    try:
        yield
    finally:
        logging.disable(disabled)
        root.handlers[:] = handlers
        root.setLevel(level)


with silenced():
    import lingpy

    lingpy.log.get_logger()

__all__ = ["lingpy", "silenced"]
