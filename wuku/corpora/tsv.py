"""The training format: a character a line, and a blank line between sentences.

The columns are character, BIO tag, head, tail and, optionally, the codes that the character may also have. A file
beside the TSV ties each sentence to its document; see `places`.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from wuku.corpora.places import Places, SentencePlace, places_path
from wuku.errors import InputError
from wuku.io.files import read_lines
from wuku.records import Document, Doubt, Span

STRAY = "stray I- or E- tags, each read as opening a span"

_ESCAPE = re.compile(r"U\+(?!D[89A-F]..$)(?:10|[0-9A-F])?[0-9A-F]{4}")
_QUOTED = re.compile(r'"(""|[^"])"')
_ALL_QUOTED = re.compile(r'"[^\t]*"(?:\t"[^\t]*")+')
_TAG = re.compile(r"O|[BI]-\S+")
_CERTAIN = "-"


class _Row(NamedTuple):
    character: str
    tag: str
    doubts: tuple[str, ...]


class _Passage(NamedTuple):
    number: int  # of its first sentence
    rows: list[_Row]
    places: list[tuple[int, SentencePlace]]  # with the offset of each sentence


def escape(text: str) -> Sequence[str]:
    """The characters, with those that cannot be printed as U+0009."""
    return text if text.isprintable() else [c if c.isprintable() else f"U+{ord(c):04X}" for c in text]


def unescape(cell: str) -> str:
    if len(cell) > 1 and _ESCAPE.fullmatch(cell):
        return chr(int(cell[2:], 16))
    return cell[1] if len(cell) > 1 and _QUOTED.fullmatch(cell) else cell  # as a spreadsheet saves " and ,


def unquoted(line: str) -> str:
    """A line of tab-separated cells without the quotes that some programs put around every cell."""
    return line[1:-1].replace('"\t"', "\t").replace('""', '"') if _ALL_QUOTED.fullmatch(line) else line


def format_sentence(sentence: Document, codes: Mapping[str, str]) -> str:
    """The lines of a sentence, with the blank one after it. `codes` maps labels to tag codes."""
    text = sentence.text
    tags, marks = ["\tO\t0\t0\t"] * len(text), [_CERTAIN] * len(text)
    for start, end, labels in sentence.doubts:
        mark = "|".join(codes[label] for label in labels)
        widened = {old: _without_repeats(mark if old == _CERTAIN else f"{old}|{mark}") for old in set(marks[start:end])}
        marks[start:end] = map(widened.__getitem__, marks[start:end])
    for span in sentence.spans:
        code, size = codes[span.label], span.end - span.start
        tags[span.start : span.end] = [f"\tI-{code}\t0\t0\t"] * (size - 1) + [f"\tI-{code}\t0\t1\t"]
        tags[span.start] = f"\tB-{code}\t1\t{int(size == 1)}\t"
    cells = ["\n"] * (4 * len(text) + 1)
    cells[0:-1:4], cells[1::4], cells[2::4] = escape(text), tags, marks
    return "".join(cells)


def _without_repeats(codes: str) -> str:
    return "|".join(dict.fromkeys(codes.split("|")))


def read_tsv(
    path: Path, labels: Mapping[str, str], on_stray: Callable[[int], None] | None = None, encoding: str | None = None
) -> list[Document]:
    """Read the sentences, joined into the documents that the file beside the TSV ties them to.

    `labels` maps tag codes to labels; any other code is its own label. `on_stray` is given the line of each I- tag that
    continues no span.
    """
    places = Places(places_path(path))
    passages: list[_Passage] = []
    last: _Passage | None = None  # the last one with a place, which goes on after a sentence whose text was edited
    for number, rows in enumerate(_sentences(path, on_stray, encoding), 1):
        place = places.take("".join(row.character for row in rows))
        gap = place.gap_after(last.places[-1][1]) if place and last else None
        if place and last and gap is not None:
            last.rows.extend(_Row(character, "O", ()) for character in gap)
            last.places.append((len(last.rows), place))
            last.rows.extend(rows)
        else:
            passages.append(_Passage(number, rows, [(0, place)] if place else []))
            last = passages[-1] if place else last
    return [_document(passage, labels) for passage in passages]


def _sentences(path: Path, on_stray: Callable[[int], None] | None, encoding: str | None) -> Iterator[list[_Row]]:
    for is_blank, lines in groupby(read_lines(path, encoding=encoding), key=lambda line: not line[1].strip()):
        if not is_blank:
            rows: list[_Row] = []
            for number, line in lines:
                row = _row(path, number, line)
                # A stray I- opens a span, as in seqeval; made explicit, it cannot continue the sentence before.
                if row.tag[0] == "I" and not (rows and rows[-1].tag[2:] == row.tag[2:]):
                    row = row._replace(tag="B" + row.tag[1:])
                    if on_stray:
                        on_stray(number)
                rows.append(row)
            yield rows


def _row(path: Path, number: int, line: str) -> _Row:
    cells = unquoted(line).split("\t")
    if len(cells) < 4:
        raise InputError(path, number, f"needs character, tag, head and tail, separated by tabs: {line[:40]!r}")
    character, tag = unescape(cells[0]) or " ", cells[1].strip()
    if len(character) > 1:
        raise InputError(path, number, f"{character[:20]!r} is more than one character")
    if not _TAG.fullmatch(tag):
        raise InputError(path, number, f"{tag!r} is not a BIO tag such as O, B-ST or I-ST")
    if not {cells[2].strip(), cells[3].strip()} <= {"0", "1"}:
        raise InputError(path, number, f"head and tail must be 0 or 1, not {cells[2]!r} and {cells[3]!r}")
    doubts = cells[4].strip() if len(cells) > 4 else ""
    return _Row(character, tag, () if doubts in ("", _CERTAIN) else tuple(doubts.split("|")))


def _document(passage: _Passage, labels: Mapping[str, str]) -> Document:
    number, rows, places = passage
    identifier, title = (places[0][1].id, places[0][1].title) if places else (number, None)
    document = Document(identifier, title, "".join(row.character for row in rows))
    spans, doubts = document.spans, document.doubts
    for index, (character, tag, codes) in enumerate(rows):
        if tag[0] == "I":
            spans[-1].end += 1
        elif tag != "O":
            spans.append(Span(index, index + 1, character, labels.get(tag[2:], tag[2:])))
        if codes and index and rows[index - 1].doubts == codes:
            doubts[-1] = doubts[-1]._replace(end=index + 1)
        elif codes:
            doubts.append(Doubt(index, index + 1, tuple(labels.get(code, code) for code in codes)))
    for span in spans:
        span.text = document.text[span.start : span.end]
    for offset, place in places:
        place.restore_things(spans, offset)
    return document
