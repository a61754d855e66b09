"""Telling the files that a command wrote from those that a user has since edited."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wuku.errors import InputError
from wuku.io.files import write_file


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class EditGuard:
    """Refuses to go on if one of `files` is not as `record` says that it was written."""

    def __init__(self, files: list[Path], record: Path, overwrite: bool) -> None:
        self._files, self._record, self._overwrite = files, record, overwrite
        self._check()

    def _check(self) -> None:
        written = self._record.read_text("ascii", "replace").split() if self._record.exists() else []
        for path in self._files:
            if not self._overwrite and path.exists() and digest(path) not in written:
                raise InputError(path, None, "was edited, or written by something else; move it, or pass --overwrite")

    @contextmanager
    def writing(self) -> Iterator[None]:
        self._check()
        yield
        with write_file(self._record) as file:
            file.writelines(f"{digest(path)}\n" for path in self._files)
