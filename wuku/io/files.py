"""Reading text files as users save them, and writing files that are whole or absent."""

import errno
import os
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from io import TextIOWrapper
from pathlib import Path
from typing import TextIO

from wuku.errors import InputError
from wuku.io.swapping import is_unsettled, settle, swap, sync

MAX_LINE_CHARACTERS = 20_000_000
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "gb18030", "big5")
STANDARD_INPUT = Path("standard input")  # known by identity, so a file may have this name
FOLDER_DRAFT = ".wuku.partial"  # a killed run can leave it in an output folder, until the next run
_SAMPLE_BYTES, _JUDGED_BYTES = 200_000, 20_000
_ASCII = bytes(range(128))
# A few GBK characters are also valid UTF-8, for letters that no list of names has: 直-20 reads as a Hebrew vowel point.
_GBK_AS_UTF8 = re.compile(rb"(?=(?:[\x01-\x7f]|[\xc2-\xdf][\xa1-\xbf])*\Z).*?[\xc6-\xcd\xd2-\xdf]", re.DOTALL)
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def detect_encoding(source: Path | str, content: bytes) -> str:
    import chardet

    is_wide = 100 * content.count(0, 0, _JUDGED_BYTES) > min(len(content), _JUDGED_BYTES)
    sample = (content if is_wide else content.lstrip(_ASCII))[:_JUDGED_BYTES]  # ASCII tells no encoding from another
    encoding = chardet.detect(
        sample, include_encodings=ENCODINGS, no_match_encoding="utf-8", empty_input_encoding="utf-8", compat_names=False
    )["encoding"]
    if encoding is None or is_wide and encoding != "utf-16":
        problem = "is not a text file, or is UTF-16 with no byte-order mark; if so, pass --encoding utf-16-le"
        raise InputError(source, None, problem)
    if _GBK_AS_UTF8.match(content):
        raise InputError(source, None, "could be in GBK or in UTF-8; pass --encoding gbk or --encoding utf-8")
    return encoding


def decode(source: Path | str, content: bytes, encoding: str | None = None) -> str:
    """The text of a web page, judged by its bytes: one that was saved again often declares the wrong encoding."""
    return content.decode(encoding or detect_encoding(source, content), "replace")


def read_lines(path: Path, encoding: str | None = None) -> Iterator[tuple[int, str]]:
    """Stream (line number, line without its ending). With no `encoding`, the file is UTF-8, UTF-16, GBK or Big5."""
    is_stdin = path is STANDARD_INPUT
    try:
        raw = open(0 if is_stdin else path, "rb", _SAMPLE_BYTES, closefd=not is_stdin)  # noqa: SIM115
    except OSError as error:
        raise InputError(path, None, f"cannot be read ({error.strerror})") from error
    with raw:
        encoding = encoding or detect_encoding(path, raw.peek())  # type: ignore[attr-defined]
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
                    yield number, (line.removeprefix("\ufeff") if number == 1 else line).removesuffix("\n")
            except UnicodeError as error:
                problem = f"is not valid {encoding}; save the file as UTF-8, or name its encoding with --encoding"
                raise InputError(path, number, problem) from error


def read_text(path: Path, encoding: str | None = None) -> str:
    return "\n".join(line for _, line in read_lines(path, encoding))


def is_device(path: Path) -> bool:
    """Whether `path` is a device or a pipe, which can be written to but not replaced."""
    return path.exists() and not path.is_file() and not path.is_dir()


def stamp(path: Path) -> tuple[int, int, int] | None:
    """What changes whenever a file does."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns, status.st_ino


@contextmanager
def utf8_path(path: Path) -> Iterator[Path]:
    """A name for `path` that compiled libraries can open: they take it for UTF-8, whatever the locale."""
    if os.fsencode(path.resolve()) == str(path.resolve()).encode(errors="replace"):
        yield path
        return
    with tempfile.TemporaryDirectory() as scratch:
        (link := Path(scratch, "link")).symlink_to(path.resolve())
        yield link


@contextmanager
def locked(lock_file: Path, output: Path) -> Iterator[None]:
    """Keep a second run from writing `output`. The lock's file is gone afterwards."""
    from filelock import FileLock, Timeout

    lock = FileLock(lock_file, timeout=0)
    try:
        lock.acquire()
    except Timeout as error:
        raise InputError(output, None, "is being written by another run") from error
    except OSError as error:
        raise InputError(output, None, f"cannot be written ({error.strerror})") from error
    try:
        yield
    finally:
        # Where it can be, the file is removed under the lock, so that no other run locks a file that is about to go.
        # Windows removes no open file, and so has no such race.
        try:
            lock_file.unlink(missing_ok=True)
        except OSError:
            lock.release()
            with suppress(OSError):
                lock_file.unlink()
        else:
            lock.release()


@contextmanager
def _work_folder(work: Path, output: Path) -> Iterator[Path]:
    """A hidden folder for drafts of `output`, cleared of what a killed run left in it."""
    drafts = work / "drafts"
    try:
        with locked(work / "lock", output):
            try:
                settle(drafts, output)
                shutil.rmtree(drafts, ignore_errors=True)
                drafts.mkdir()
                yield drafts
            finally:
                if not is_unsettled(drafts):
                    shutil.rmtree(drafts, ignore_errors=True)
    except OSError as error:
        if error.errno in _NO_ROOM and Path(error.filename or work).is_relative_to(work):
            raise OSError(error.errno, error.strerror, str(output)) from error
        raise
    finally:
        with suppress(OSError):
            work.rmdir()


def _beside(path: Path) -> Path:
    return path.with_name(f".{path.name}.partial")


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """Give a path of the same name, whose file takes the place of `path` only when the block ends well."""
    if path.is_dir():
        raise InputError(path, None, "is a folder; name a file")
    if is_device(path):
        yield path
        return
    name, path = path.name, path.resolve()
    with _work_folder(_beside(path), path) as drafts:
        before = stamp(path)
        yield drafts / name
        if stamp(path) not in (before, None):
            raise InputError(path, None, "was changed by something else during this run, and is left as it is")
        sync(drafts / name)
        if path.exists():
            shutil.copymode(path, drafts / name)
        try:
            (drafts / name).replace(path)
        except PermissionError as error:  # Windows replaces no file that is open
            problem = "cannot be replaced; if it is open in Excel or another program, close it and run this again"
            raise InputError(path, None, problem) from error
        sync(path.parent)


@contextmanager
def write_file(path: Path) -> Iterator[TextIO]:
    """Open a UTF-8 file that takes the place of `path` only when the block ends well."""
    with draft_of(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        yield file


@contextmanager
def write_folder(path: Path, stale: Iterable[str] = ()) -> Iterator[Path]:
    """Give an empty folder whose contents replace their namesakes in `path` when the block ends well.

    `stale` names, or matches as a glob, what else of an earlier output must go. Whatever else is in `path` stays.
    """
    if path.exists() and not path.is_dir():
        raise InputError(path, None, "is a file; name a folder")
    path = path.resolve()
    # Inside where possible: the parent may be read-only, or on another file system.
    with _work_folder(path / FOLDER_DRAFT if path.exists() else _beside(path), path) as drafts:
        new = drafts / "new"
        new.mkdir()
        yield new
        sync(*new.rglob("*"), new)
        if path.exists():
            swap(drafts, path, stale)
        else:
            new.rename(path)
            sync(path.parent)
