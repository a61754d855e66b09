"""Finding the files to import, and the records in each."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from crawler.domain import Domain
from crawler.imports.wikipedia_dump import read_articles
from crawler.names import NAME_COLUMNS, read_named_rows
from crawler.parsers.records import parse_record
from crawler.parsers.rows import SUBJECT_COLUMNS, Fields, as_triple, parse_row
from wuku.errors import InputError
from wuku.io.files import read_text
from wuku.io.jsonl import read_objects
from wuku.io.sheets import SHEET_SUFFIXES
from wuku.records import Entry

MAX_JSON_BYTES = 100_000_000  # of a file that has to be parsed whole
PAGE_SUFFIXES = (".html", ".htm", ".shtml")
_DUMP_SUFFIXES = (".xml", ".bz2", ".gz")
_JSON_LINES_SUFFIXES = (".jsonl", ".jl", ".ndjson")
_SUFFIXES = (*PAGE_SUFFIXES, *_DUMP_SUFFIXES, *SHEET_SUFFIXES, *_JSON_LINES_SUFFIXES, ".json")


class Record(NamedTuple):
    """Parsing is deferred, so that one bad record does not end its file. It gives None outside the domain."""

    source: Path | str
    line: int | None
    parse: Callable[[], Entry | None]


@dataclass
class RecordReader:
    """Reads the files that hold many records, which is every kind but saved pages."""

    domain: Domain
    encoding: str | None = None

    def read(self, path: Path) -> Iterator[Record]:
        suffix = path.suffix.lower()
        if suffix in _DUMP_SUFFIXES:
            return self._dump(path)
        return self._with_triples_joined(self._sheet(path) if suffix in SHEET_SUFFIXES else self._json(path))

    def _dump(self, path: Path) -> Iterator[Record]:
        from crawler.parsers.wikitext import parse_wikitext

        for line, title, source in read_articles(path):
            yield Record(path, line, partial(parse_wikitext, title, source, self.domain))

    def _sheet(self, path: Path) -> Iterator[tuple[Record, Fields]]:
        for line, row in read_named_rows(path, (*NAME_COLUMNS, *SUBJECT_COLUMNS), self.encoding):
            yield Record(row.source, line, partial(parse_row, row.pairs, self.domain)), list(row.items())

    def _json(self, path: Path) -> Iterator[tuple[Record, Fields]]:
        number = 0
        for line, whole in self._objects(path):
            for record in _unwrapped(whole):
                number += 1
                parse = partial(parse_record, record, self.domain, line or number)
                yield Record(path, line, parse), list(record.items())
        if not number:
            raise InputError(path, None, "is empty")

    def _objects(self, path: Path) -> Iterable[tuple[int | None, dict[str, Any]]]:
        if path.suffix.lower() in _JSON_LINES_SUFFIXES:
            return read_objects(path, self.encoding)
        with suppress(InputError):
            next(read_objects(path, self.encoding), None)
            return read_objects(path, self.encoding)  # MongoDB's exports are JSON lines named .json
        return self._whole_json(path)

    def _whole_json(self, path: Path) -> Iterator[tuple[None, dict[str, Any]]]:
        if path.stat().st_size > MAX_JSON_BYTES:
            raise InputError(path, None, f"is larger than the limit of {MAX_JSON_BYTES:,} bytes; save it as JSON lines")
        try:
            content = orjson.loads(read_text(path, self.encoding))
        except orjson.JSONDecodeError as error:
            raise InputError(path, error.lineno, f"is not JSON ({error.msg})") from error
        for record in content if isinstance(content, list) else [content]:
            if not isinstance(record, dict):
                raise InputError(path, None, f"holds {record!r:.40}, not a JSON object")
            yield None, record

    def _with_triples_joined(self, records: Iterator[tuple[Record, Fields]]) -> Iterator[Record]:
        """The triples of one subject are one record, wherever in the file they stand."""
        subjects: dict[str, tuple[Record, list[tuple[str, Any]]]] = {}
        fault = None
        try:
            for record, fields in records:
                if triple := as_triple(fields):
                    subject, pairs = triple
                    subjects.setdefault(subject, (record, [(NAME_COLUMNS[0], subject)]))[1].extend(pairs)
                else:
                    yield record
        except InputError as error:
            fault = error  # the rows above it are imported, as in any other file
        for first, fields in subjects.values():
            yield first._replace(parse=partial(parse_row, fields, self.domain))
        if fault:
            raise fault


def _unwrapped(record: dict[str, Any]) -> list[dict[str, Any]]:
    """The records inside an envelope such as {"total": 2, "data": [{…}, {…}]}, or else the record itself."""

    def is_named(item: Any) -> bool:
        return isinstance(item, dict) and any(key.lower() in (*NAME_COLUMNS, *SUBJECT_COLUMNS) for key in item)

    if is_named(record):
        return [record]
    lists = (value for value in record.values() if isinstance(value, list) and any(map(is_named, value)))
    return [item for value in lists for item in value if isinstance(item, dict)] or [record]


def is_importable(path: Path) -> bool:
    return path.suffix.lower() in _SUFFIXES


def find_files(paths: Iterable[Path]) -> list[Path]:
    """The named files and those in the named folders, except hidden ones and a browser's NAME_files folders."""
    found = []
    for path in paths:
        if path.is_dir():
            for file in sorted(path.rglob("*")):
                parts = file.relative_to(path).parts
                if file.is_file() and not any(
                    part.startswith((".", "~$")) or part.endswith(("_files", ".files")) for part in parts
                ):
                    found.append(file)
        elif not path.exists():
            raise InputError(path, None, "does not exist")
        elif not is_importable(path):
            raise InputError(path, None, f"is of no known kind; the name must end in {', '.join(_SUFFIXES)}")
        else:
            found.append(path)
    return found
