"""A reader for each kind of file that holds documents."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, cast

import orjson

from wuku.errors import InputError, WukuError, warn
from wuku.io.fields import Columns, with_usual_names
from wuku.io.files import STANDARD_INPUT, decode, read_lines
from wuku.io.jsonl import parse_objects
from wuku.io.limits import MAX_PAGE, MAX_TEXT, MAX_WHOLE_JSON
from wuku.io.markup import front_matter
from wuku.io.sheets import SHEET_SUFFIXES, NoHeaderError, read_sheets

_OPENS_JSON = re.compile(r'\s*\{\s*"')
_OPENS_WHOLE_JSON = re.compile(r"\s*(?:\[|\{\s*$)")
_OPENS_PAGE = re.compile(
    r"\s*(?:<\?xml.*?>\s*)?<(?:!doctype html|!--|(?:html|head|title|body|meta|div|section|article|table)\b)",
    re.IGNORECASE,
)
_MARKDOWN = (".md", ".markdown")
_SAVE_AS = {".doc": ".docx", ".wps": ".docx", ".rtf": ".docx", ".odt": ".docx", ".xls": ".xlsx", ".ods": ".xlsx"}

Lines = Iterable[tuple[int, str]]


class Reading(NamedTuple):
    """How to read files. With `lines` unset, a text file is one document, and standard input has one on each line."""

    columns: Columns = Columns()
    lines: bool | None = None
    encoding: str | None = None


class Record(NamedTuple):
    fields: dict[str, Any]
    line: int | None = None  # unless it is the whole file
    sheet: str | None = None


def _named(path: Path, objects: Iterable[tuple[int, dict[str, Any]]], columns: Columns) -> Iterator[Record]:
    for line, record in objects:
        try:
            fields = with_usual_names(record, columns)
        except ValueError as error:
            raise InputError(path, line, str(error)) from error
        yield Record(fields, line)


def _joined(path: Path, lines: Lines, limit: int, advice: str = "") -> str:
    parts, size = [], -1
    for _, line in lines:
        parts.append(line)
        if (size := size + len(line) + 1) > limit:
            raise InputError(path, None, f"is longer than the limit of {limit:,} characters{advice}")
    return "\n".join(parts)


def _opening(path: Path, encoding: str | None) -> tuple[str, Lines]:
    """The first line that is not empty, and all the lines."""
    lines, head = read_lines(path, encoding), []
    for item in lines:
        head.append(item)
        if item[1].strip():
            return item[1], chain(head, lines)
    return "", []


def _json(path: Path, reading: Reading) -> Iterator[Record]:
    first, lines = _opening(path, reading.encoding)
    if not _OPENS_WHOLE_JSON.match(first):
        return _named(path, parse_objects(path, lines), reading.columns)
    try:
        content = orjson.loads(_joined(path, lines, MAX_WHOLE_JSON, "; save it as JSON lines"))
    except orjson.JSONDecodeError as error:
        raise InputError(path, error.lineno, f"is not JSON ({error.msg})") from error
    records = content if isinstance(content, list) else [content]
    objects = (record if isinstance(record, dict) else {"text": record} for record in records)
    return _named(path, enumerate(objects, 1), reading.columns)


def _sheets(path: Path, reading: Reading) -> Iterator[Record]:
    columns, without_text = reading.columns, 0
    try:
        for sheet in read_sheets(path, lambda cells: bool(columns.holding_text(cells)), "a text", reading.encoding):
            columns.check(sheet.header)
            names = {name.lower(): name for name in sheet.header if name}
            for line, row in sheet.rows:
                fields = with_usual_names({name: row[key] or None for key, name in names.items()}, columns)
                if fields["text"]:
                    yield Record(fields, line, sheet.name)
                else:
                    without_text += 1
    except NoHeaderError as error:
        if error.columns:
            raise InputError(path, None, columns.missing("text", error.columns)) from error
    except ValueError as error:
        raise InputError(path, None, str(error)) from error
    if without_text:
        warn(path, f"{without_text:,} of its rows have no text")


def _text(path: Path, reading: Reading) -> Iterator[Record]:
    """Plain text, unless its first line shows JSON lines or a web page: a pipe has no suffix to tell."""
    first, lines = _opening(path, reading.encoding)
    if _OPENS_JSON.match(first):
        yield from _named(path, parse_objects(path, lines), reading.columns)
    elif _OPENS_PAGE.match(first) and path.suffix.lower() not in _MARKDOWN:
        yield _page_record(path, _joined(path, lines, MAX_PAGE))
    elif path is STANDARD_INPUT if reading.lines is None else reading.lines:
        yield from (Record({"text": line}, number) for number, line in lines if line.strip())
    else:
        text = _joined(path, lines, MAX_TEXT, "; if each line is a document, pass --lines")
        yield Record(front_matter(text) | {"text": text})


def _laid_out(text: str) -> dict[str, Any]:
    """The fields of a text in which each line break ends a paragraph."""
    return {"text": text, "paragraphs": [text]}


def _page_record(path: Path, html: str) -> Record:
    from wuku.io.html import main_text

    try:
        page = main_text(html)
    except WukuError as error:
        raise InputError(path, None, str(error)) from error
    fields = {"title": page.title, "url": page.url, "date": page.date}
    return Record(_laid_out("\n".join(page.paragraphs)) | {name: item for name, item in fields.items() if item})


def _saved_page(path: Path, content: bytes, reading: Reading) -> Record:
    if len(content) > MAX_PAGE:
        raise InputError(path, None, f"is larger than the limit of {MAX_PAGE:,} bytes for a page")
    return _page_record(path, decode(path, content, reading.encoding))


def _page(path: Path, reading: Reading) -> Iterator[Record]:
    with path.open("rb") as file:
        yield _saved_page(path, file.read(MAX_PAGE + 1), reading)


def _page_archive(path: Path, reading: Reading) -> Iterator[Record]:
    """What a browser saves as a single file."""
    import email

    with path.open("rb") as file:
        parts = email.message_from_binary_file(file).walk()
    if page := next((part for part in parts if part.get_content_type() == "text/html"), None):
        record = _saved_page(path, cast(bytes, page.get_payload(decode=True)), reading)
        yield Record(({"url": str(url)} if (url := page["Content-Location"]) else {}) | record.fields)


def _word(path: Path, _: Reading) -> Iterator[Record]:
    from wuku.io.word import read_word

    yield Record(_laid_out(read_word(path)))


def _pdf(path: Path, _: Reading) -> Iterator[Record]:
    from wuku.io.pdf import read_pdf

    text, page_starts = read_pdf(path)
    yield Record(_laid_out(text) | {"page_starts": page_starts})


READERS: dict[str, Callable[[Path, Reading], Iterator[Record]]] = {
    **dict.fromkeys((".txt", *_MARKDOWN), _text),
    ".docx": _word,
    ".pdf": _pdf,
    **dict.fromkeys((".html", ".htm", ".shtml", ".xhtml"), _page),
    **dict.fromkeys((".mhtml", ".mht"), _page_archive),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), _json),
    **dict.fromkeys(SHEET_SUFFIXES, _sheets),
}


def read_records(path: Path, reading: Reading) -> Iterator[Record]:
    if (suffix := path.suffix.lower()) in _SAVE_AS:
        raise InputError(path, None, f"is a {suffix} file, which is not read; save it as {_SAVE_AS[suffix]}")
    if path is STANDARD_INPUT and reading.columns.text:
        return _sheets(path, reading)
    return READERS.get(suffix, _text)(path, reading)
