"""The training format: a character a line, and a blank line between sentences.

The columns are character, BIO tag, head, tail and, optionally, the codes that the character may also have. A file
beside the TSV ties each sentence to its entry and offset, so that neighbouring sentences can be read together.
"""

import re
from collections.abc import Iterator, Mapping
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import orjson

from wuku.errors import InputError
from wuku.formats.files import read_lines
from wuku.formats.jsonl import read_objects
from wuku.records import Document, Doubt, Span

_ESCAPE = re.compile(r"U\+[0-9A-F]{4,6}")
_QUOTED = re.compile(r'"(""|[^"])"')
_TAG = re.compile(r"O|[BI]-\S+")
_CERTAIN = "-"


class _Row(NamedTuple):
    character: str
    tag: str
    doubts: tuple[str, ...]


def places_path(path: Path) -> Path:
    return path.with_suffix(".sentences.jsonl")


def format_sentence(sentence: Document, codes: Mapping[str, str]) -> str:
    """The lines of a sentence, with the blank one after it. `codes` maps labels to tag codes."""
    text = sentence.text
    columns = [f"\tO\t0\t0\t{_CERTAIN}\n"] * len(text)
    doubts: dict[int, dict[str, None]] = {}
    for start, end, labels in sentence.doubts:
        for index in range(start, end):
            doubts.setdefault(index, {}).update(dict.fromkeys(codes[label] for label in labels))
    marks = {index: "|".join(found) for index, found in doubts.items()}
    for index, mark in marks.items():
        columns[index] = f"\tO\t0\t0\t{mark}\n"
    for span in sentence.spans:
        code, last = codes[span.label], span.end - 1
        for index in range(span.start, span.end):
            prefix, head = ("B", 1) if index == span.start else ("I", 0)
            columns[index] = f"\t{prefix}-{code}\t{head}\t{int(index == last)}\t{marks.get(index, _CERTAIN)}\n"
    characters = text if text.isprintable() else [c if c.isprintable() else f"U+{ord(c):04X}" for c in text]
    return "".join(map(str.__add__, characters, columns)) + "\n"


def format_place(entry_id: str | int, start: int, text: str) -> str:
    return orjson.dumps({"id": entry_id, "start": start, "text": text}).decode() + "\n"


def read_tsv(path: Path, labels: Mapping[str, str]) -> list[Document]:
    """Read the sentences, joined into passages where they follow one another in an entry.

    `labels` maps tag codes to labels; any other code is its own label.
    """
    places = _read_places(places_path(path))
    passages: list[list[_Row]] = []
    ids: list[str | int] = []
    reached = -1
    for number, rows in enumerate(_sentences(path), 1):
        # Looked up by text, so that editing the TSV cannot tie a sentence to the wrong place.
        known = places.get("".join(row.character for row in rows))
        entry_id, start = known.pop() if known else (number, -1)
        if ids and ids[-1] == entry_id and 0 <= reached <= start <= reached + 4:
            passages[-1] += [_Row("\n", "O", ())] * (start - reached) + rows
        else:
            passages.append(rows)
            ids.append(entry_id)
        reached = start + len(rows) if start >= 0 else -1
    return [_document(entry_id, rows, labels) for entry_id, rows in zip(ids, passages, strict=True)]


def _read_places(path: Path) -> dict[str, list[tuple[str | int, int]]]:
    places: dict[str, list[tuple[str | int, int]]] = {}
    for number, record in read_objects(path) if path.exists() else ():
        match record:
            case {"id": entry_id, "start": int(start), "text": str(text)}:
                places.setdefault(text, []).insert(0, (entry_id, start))
            case _:
                raise InputError(path, number, 'needs "id", "start" and "text"')
    return places


def _sentences(path: Path) -> Iterator[list[_Row]]:
    for is_blank, lines in groupby(read_lines(path), key=lambda line: not line[1].strip()):
        if not is_blank:
            rows = [_row(path, number, line) for number, line in lines]
            # A stray I- opens a span, as in seqeval; made explicit, it cannot continue the sentence before.
            yield [
                rows[0]._replace(tag=rows[0].tag.replace("I-", "B-", 1)) if rows[0].tag[0] == "I" else rows[0],
                *rows[1:],
            ]


def _row(path: Path, number: int, line: str) -> _Row:
    cells = line.split("\t")
    if len(cells) < 4:
        raise InputError(path, number, f"needs character, tag, head and tail, separated by tabs: {line[:40]!r}")
    character, tag = cells[0] or " ", cells[1].strip()
    if quoted := _QUOTED.fullmatch(character):  # as a spreadsheet saves " and ,
        character = quoted[1][0]
    elif len(character) > 1:
        if not _ESCAPE.fullmatch(character) or int(character[2:], 16) > 0x10FFFF:
            raise InputError(path, number, f"{character[:20]!r} is more than one character")
        character = chr(int(character[2:], 16))
    if not _TAG.fullmatch(tag):
        raise InputError(path, number, f"{tag!r} is not a BIO tag such as O, B-ST or I-ST")
    if not {cells[2].strip(), cells[3].strip()} <= {"0", "1"}:
        raise InputError(path, number, f"head and tail must be 0 or 1, not {cells[2]!r} and {cells[3]!r}")
    doubts = cells[4].strip() if len(cells) > 4 else ""
    return _Row(character, tag, () if doubts in ("", _CERTAIN) else tuple(doubts.split("|")))


def _document(entry_id: str | int, rows: list[_Row], labels: Mapping[str, str]) -> Document:
    document = Document(entry_id, None, "".join(row.character for row in rows))
    spans, doubts = document.spans, document.doubts
    for index, (character, tag, codes) in enumerate(rows):
        if tag[0] == "I" and index and rows[index - 1].tag[2:] == tag[2:]:
            spans[-1].end += 1
            spans[-1].text += character
        elif tag != "O":
            spans.append(Span(index, index + 1, character, labels.get(tag[2:], tag[2:])))
        if codes and index and rows[index - 1].doubts == codes:
            doubts[-1] = doubts[-1]._replace(end=index + 1)
        elif codes:
            doubts.append(Doubt(index, index + 1, tuple(labels.get(code, code) for code in codes)))
    return document
