"""Finding the files to import, and the records in each."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import orjson

from crawler.domain import Domain
from crawler.imports.pages import read_page
from crawler.imports.wikipedia_dump import read_articles
from crawler.names import NAME_COLUMNS, SHEET_SUFFIXES, read_named_rows
from crawler.parsers.records import parse_record
from wuku.errors import InputError
from wuku.io.files import read_text
from wuku.io.jsonl import read_objects
from wuku.records import Entry

MAX_JSON_BYTES = 100_000_000  # of a file that has to be parsed whole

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
    line = None
    for line, record in read_objects(path):
        yield line, partial(parse_record, record, domain, line)
    if line is None:
        raise InputError(path, None, "is empty")


def _json(path: Path, domain: Domain) -> Records:
    with suppress(InputError):
        next(read_objects(path), None)
        return _json_lines(path, domain)  # MongoDB's exports are JSON lines named .json
    return _whole_json(path, domain)


def _whole_json(path: Path, domain: Domain) -> Records:
    if path.stat().st_size > MAX_JSON_BYTES:
        raise InputError(path, None, f"is larger than the limit of {MAX_JSON_BYTES:,} bytes; save it as JSON lines")
    try:
        content = orjson.loads(read_text(path))
    except orjson.JSONDecodeError as error:
        raise InputError(path, error.lineno, f"is not JSON ({error.msg})") from error
    for number, record in enumerate(content if isinstance(content, list) else [content], 1):
        if not isinstance(record, dict):
            raise InputError(path, None, f"holds {record!r:.40}, not a JSON object")
        yield None, partial(parse_record, record, domain, number)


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
