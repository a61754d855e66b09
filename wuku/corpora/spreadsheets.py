"""CSV and TSV with a row for each token, each text or each span."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

import orjson

from wuku.corpora.cells import Header, find_header, headless_separator, read_cells
from wuku.corpora.conll import is_blank, read_columns
from wuku.corpora.doccano import mark_of
from wuku.corpora.label_studio import marks_in
from wuku.corpora.offsets import Mark, code_points, locate, utf16_units, with_crlf
from wuku.corpora.reading import Place, Reading
from wuku.corpora.tags import Sentence, Token, add_sentences, parse_tag, tagged
from wuku.corpora.things import add_with_arrows
from wuku.corpora.token_lists import items_in, tokens_of
from wuku.errors import InputError
from wuku.io.sheets import unescape, write_rows
from wuku.records import Document

_JSON_SPANS = re.compile(r"\s*\[\s*[\[\]{]")

Record = tuple[Place, dict[str, str]]


def read_spreadsheet(path: Path, reading: Reading) -> None:
    if header := find_header(path, reading.encoding):
        _read_below(path, header, reading)
    elif separator := headless_separator(path, reading.encoding):
        rows = ((line, list(map(unescape, cells))) for line, cells in read_cells(path, reading.encoding, separator))
        read_columns(path, rows, reading)
    else:
        raise InputError(path, 1, "has no header with the columns token and tag, or text and label")


def _read_below(path: Path, header: Header, reading: Reading) -> None:
    groups = groupby(read_cells(path, reading.encoding, header.separator, header.line), is_blank)
    blocks = [[_record(Place(path, line), cells, header) for line, cells in rows] for gap, rows in groups if not gap]
    records = [record for block in blocks for record in block]
    tags = [cells["tag"].strip() for _, cells in records]
    if "token" not in header.columns and {"start", "end"} <= header.columns.keys():
        _read_spans(records, reading)
    elif "token" in header.columns or all(parse_tag(tag) and items_in(tag) == [tag] for tag in tags):
        add_sentences(path, list(_token_sentences([records] if "sentence" in header.columns else blocks)), reading)
    elif any(map(_JSON_SPANS.match, tags)):
        _read_spans(records, reading)
    else:
        add_sentences(path, [_tagged_text(*record) for record in records], reading)


def _record(place: Place, cells: list[str], header: Header) -> Record:
    if any(map(str.strip, cells[header.width :])):
        raise place.error(f"has {len(cells)} cells under {header.width} columns; quote cells with separators")
    named = {column: cells[index] if index < len(cells) else "" for column, index in header.columns.items()}
    return place, named | {column: unescape(named.get(column, "")) for column in ("id", "title")}


def _token_sentences(blocks: list[list[Record]]) -> Iterator[Sentence]:
    """A sentence ends with its block, or where the sentence or id column has another value."""
    for block in blocks:
        sentence, current = Sentence([]), ""
        for place, cells in block:
            key = cells.get("sentence", cells["id"]).strip() or current
            if key != current or not sentence.tokens:
                if sentence.tokens:
                    yield sentence
                sentence, current = Sentence([], cells["id"], cells["title"] or None), key
            token = cells["token" if "token" in cells else "text"]
            if "\n" in token:
                raise place.error(f"the token {token[:20]!r} has a line break; a quote is left open")
            sentence.tokens.append(Token(place.line or 0, unescape(token) or token[:1], cells["tag"]))
        if sentence.tokens:
            yield sentence


def _tagged_text(place: Place, cells: dict[str, str]) -> Sentence:
    """A text with a tag for each character, or for each of its words."""
    return Sentence(tokens_of(place, cells["text"], cells["tag"]), cells["id"], cells["title"] or None)


def _read_spans(records: list[Record], reading: Reading) -> None:
    """Neighbouring rows with one id and text are one document."""
    for number, (_, rows) in enumerate(groupby(records, lambda record: (record[1]["id"], record[1]["text"])), 1):
        group = list(rows)
        place, cells = group[0]
        document = Document(cells["id"] or str(number), cells["title"] or None, cells["text"])
        marks = [mark for record in group for mark in _marks(*record)]
        document.spans = locate(document.text, marks, code_points, utf16_units, with_crlf)
        add_with_arrows(reading, document, place, None, None)


def _marks(place: Place, cells: dict[str, str]) -> Iterator[Mark]:
    if not (label := cells["tag"].strip()):
        return
    try:
        items = [[int(cells["start"]), int(cells["end"]), label]] if "start" in cells else list(orjson.loads(label))
    except (ValueError, TypeError, KeyError) as error:
        raise place.error(f"needs whole numbers in start and end, or a JSON list of spans: {label[:40]!r}") from error
    for item in items:
        yield from marks_in(place, [item]) if isinstance(item, dict) and "labels" in item else [mark_of(place, item)]


def write_csv(path: Path, documents: Iterable[Document]) -> None:
    """A row for each character. A sentence's first row has its id and title."""
    rows = (
        (number, character, tag, *(("", "") if index else (document.id, document.title)))
        for number, document in enumerate(documents, 1)
        for index, (character, tag) in enumerate(tagged(document))
    )
    write_rows(path, ("sentence", "token", "tag", "id", "title"), rows)
