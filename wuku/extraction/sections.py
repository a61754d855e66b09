"""Reading what stands under a heading that names a thing as a text about that thing.

In a report on many things, a model often gives the rows under one heading to the thing before or after. It seldom errs
when the heading is the title. So each such section is read again by itself, in place of the first reading.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from itertools import count, pairwise, takewhile
from typing import NamedTuple

from wuku.records import Document
from wuku.table import Attribute
from wuku.text.normalising import key_of, normalise

Rows = dict[int, Attribute]  # by the offsets of their values, in order
Read = Callable[[list[Document], float | None], list[Document]]  # documents and a floor → the same with spans

_NUMBER = (
    r"第[\d一二三四五六七八九十]+[章节節]|[(（]?(?:[一二三四五六七八九十]+|\d{1,2})[、)）]"
    r"|\d{1,2}(?:(?:[.．]\d{1,2})* |[.．](?!\d))|表 ?[\d.-]+ "
)
_HEADING = re.compile(
    rf"^[ 　]*(?P<number>{_NUMBER})?[ 　]*(?P<words>[^\s，,。；;：:！？][^\n，,。；;：:！？]{{1,50}}?)[：:]?[ 　\r]*$",
    re.MULTILINE,
)
_NUMERAL = re.compile(r"\d+|([一二三四五六七八九十]+)")
_MOST_BESIDE_A_NAME = 6  # characters, such as 主要技术参数


class _Heading(NamedTuple):
    line: int  # where it starts, with its number
    start: int
    end: int
    words: str
    level: str  # the form of its number, if it has one


class _Section(NamedTuple):
    name: str
    start: int
    end: int


def _headings(text: str, rows: Rows) -> Iterator[_Heading]:
    """The short lines that are no sentence and no row. In a text with no rows, only the numbered ones."""
    for line in _HEADING.finditer(text):
        if (rows or line["number"]) and not any(place in rows for place in range(*line.span())):
            level = _NUMERAL.sub(lambda numeral: "一" if numeral[1] else "1", line["number"] or "")
            yield _Heading(line.start(), line.start("words"), line.end(), line["words"], level)


def _runs(text: str, starts: list[int]) -> list[list[int]]:
    """Rows in groups, between which stands a line that has no key."""
    runs = [starts[:1]]
    for before, start in pairwise(starts):
        if any("：" not in line and ":" not in line and line.strip() for line in text[before:start].split("\n")[1:-1]):
            runs.append([])
        runs[-1].append(start)
    return runs


def _end_of_rows(text: str, rows: Rows, starts: list[int]) -> int:
    """Where one thing's rows end. A run of rows that has an earlier run's keys is about another thing."""
    seen: set[Attribute] = set()
    for run in takewhile(lambda run: seen.isdisjoint(map(rows.get, run)), _runs(text, starts)):
        seen.update(rows[start] for start in run)
        end = text.find("\n", run[-1])
    return end if end > 0 else len(text)


def _further_names(text: str, headings: list[_Heading], names: dict[str, str], rows: Rows) -> dict[str, str]:
    """In a catalogue, the one heading between two runs of like rows is a name, whether or not the model knows it."""
    starts, times = [heading.start for heading in headings], Counter(heading.words for heading in headings)
    found = []
    for run, following in pairwise(_runs(text, list(rows))):
        between = headings[bisect_left(starts, run[-1]) : bisect_left(starts, following[0])]
        if len(between) == 1 and set(map(rows.get, run)) & set(map(rows.get, following)):
            found.append(between[0].words)
    is_catalogue = 2 * sum(words in names for words in found) >= len(found)
    return {words: words for words in found if is_catalogue and times[words] == 1}


def _sections(document: Document, headings: list[_Heading], names: dict[str, str], rows: Rows) -> Iterator[_Section]:
    """A numbered section runs to the next heading of its level, or that names a thing. Others end with their rows."""
    text, starts = document.text, list(rows)
    levels = list(dict.fromkeys(heading.level for heading in headings if heading.level))
    for index, heading in enumerate(headings):
        if heading.words not in names:
            continue
        outer = levels[: levels.index(heading.level) + 1] if heading.level else []
        later = (headings[place] for place in range(index + 1, len(headings)))
        limit = next((other.line for other in later if other.words in names or other.level in outer), len(text))
        own = starts[bisect_left(starts, heading.end) : bisect_left(starts, limit)]
        before = headings[index - 1]
        is_in_list = index and before.level == heading.level and not text[before.end : heading.line].strip()
        # In an article on one thing, a name on a line of its own is more often a caption, or the last of a list.
        is_over_rows = own and "\n" not in text[heading.end : own[0]].strip() and text.find("。", 0, heading.start) > 0
        if heading.level and not is_in_list and text[heading.end : limit].strip():
            yield _Section(names[heading.words], heading.start, limit)
        elif is_over_rows or own and document.title not in names:
            yield _Section(names[heading.words], heading.start, _end_of_rows(text, rows, own))


def _is_short_for(name: str, title: str) -> bool:
    _, is_in_it, rest = key_of(normalise(title)).partition(key_of(normalise(name)) or " ")
    return bool(is_in_it) and not re.match("[0-9a-z]", rest)


def _splice(document: Document, sections: list[tuple[_Section, Document]]) -> None:
    """Put the sections' spans in the place of the document's. Things with one subject get one number."""
    starts = [section.start for section, _ in sections]
    kept = [
        span
        for span in document.spans
        if not (before := bisect_left(starts, span.end)) or sections[before - 1][0].end <= span.start
    ]
    numbered = [(link.subject, link.thing) for span in document.spans for link in span.links]
    numbered += [(span.subject, span.thing) for span in document.spans if span.thing is not None]
    numbers, unused = dict(numbered), count(max((thing for _, thing in numbered), default=0) + 1)

    def number(subject: str | None) -> int:
        return numbers[subject] if subject in numbers else numbers.setdefault(subject, next(unused))

    for section, reading in sections:
        for span in reading.spans:
            span.start, span.end = span.start + section.start, span.end + section.start
            span.thing = None if span.thing is None else number(span.subject)
            span.links = [link._replace(thing=number(link.subject)) for link in span.links]
            kept.append(span)
    document.spans = sorted(kept, key=lambda span: span.start)


class SectionReader:
    def __init__(self, read: Read, name_labels: Collection[str]) -> None:
        self._read, self._name_labels = read, name_labels

    def reread(self, document: Document, rows: Rows, min_confidence: float | None) -> None:
        if not (headings := list(_headings(document.text, rows))):
            return
        names = self._names({heading.words: None for heading in headings} | {document.title or "": None})
        names = _further_names(document.text, headings, names, rows) | names
        if title := document.title if document.title in names else None:  # 003型 is the title 003型航空母舰
            names |= {words: title for words, name in names.items() if _is_short_for(name, title)}
        if sections := list(_sections(document, headings, names, rows)):
            texts = [Document(document.id, name, document.text[start:end]) for name, start, end in sections]
            _splice(document, list(zip(sections, self._read(texts, min_confidence), strict=True)))

    def _names(self, headings: Collection[str]) -> dict[str, str]:
        """The name in each heading that is one name and little else."""
        names = {}
        for heading in self._read([Document(0, None, words) for words in headings], 0):
            subjects = {span.subject for span in heading.spans if span.label in self._name_labels}
            unmarked = len(heading.text) - sum(len(span.text) for span in heading.spans)
            if len(subjects) == 1 and unmarked <= _MOST_BESIDE_A_NAME:
                names[heading.text] = subjects.pop() or heading.text
        return names
