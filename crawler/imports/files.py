"""Finding the files to import, and the records in each."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import orjson

from crawler.domain import Domain
from crawler.imports.pages import read_page
from crawler.imports.wikipedia_dump import read_articles
from crawler.names import NAME_COLUMNS, SHEET_SUFFIXES, read_named_rows
from crawler.parsers.records import parse_record
from wuku.errors import InputError
from wuku.formats.files import read_text
from wuku.formats.jsonl import read_entries, read_objects
from wuku.records import Entry

# A line, and the call that parses the record there; deferred, so that one bad record does not end its file.
# The call gives None for a record outside the domain.
Records = Iterator[tuple[int | None, Callable[[], Entry | None]]]


def _page(path: Path, domain: Domain) -> Records:
    yield None, partial(read_page, path, domain)


def _dump(path: Path, domain: Domain) -> Records:
    from crawler.parsers.wikitext import parse_wikitext

    for line, title, source in read_articles(path):
        yield line, partial(parse_wikitext, title, source, domain)


def _sheet(path: Path, domain: Domain) -> Records:
    for line, name, cells in read_named_rows(path):
        yield line, partial(parse_record, {NAME_COLUMNS[0]: name, **cells}, domain)


def _json_lines(path: Path, domain: Domain) -> Records:
    first: dict[str, Any] = next(read_objects(path), (0, {}))[1]
    if "paragraphs" in first:  # entries already, such as those of another shard
        for entry in read_entries(path):
            yield None, partial(_identified, entry)
    else:
        for line, record in read_objects(path):
            yield line, partial(parse_record, record, domain)


def _identified(entry: Entry) -> Entry:
    """Row numbers, which stand in for missing ids, repeat from file to file and would pass for duplicates."""
    if entry.id.isdecimal():
        entry.id = f"{entry.id}:{entry.title}"
    return entry


def _json(path: Path, domain: Domain) -> Records:
    try:
        content = orjson.loads(read_text(path))
    except orjson.JSONDecodeError as error:
        if not error.doc.startswith("{") or error.lineno == 1 or error.colno > 1:
            raise InputError(path, error.lineno, f"is not JSON ({error.msg})") from error
        yield from _json_lines(path, domain)  # MongoDB's exports are JSON lines named .json
        return
    for record in content if isinstance(content, list) else [content]:
        if not isinstance(record, dict):
            raise InputError(path, None, f"holds {record!r:.40}, not a JSON object")
        yield None, partial(parse_record, record, domain)


_READERS: dict[str, Callable[[Path, Domain], Records]] = {
    **dict.fromkeys((".html", ".htm", ".shtml"), _page),
    **dict.fromkeys((".xml", ".bz2", ".gz"), _dump),
    **dict.fromkeys(SHEET_SUFFIXES, _sheet),
    **dict.fromkeys((".jsonl", ".jl", ".ndjson"), _json_lines),
    ".json": _json,
}


def is_importable(path: Path) -> bool:
    return path.suffix.lower() in _READERS


def read_records(path: Path, domain: Domain) -> Records:
    return _READERS[path.suffix.lower()](path, domain)


def find_files(paths: Iterable[Path]) -> list[Path]:
    """The named files and those in the named folders, except hidden ones and a browser's NAME_files folders."""
    found = []
    for path in paths:
        if path.is_dir():
            for file in sorted(path.rglob("*")):
                parts = file.relative_to(path).parts
                if file.is_file() and not any(part.startswith(".") or part.endswith("_files") for part in parts):
                    found.append(file)
        elif not path.exists():
            raise InputError(path, None, "does not exist")
        elif not is_importable(path):
            raise InputError(path, None, f"is of no known kind; the name must end in {', '.join(_READERS)}")
        else:
            found.append(path)
    return found
