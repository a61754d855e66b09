"""What extraction reads: sentences, standard input, files and folders."""

import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from wuku.errors import InputError, collecting_notes, warn
from wuku.io.files import STANDARD_INPUT
from wuku.io.ids import DistinctIds
from wuku.io.jsonl import to_document
from wuku.io.limits import check_size
from wuku.io.readers import READERS, Reading, read_records
from wuku.records import Document
from wuku.text.arguments import argument_text

_FILE_NAME = re.compile(
    r"[^。，]*(?:\.[a-z]{2,5}|/)|[^。，\\]*\\[^。，]*|[\w.~-]*/[\w./~-]*|\w+", re.ASCII | re.IGNORECASE
)


def input_path(source: str) -> Path | None:
    """The file or folder that an argument names, or None if it is text. A mistyped name is not taken for text."""
    if source == "-":
        return STANDARD_INPUT
    if os.path.exists(source):  # unlike Path.exists, it accepts any length
        return Path(source)
    if _FILE_NAME.fullmatch(source):
        raise InputError(source, None, "does not exist")
    return None


def _files_in(folder: Path) -> list[Path]:
    def refuse(error: OSError) -> None:
        raise error

    files: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        # A browser keeps the frames and pictures of NAME.html in NAME_files.
        stems = {Path(name).stem for name in names if Path(name).suffix.lower() in (".html", ".htm")}
        folders[:] = [
            name
            for name in folders
            if name[0] != "." and not (name[-6:] in ("_files", ".files") and name[:-6] in stems)
        ]
        files += (Path(parent, name) for name in names if not name.startswith((".", "~$")))  # ~$ is Office's lock
    return sorted(files)


def _expand(source: str) -> Sequence[Path | str]:
    path = input_path(source)
    if path is None or path is STANDARD_INPUT or not path.is_dir():
        return [path or argument_text(source)]
    files = _files_in(path)
    if not (readable := [file for file in files if file.suffix.lower() in READERS]):
        raise InputError(path, None, f"holds no file that ends in {', '.join(READERS)}")
    if others := [file for file in files if file.suffix.lower() not in READERS]:
        warn(path, f"{len(others):,} files of other kinds are not read, such as {others[0].name!r}")
    return readable


def _documents(path: Path, name: str, reading: Reading, ids: DistinctIds, names_file: bool) -> Iterator[Document]:
    for fields, line, sheet in read_records(path, reading):
        if line is None and not fields["text"].strip():
            continue
        place = (name if names_file or line is None else None, sheet, line)
        try:
            document = to_document(fields, ":".join(str(part) for part in place if part))
            check_size(document)
        except ValueError as error:
            raise InputError(f"{path}, sheet {sheet}" if sheet else path, line, str(error)) from error
        if "id" in fields:
            document.id = ids.claim(path, document.id, (document.title, document.text))
        yield document


@dataclass
class Inputs:
    """The documents that some arguments name, in order. Different documents never share an id that they came with."""

    sources: Sequence[str]
    reading: Reading = Reading()

    def __post_init__(self) -> None:
        self._parts = list(map(_expand, self.sources))
        self.files = [part for parts in self._parts for part in parts if isinstance(part, Path)]
        self._names_files = len(self.sources) > 1 or any(map(os.path.isdir, self.sources))

    def __iter__(self) -> Iterator[Document]:
        with DistinctIds() as ids:
            for position, (source, parts) in enumerate(zip(self.sources, self._parts, strict=True), 1):
                yield from self._read_all(source, parts, position, ids)

    def _read_all(
        self, source: str, parts: Sequence[Path | str], position: int, ids: DistinctIds
    ) -> Iterator[Document]:
        """All the bad files of a folder are named at once, so that one more run is enough."""
        empty, faults = [], []
        for part in parts:
            document = None
            try:
                for document in self._read(part, position, ids):
                    yield document
            except InputError as error:
                faults.append(error)
            if document is None and part is not STANDARD_INPUT:  # a pipe may rightly bring nothing
                empty.append(part)
        if len(faults) > 1:
            raise InputError(
                source, None, "\n  ".join([f"{len(faults):,} of its files cannot be read:", *map(str, faults)])
            )
        if faults or len(empty) == len(parts):
            raise faults[0] if faults else InputError(source, None, "holds no text")
        for part in empty:
            warn(part, "holds no text")

    def _read(self, part: Path | str, position: int, ids: DistinctIds) -> Iterator[Document]:
        if isinstance(part, str):
            return iter([Document(ids.claim("an argument", str(position), (None, part)), None, part)])
        name = "-" if part is STANDARD_INPUT else argument_text(part.as_posix(), "replace")
        return _documents(part, name, self.reading, ids, self._names_files)


def read_input(source: str) -> Iterator[Document]:
    """Text to learn from. A text file is read by lines, so it may be of any length."""
    yield from Inputs([source], Reading(lines=True))


def read_upload(name: str, content: bytes) -> list[Document]:
    """The documents in a file that came as bytes. Its `name` tells its kind, and stands in ids, notes and errors."""
    suffix = re.search(r"\.[a-z]{1,8}$|$", name.lower())[0]  # type: ignore[index]
    with tempfile.TemporaryDirectory() as folder, DistinctIds() as ids, collecting_notes() as notes:
        (path := Path(folder, f"upload{suffix}")).write_bytes(content)
        try:
            documents = list(_documents(path, name, Reading(), ids, names_file=False))
        except InputError as error:
            source, line, problem = error.args
            raise InputError(str(source).replace(str(path), name), line, problem) from error
    if not documents:
        raise InputError(name, None, "holds no text")
    for source, message in dict.fromkeys(notes):
        warn(str(source).replace(str(path), name), message)
    return documents
