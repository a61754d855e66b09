"""Reading text files as users save them, and writing files that are whole or absent."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from pathlib import Path
from typing import TextIO

from wuku.errors import InputError

MAX_LINE_CHARACTERS = 20_000_000
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "gb18030")
_SAMPLE_BYTES = 200_000


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Stream (line number, line without its ending) from a UTF-8, UTF-16 or GBK file."""
    import chardet

    try:
        raw = path.open("rb", buffering=_SAMPLE_BYTES)
    except OSError as error:
        raise InputError(path, None, f"cannot be read ({error.strerror})") from error
    with raw:
        sample = raw.peek()  # type: ignore[attr-defined]
        encoding = chardet.detect(sample, include_encodings=ENCODINGS, no_match_encoding="utf-8")["encoding"]
        if encoding is None:
            raise InputError(path, None, "is not a text file")
        # Bad bytes become surrogates, so that the error can name their line.
        with TextIOWrapper(raw, encoding, errors="surrogateescape") as lines:
            number = 0
            try:
                while line := lines.readline(MAX_LINE_CHARACTERS + 1):
                    number += 1
                    if len(line) > MAX_LINE_CHARACTERS:
                        raise InputError(
                            path, number, f"is longer than the limit of {MAX_LINE_CHARACTERS:,} characters"
                        )
                    line.encode()
                    yield number, line.removesuffix("\n")
            except UnicodeError as error:
                raise InputError(path, number, f"is not valid {encoding}; save the file as UTF-8") from error


def read_text(path: Path) -> str:
    return "\n".join(line for _, line in read_lines(path))


def _beside(path: Path, suffix: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.with_name(f".{path.name}.{os.getpid()}.{suffix}")


@contextmanager
def write_file(path: Path) -> Iterator[TextIO]:
    """Open a UTF-8 file that takes the place of `path` only when the block ends well."""
    if path.exists() and not path.is_file():  # a device or pipe must not be replaced
        with path.open("w", encoding="utf-8", newline="") as file:
            yield file
        return
    path = path.resolve()
    draft = _beside(path, "partial")
    try:
        with draft.open("w", encoding="utf-8", newline="") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def write_folder(path: Path) -> Iterator[Path]:
    """Give an empty folder whose contents take the place of their namesakes in `path` when the block ends well.

    Whatever else the user keeps in `path` stays.
    """
    path = path.resolve()
    draft = _beside(path, "partial")
    draft.mkdir()
    try:
        yield draft
        if not path.exists():
            draft.rename(path)
            return
        for item in list(draft.iterdir()):
            if (path / item.name).is_dir():
                (path / item.name).rename(draft / f"{item.name}.old")
            item.replace(path / item.name)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def refuse_overwriting_input(output: Path, *inputs: Path) -> None:
    if output.is_file() and any(path.exists() and output.samefile(path) for path in inputs):
        raise InputError(output, None, "is both input and output; choose another -o")
