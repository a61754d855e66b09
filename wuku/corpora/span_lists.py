"""The JSON of Chinese shared tasks, such as CCKS and CMeEE: a text with a list of spans.

Their fields have many names. They count from 0 or from 1, with or without the last character, and do not say which.
"""

import re
from pathlib import Path
from typing import Any

from wuku.corpora.json_records import Record, document_of, objects_in, read_records
from wuku.corpora.offsets import Mark, code_points, locate
from wuku.corpora.reading import Place, Reading, files_in
from wuku.errors import InputError
from wuku.records import Document

_TEXT = ("text", "originalText", "sentence", "content")
_SPANS = ("entities", "entity_list", "entity", "mentions", "labels", "label", "annotations")
_START = ("start", "start_pos", "start_idx", "start_index", "begin")
_END = ("end", "end_pos", "end_idx", "end_index")
_LABEL = ("label", "label_type", "type", "entity_type", "tag")
_QUOTED = ("text", "entity", "word", "mention", "name", "value")
_FROM_0, _WITH_LAST, _FROM_1 = _SHIFTS = (0, 0), (0, 1), (-1, 0)  # what makes a start and an end ours
_OFFSET = re.compile(r"[0-9]{1,9}(?:\.0)?")
_CLAUSE_END = re.compile(r"[\s，。、；：！？,;:?]")

_Text = tuple[Place, Document, list[Mark]]


def _first(record: Record, fields: tuple[str, ...]) -> Any:
    return next((record[field] for field in fields if field in record), None)


def fits(record: Record) -> bool:
    """A bare start, end and label are left to doccano's reader, which counts as most scripts do."""
    items = objects_in(_first(record, _SPANS))
    return "originalText" in record or any(
        item.keys() & _START and item.keys() & {*_QUOTED, *_START[1:], *_LABEL[1:]} for item in items[:1]
    )


def read_span_lists(path: Path, reading: Reading) -> None:
    """Read a file, or a folder with a file for each text."""
    texts: list[_Text] = []
    fields: set[str] = set()
    for file in files_in(path, ".json") if path.is_dir() else [path]:
        for place, record in read_records(file, reading.encoding):
            if not isinstance(items := _first(record, _SPANS), list):
                raise place.error(f'needs a list of spans in "entities"; its fields are {list(record)}')
            name = {"id": file.stem} if path.is_dir() else {}
            document = document_of(place, name | record | {"text": _first(record, _TEXT)})
            texts.append((place, document, [_mark(place, item) for item in items]))
            fields.update(*items)
    to_start, to_end = _shift(path, texts, fields)
    for place, document, marks in texts:
        shifted = [mark._replace(start=mark.start + to_start, end=mark.end + to_end) for mark in marks]
        document.spans = locate(document.text, shifted, code_points)
        reading.add(document, place)


def _mark(place: Place, item: Any) -> Mark:
    match [_first(item, fields) for fields in (_START, _END, _LABEL, _QUOTED)] if isinstance(item, dict) else None:
        case [start, end, str(label), quoted] if label and all(_OFFSET.fullmatch(str(x)) for x in (start, end)):
            return Mark(place, int(float(start)), int(float(end)), label, quoted if isinstance(quoted, str) else None)
    raise place.error(f"a span needs a start, an end and a label's name: {item!r:.100}")


def _shift(path: Path, texts: list[_Text], fields: set[str]) -> tuple[int, int]:
    spans = [(document.text, mark) for _, document, marks in texts for mark in marks]
    if any(mark.quoted for _, mark in spans):
        return max(_SHIFTS, key=lambda s: sum(t[m.start + s[0] : m.end + s[1]] == m.quoted for t, m in spans))
    if not spans or "start" in fields and all(mark.start < mark.end for _, mark in spans):
        return _FROM_0
    if "start_pos" in fields:
        # CCKS has used these fields both ways. Spans often open a clause, and never begin with the end of one.
        lead = sum(_opens_clause(text, mark.start - 1) - _opens_clause(text, mark.start) for text, mark in spans)
        if any(mark.start == 0 for _, mark in spans) or lead < 0:
            return _FROM_0
        if lead > 0 or all(place.line is None for place, _, _ in texts):  # the JSON lines of other years count from 0
            return _FROM_1
    problem = "does not show whether its spans count from 0 or 1, and include their end"
    raise InputError(path, None, f'{problem}; give a span its words, in a field named "text"')


def _opens_clause(text: str, start: int) -> bool:
    return start == 0 or start > 0 and bool(_CLAUSE_END.match(text, start - 1))
