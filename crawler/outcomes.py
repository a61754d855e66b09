"""How the search for a name can end."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum


class Outcome(StrEnum):
    SAVED = "saved"
    NOT_FOUND = "not found"
    AMBIGUOUS = "ambiguous"
    BLOCKED = "blocked"
    UNPARSED = "unparsed"
    FAILED = "failed"


class Miss(Exception):
    """A name or a page gave no entry. The message says why."""

    def __init__(self, outcome: Outcome, reason: str) -> None:
        super().__init__(reason)
        self.outcome = outcome


@contextmanager
def unparsed_on_error() -> Iterator[None]:
    """Report data of a shape that a parser does not expect, so that one odd page does not end a run of thousands."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError, RecursionError) as error:
        raise Miss(Outcome.UNPARSED, f"unknown layout ({type(error).__name__}: {error})") from error
