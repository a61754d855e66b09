"""The errors and warnings that users see."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

_NOTES: ContextVar[list[tuple[Path | str, str]] | None] = ContextVar("notes", default=None)


class WukuError(Exception):
    """A fault in the user's input or set-up. Commands print it without a traceback."""


class InputError(WukuError):
    """A fault at a known place in a file."""

    def __init__(self, path: Path | str, line: int | None, problem: str) -> None:
        super().__init__(path, line, problem)  # all three, so that it survives a worker process

    def __str__(self) -> str:
        path, line, problem = self.args
        return f"{path}, line {line}: {problem}" if line else f"{path}: {problem}"


class WukuWarning(UserWarning):
    """A part of the input was left out or changed. Commands print each once, as a line on standard error."""


def warn(source: Path | str, message: str) -> None:
    if (notes := _NOTES.get()) is None:
        warnings.warn(f"{source}: {message}", WukuWarning, stacklevel=1)
    else:
        notes.append((source, message))


@contextmanager
def collecting_notes() -> Iterator[list[tuple[Path | str, str]]]:
    """Keep what this thread would warn of. `warnings.catch_warnings` would take that of all threads."""
    notes: list[tuple[Path | str, str]] = []
    token = _NOTES.set(notes)
    try:
        yield notes
    finally:
        _NOTES.reset(token)


@contextmanager
def needing_extra(extra: str) -> Iterator[None]:
    """Put around the imports that only an extra provides."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise WukuError(f"{error.name} is not installed; in wuku's folder, run: pip install '.[{extra}]'") from error
