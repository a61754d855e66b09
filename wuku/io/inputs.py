"""What extraction reads: sentences, standard input, text files, JSON lines, a column of a sheet, and folders."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import orjson

from wuku.errors import InputError
from wuku.io.columns import Columns, read_column
from wuku.io.files import STANDARD_INPUT, read_lines
from wuku.io.jsonl import read_objects, to_document
from wuku.io.limits import MAX_TEXT, check_size
from wuku.io.sheets import SHEET_SUFFIXES
from wuku.records import Document
from wuku.text.arguments import argument_text

_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_SUFFIXES_IN_FOLDERS = (".txt", ".md", *_JSON_SUFFIXES, *SHEET_SUFFIXES)
_FILE_NAME = re.compile(r"[^。，]*(?:\.[a-z]{2,5}|[/\\])|[\w.~-]*[/\\][\w./\\~-]*|\w+", re.ASCII | re.IGNORECASE)
_JSON_OBJECT = re.compile(r'\s*\{\s*"')

Records = Iterator[tuple[int, dict[str, Any]]]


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
        folders[:] = [name for name in folders if not name.startswith(".")]
        files += (Path(parent, name) for name in names if not name.startswith((".", "~$")))  # ~$ is Excel's lock
    return sorted(files)


@dataclass
class Inputs:
    """The documents that some arguments name, in order."""

    sources: Sequence[str]
    columns: Columns = Columns()
    whole_files: bool = False

    def __post_init__(self) -> None:
        self.passed_over: list[Path] = []
        self._parts = [self._expand(source) for source in self.sources]
        self.files = [part for parts in self._parts for part in parts if isinstance(part, Path)]
        self._names_files = len(self.sources) > 1 or os.path.isdir(self.sources[0])

    def _expand(self, source: str) -> Sequence[Path | str]:
        path = input_path(source)
        if path is None or not path.is_dir():
            return [path or argument_text(source)]
        files: list[Path] = []
        for file in _files_in(path):
            (files if file.suffix.lower() in _SUFFIXES_IN_FOLDERS else self.passed_over).append(file)
        if not files:
            raise InputError(path, None, f"holds no file that ends in {', '.join(_SUFFIXES_IN_FOLDERS)}")
        return files

    def __iter__(self) -> Iterator[Document]:
        for position, (source, parts) in enumerate(zip(self.sources, self._parts, strict=True), 1):
            document = None
            for part in parts:
                for document in self._read(part) if isinstance(part, Path) else [Document(str(position), None, part)]:
                    yield document
            if document is None and source != "-":  # an earlier program in a pipe may rightly find nothing
                raise InputError(source, None, "holds no text")

    def _read(self, path: Path) -> Iterator[Document]:
        name = argument_text(path.as_posix(), "replace")
        for number, record in self._records(path, name):
            try:
                document = to_document({"id": f"{name}:{number}"} | record if self._names_files else record, number)
                check_size(document)
            except ValueError as error:
                raise InputError(path, number, str(error)) from error
            yield document

    def _records(self, path: Path, name: str) -> Records:
        if path.suffix.lower() in _JSON_SUFFIXES:
            return read_objects(path)
        if path.suffix.lower() in SHEET_SUFFIXES or (self.columns.text and path == STANDARD_INPUT):
            return read_column(path, self.columns)
        return _whole_file(path, name) if self.whole_files else _line_records(path)


def _whole_file(path: Path, name: str) -> Records:
    lines, size = [], -1
    for _, line in read_lines(path):
        lines.append(line)
        size += len(line) + 1
        if size > MAX_TEXT:  # enough to be refused
            break
    if any(map(str.strip, lines)):
        yield 0, {"id": name, "text": "\n".join(lines)}


def _line_records(path: Path) -> Records:
    """A text on each line, or JSON lines if the first line opens an object. A pipe has no suffix to tell."""
    lines = (item for item in read_lines(path) if item[1].strip())
    if (first := next(lines, None)) is None:
        return
    is_json = _JSON_OBJECT.match(first[1])
    for number, line in chain([first], lines):
        try:
            record = orjson.loads(line) if is_json else {"text": line}
        except orjson.JSONDecodeError:
            record = None
        if not isinstance(record, dict):
            raise InputError(path, number, "is not one whole JSON object, though the input opens as JSON lines")
        yield number, record


def read_input(source: str) -> Iterator[Document]:
    yield from Inputs([source])
