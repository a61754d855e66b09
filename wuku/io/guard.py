"""The one guard against overwriting: a command replaces only what it wrote itself, and nobody has edited since."""

import hashlib
import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from wuku.errors import InputError
from wuku.io.files import STANDARD_INPUT, is_device, stamp, write_file

FOLDER_RECORD = ".wuku.sha256"
_FIRST_RECORDER = "annotate label"  # its records from before 0.3.0 name no command


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class OutputGuard:
    """Making one checks the output. Writing inside `with` records it, so that the same command may replace it later.

    In a folder, `names` are globs for the files that the command writes; by default, every file counts. `known` holds
    digests that were recorded elsewhere. An input is never replaced, even with `overwrite`.
    """

    def __init__(
        self,
        command: str,
        output: Path,
        overwrite: bool,
        inputs: Iterable[Path] = (),
        names: Collection[str] = ("**/*",),
        known: Iterable[str] = (),
    ) -> None:
        self._command, self._output, self._names = command, output, names
        self._known = {*known, *self._recorded().get(command, ())}
        read = {identity for path in inputs if (identity := _identity(path))}
        if output.is_dir() and _identity(output) in read:
            raise InputError(output, None, "is both input and output; choose another -o")
        for path in self._files():
            if _identity(path) in read:
                raise InputError(path, None, "is both input and output; choose another -o")
        for path in () if overwrite else self._files():
            if path.stat().st_size and not (self._known and digest(path) in self._known):
                cause = "was edited since, or not written by," if self._known else "is there already, and not from"
                raise InputError(path, None, f"{cause} a run of `{command}`; choose another -o, or pass --overwrite")

    def _files(self) -> Iterator[Path]:
        if self._output.is_file():  # and not a pipe or a device
            yield self._output
        elif self._output.is_dir():
            for path in (path for name in self._names for path in self._output.glob(name)):
                if path.is_file() and not any(part.startswith(".") for part in path.relative_to(self._output).parts):
                    yield path

    @property
    def _record(self) -> Path:
        output = self._output.resolve()
        return output / FOLDER_RECORD if output.is_dir() else output.with_name(f".{output.name}.sha256")

    def _recorded(self) -> dict[str, list[str]]:
        """Each line of a record has a digest, and the command that wrote that file."""
        digests: dict[str, list[str]] = {}
        if is_device(self._output):  # Windows's NUL has no folder to keep a record in
            return digests
        with suppress(OSError):
            for line in self._record.read_text("utf-8", "replace").splitlines():
                written, _, command = line.partition(" ")
                digests.setdefault(command or _FIRST_RECORDER, []).append(written)
        return digests

    def __enter__(self) -> None:
        self._stamps = {path: stamp(path) for path in self._files()}

    def __exit__(self, fault: type[BaseException] | None, *_: object) -> None:
        if fault:
            return
        files = [(digest(path), stamp(path) != self._stamps.get(path)) for path in self._files()]
        if ours := [written for written, is_new in files if is_new or written in self._known]:
            others = self._recorded() if self._output.is_dir() else {}  # commands may share a folder
            with write_file(self._record) as file:
                for command, digests in (others | {self._command: ours}).items():
                    file.writelines(f"{written} {command}\n" for written in digests)


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        status = os.stat(0 if path is STANDARD_INPUT else path)
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if status.st_ino else None  # some network drives number no file
