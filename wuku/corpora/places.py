"""The file beside a training TSV, SPLIT.sentences.jsonl: where each sentence stands, and whom its spans are about."""

from bisect import bisect_left
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from wuku.errors import InputError
from wuku.io.jsonl import read_objects
from wuku.records import Document, Link, Span

_WIDEST_GAP = 4  # characters of white space between neighbouring sentences


def places_path(path: Path) -> Path:
    return path.with_suffix(".sentences.jsonl")


class _Thing(NamedTuple):
    start: int
    end: int
    thing: int
    links: Sequence[Sequence[Any]] = ()  # (relation, thing)


class SentencePlace(NamedTuple):
    id: str | int
    start: int
    text: str
    title: str | None = None
    document: int | None = None  # its number in the file, since ids can repeat; format 1 has none
    paragraph: int = 0
    things: Sequence[_Thing] = ()

    @classmethod
    def of(cls, sentence: Document, document: int, paragraph: int = 0, start: int = 0) -> "SentencePlace":
        things = [
            _Thing(span.start, span.end, span.thing, [link[:2] for link in span.links])
            for span in sentence.spans
            if span.thing is not None
        ]
        return cls(sentence.id, start, sentence.text, sentence.title, document, paragraph, things)

    def format(self) -> str:
        fields = self._asdict() | {"things": [thing[: 4 if thing.links else 3] for thing in self.things] or None}
        return orjson.dumps({key: item for key, item in fields.items() if item is not None}).decode() + "\n"

    def gap_after(self, previous: "SentencePlace") -> str | None:
        """What joins this sentence to the one before it in the file; None if they are of different passages."""
        distance = self.start - previous.start - len(previous.text)
        if (self.id, self.title, self.document) != (previous.id, previous.title, previous.document) or distance < 0:
            return None
        if self.document is None:
            return "\n" * distance if distance <= _WIDEST_GAP else None
        return "\n" if self.paragraph != previous.paragraph else " " * distance * (distance <= _WIDEST_GAP)

    def restore_things(self, spans: list[Span], offset: int) -> None:
        """Set `thing` and `links` on the spans of this sentence. A span whose edges were edited keeps them."""
        for start, end, thing, links in self.things:
            index = bisect_left(spans, offset + start + 1, key=lambda span: span.end)
            if index < len(spans) and spans[index].start < offset + end and spans[index].thing is None:
                spans[index].thing, spans[index].links = thing, [Link(*link) for link in links]


class Places:
    """Places are looked up by text, so that editing the TSV cannot tie a sentence to another's place."""

    def __init__(self, path: Path) -> None:
        self._by_text: dict[str, list[tuple[int, SentencePlace]]] = {}
        self._reached = 0
        for number, record in read_objects(path) if path.exists() else ():
            try:
                place = _place(record)
            except ValueError as error:
                raise InputError(path, number, str(error)) from error
            self._by_text.setdefault(place.text, []).append((number, place))

    def take(self, text: str) -> SentencePlace | None:
        """The next place of a text after the last one taken; else the first that is left."""
        if not (places := self._by_text.get(text)):
            return None
        index = bisect_left(places, self._reached, key=lambda item: item[0])
        self._reached, place = places.pop(index % len(places))
        return place


def _place(record: dict[str, Any]) -> SentencePlace:
    match {"title": None, "document": None, "paragraph": 0, "things": []} | record:
        case {
            "id": str() | int() as identifier,
            "start": int(start),
            "text": str(text),
            "title": str() | None as title,
            "document": int() | None as document,
            "paragraph": int(paragraph),
            "things": list(things),
        }:
            return SentencePlace(identifier, start, text, title, document, paragraph, [*map(_thing, things)])
    raise ValueError('needs "id", "start" and "text", as `annotate build-dataset` writes them')


def _thing(item: Any) -> _Thing:
    match item:
        case [int(), int(), int()]:
            return _Thing(*item)
        case [int(), int(), int(), list(links)] if all(map(_is_link, links)):
            return _Thing(*item)
    raise ValueError(f"a thing must be [start, end, number], and perhaps [[relation, number], …], not {item!r:.60}")


def _is_link(link: Any) -> bool:
    return isinstance(link, list) and [*map(type, link)] == [str, int]
