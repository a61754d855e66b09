"""Things and links as the arrows between spans that labelling tools draw, and call relations.

A value points at a name of its owner, a name at an earlier name of the same thing, and a thing at what it is linked to.
Names with the same words need no arrow, which spares a person most of them. The tools cannot point at a title, so it is
written as a labelled first line of the text, and taken off again in reading.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import count, pairwise
from typing import NamedTuple

from wuku.corpora.reading import Place, Reading
from wuku.records import Document, Link, Span

OWNER, SAME, DIFFERENT = OWN_RELATIONS = "归属", "同一", "不同"
TITLE = "标题"
TITLE_MARK = f"[{TITLE}] "
UNREAD = "relations left out"


class Arrow(NamedTuple):
    """`source` and `target` are places in a list of spans."""

    source: int
    target: int
    relation: str


def has_things(document: Document) -> bool:
    return any(span.thing is not None for span in document.spans)


def _title_line(title: str) -> str:
    return f"{TITLE_MARK}{' '.join(title.split())}\n"


def with_arrows(document: Document, names: Collection[str]) -> tuple[Document, list[Arrow]]:
    """The document as a tool is to show it. `names` are the labels of the spans that name a thing."""
    if not has_things(document):
        return document, []
    title = []
    if document.title and document.title.strip():
        line = _title_line(document.title)
        title = [Span(len(TITLE_MARK), len(line) - 1, line[len(TITLE_MARK) : -1], TITLE, thing=0)]
        document = replace(document, text=line + document.text, spans=title + _shifted(document.spans, len(line)))
    spans = document.spans
    named = [i for i, span in enumerate(spans) if i < len(title) or span.label in names and span.thing is not None]
    mentions: dict[int | None, list[int]] = {}
    latest: dict[str, int] = {}
    arrows = []
    for index in named:
        earlier, namesake = mentions.setdefault(spans[index].thing, []), latest.get(spans[index].text)
        if namesake is None or spans[namesake].thing != spans[index].thing:
            arrows += [Arrow(index, earlier[-1], SAME)] if earlier else []
            arrows += [] if namesake is None else [Arrow(index, namesake, DIFFERENT)]
        earlier.append(index)
        latest[spans[index].text] = index

    def nearest(thing: int | None, index: int) -> int:
        after = bisect_left(mentions[thing], index)
        return min(
            mentions[thing][max(0, after - 1) : after + 1], key=lambda i: abs(spans[i].start - spans[index].start)
        )

    for index, span in enumerate(spans[len(title) :], len(title)):
        if span.label not in names and span.thing in mentions:
            arrows.append(Arrow(index, nearest(span.thing, index), OWNER))
        arrows += [Arrow(nearest(x.thing, index), index, x.relation) for x in span.links if x.thing in mentions]
    return document, arrows


def count_unnamed(document: Document, names: Collection[str]) -> int:
    """How many owners and links no arrow can show, because their thing has no name in the document."""
    named = {span.thing for span in document.spans if span.label in names} | {None, 0 if document.title else None}
    return sum(thing not in named for span in document.spans for thing in (span.thing, *(x.thing for x in span.links)))


def _shifted(spans: Iterable[Span], by: int) -> list[Span]:
    return [replace(span, start=span.start + by, end=span.end + by) for span in spans]


def arrows_between(ids: Sequence[object], relations: Iterable[tuple[object, object, str]]) -> list[Arrow]:
    """`ids` has the tool's id of each span. A relation to an id that is not among them gets the place -1."""
    places = {str(name): index for index, name in reversed(list(enumerate(ids)))}
    return [Arrow(places.get(str(source), -1), places.get(str(target), -1), kind) for source, target, kind in relations]


def add_with_arrows(
    reading: Reading, document: Document, place: Place, arrows: Sequence[Arrow] | None, names: Collection[str] | None
) -> None:
    """Add a document as a tool has saved it, giving its spans the things and links that the arrows show.

    `arrows` is None if the export has no room for any, and `names` if the file does not record them.
    """
    line = _title_line(document.title) if document.title else ""
    title_end = len(line) if document.text.startswith(line) else 0
    reading.names.update(names or ())
    if arrows is None:
        reading.note("texts without their owners, since this kind of export has no relations", place, names is not None)
    elif (names := names if names is not None else _names_by_table(arrows)) is None:
        reading.note(UNREAD, place, len(arrows))
    else:
        title = line[len(TITLE_MARK) : -1] if title_end else None
        for reason, times in _Things(document.spans, names, title, title_end).follow(arrows).items():
            reading.note(reason, place, times)
    if title_end:
        document.text = document.text[title_end:]
        document.spans = _shifted((span for span in document.spans if span.start >= title_end), -title_end)
    reading.add(document, place)


def _names_by_table(arrows: Sequence[Arrow]) -> list[str] | None:
    """For texts that did not come from wuku. Relations of some other scheme say nothing about things."""
    from wuku.table import load_table

    if not arrows:
        return None
    table = load_table()
    known = {*OWN_RELATIONS, *(row.name for row in table.of_type("relation"))}
    return [row.name for row in table.of_type("name")] if any(arrow.relation in known for arrow in arrows) else None


class _Things:
    """Groups the names of one document. The title has the place after the last span."""

    def __init__(self, spans: list[Span], names: Collection[str], title: str | None, title_end: int) -> None:
        self._spans, self._title = spans, title
        self._parents = {i: i for i, span in enumerate(spans) if span.label in names} | {len(spans): len(spans)}
        self._parents |= {i: len(spans) for i, span in enumerate(spans) if span.start < title_end}
        self._in_text = sorted((i for i, span in enumerate(spans) if span.start >= title_end), key=self._start)

    def _start(self, index: int) -> int:
        return self._spans[index].start

    def _root(self, index: int) -> int:
        while self._parents[index] != index:
            self._parents[index] = self._parents[self._parents[index]]
            index = self._parents[index]
        return index

    def _join(self, first: int, second: int) -> None:
        self._parents[self._root(first)] = self._root(second)

    def follow(self, arrows: Sequence[Arrow]) -> Counter[str]:
        """Set each span's thing and links, and count what cannot be followed."""
        counts: Counter[str] = Counter()
        owners: dict[int, int] = {}
        links, apart = [], set()
        for arrow in arrows:
            source, target, relation = arrow
            names = (source in self._parents) + (target in self._parents)
            if min(source, target) < 0:
                counts[UNREAD] += 1
            elif names < 2 and relation in ("", OWNER, SAME):
                value, owner = (target, source) if source in self._parents else (source, target)
                counts["further owners of a value left out"] += owners.setdefault(value, owner) != owner
            elif names == 2 and relation == SAME:
                self._join(source, target)
            elif names == 2 and relation == DIFFERENT:
                apart.add(max(source, target, key=self._start))
            elif names == 2 and relation not in ("", OWNER):
                links.append(arrow)
            else:
                counts[UNREAD] += 1
        self._join_namesakes(apart, {end for arrow in arrows for end in arrow[:2]})
        things = self._numbers()
        for index in self._in_text:
            owner = owners.get(index, index)
            self._spans[index].thing = things.get(owners.get(owner, owner))  # by way of an alias, perhaps
        counts[UNREAD] += sum(self._spans[value].thing is None for value in owners)
        in_text = set(self._in_text)
        for source, target, relation in links:
            # The title is no span, so a link to it goes on one of its names.
            names_of_it = (i for i in self._in_text if things.get(i) == things[target])
            if (holder := target if target in in_text else next(names_of_it, None)) is None:
                counts[UNREAD] += 1
            elif (link := Link(relation, things[source])) not in self._spans[holder].links:
                self._spans[holder].links.append(link)
        return counts

    def _join_namesakes(self, apart: set[int], with_arrows: set[int]) -> None:
        names = [index for index in self._in_text if index in self._parents]
        latest = {self._title: len(self._spans)}
        for index in names:
            if (words := self._spans[index].text) in latest and index not in apart:
                self._join(index, latest[words])
            latest[words] = index
        for first, second in pairwise(names):  # a name that was drawn anew, over the one that has the arrows
            if self._start(second) < self._spans[first].end and not {first, second} <= with_arrows:
                self._join(first, second)

    def _numbers(self) -> dict[int, int]:
        numbers, fresh = {self._root(len(self._spans)): 0}, count(1)
        for index in self._in_text:
            if index in self._parents and self._root(index) not in numbers:
                numbers[self._root(index)] = next(fresh)
        return {index: numbers[self._root(index)] for index in self._parents}
