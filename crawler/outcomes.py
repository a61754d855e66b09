"""How the search for a name can end."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum

MAX_PAGE_BYTES = 10_000_000
MAX_PARSE_SECONDS = 20.0  # of processor time; real pages need under one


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


class _OutOfTime(BaseException):
    """Not an Exception, which some parsing libraries would swallow."""


def _give_up(*_: object) -> None:
    raise _OutOfTime


@contextmanager
def _time_limit() -> Iterator[None]:
    """mwparserfromhell, for one, takes hours over thousands of unclosed tags."""
    if not hasattr(signal, "setitimer") or threading.current_thread() is not threading.main_thread():
        yield
        return
    signal.signal(signal.SIGVTALRM, _give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, MAX_PARSE_SECONDS, MAX_PARSE_SECONDS)  # again, if a finaliser ate it
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


@contextmanager
def unparsed_on_error() -> Iterator[None]:
    """Report data of a shape that a parser does not expect, so that one odd page does not end a run of thousands."""
    try:
        with _time_limit():
            yield
    except _OutOfTime as error:
        raise Miss(Outcome.UNPARSED, f"took longer to parse than the limit of {MAX_PARSE_SECONDS:g} s") from error
    except (LookupError, TypeError, ValueError, AttributeError, RecursionError) as error:
        raise Miss(Outcome.UNPARSED, f"unknown layout ({type(error).__name__}: {error})") from error
