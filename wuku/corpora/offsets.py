"""Offsets as other tools count them: in code points or UTF-16 units, and with a line break as one or two."""

import re
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

from wuku.corpora.reading import Place
from wuku.records import Span

_ADDRESS = re.compile(r"(?:[a-z][a-z0-9-]*://|/data/(?:upload|local-files)/)\S+")


class Mark(NamedTuple):
    """A span as a file gives it. `quoted` is its text, in the formats that repeat it."""

    place: Place
    start: int
    end: int
    label: str
    quoted: str | None = None


Counting = Callable[[str], Sequence[int]]  # a text → the offset of each character, and of its end


def code_points(text: str) -> Sequence[int]:
    return range(len(text) + 1)


def utf16_units(text: str) -> Sequence[int]:
    return list(accumulate((1 + (character > "\uffff") for character in text), initial=0))


def with_crlf(text: str) -> Sequence[int]:
    """For a text whose line breaks were CRLF when it was labelled."""
    return list(accumulate((1 + (character == "\n") for character in text), initial=0))


def after_bom(counting: Counting) -> Counting:
    return lambda text: [offset + 1 for offset in counting(text)]


def locate(text: str, marks: Sequence[Mark], *countings: Counting) -> list[Span]:
    """The spans by the first way of counting that fits every mark. If none does, the best one's misfit is named."""
    if _ADDRESS.fullmatch(text) and not all(mark.quoted and mark.quoted in text for mark in marks):
        problem = f"the text is only the address {text[:60]!r}, and the spans are in the file there"
        raise marks[0].place.error(f"{problem}; put that file's text in its place")
    fewest: list[Mark] = []
    for counting in countings:
        offsets = counting(text)
        indexes = offsets if isinstance(offsets, range) else {offset: index for index, offset in enumerate(offsets)}
        spans, misfits = [], []
        for mark in marks:
            if mark.start in indexes and mark.end in indexes and mark.start < mark.end:
                start, end = indexes[mark.start], indexes[mark.end]
                if mark.quoted is None or _visible(mark.quoted) == _visible(text[start:end]):
                    spans.append(Span(start, end, text[start:end], mark.label))
                    continue
            misfits.append(mark)
        if not misfits:
            return spans
        fewest = min(fewest or misfits, misfits, key=len)
    place, start, end, _, quoted = fewest[0]
    if quoted is not None and 0 <= start < end <= len(text):
        raise place.error(f"the span {quoted[:40]!r} is not at {start}:{end}, which has {text[start:end][:40]!r}")
    raise place.error(f"the span {start}:{end} is empty or outside the text, which has {len(text)} characters")


def _visible(text: str) -> str:
    """Tools trim the text that they quote, and write its line breaks as spaces or as \\n."""
    return "".join(text.replace("\\n", "").split())
