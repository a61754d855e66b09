"""The records that flow between stages."""

from bisect import bisect_right
from dataclasses import dataclass, field
from html import escape
from typing import Any, NamedTuple
from zlib import crc32


@dataclass(slots=True)
class Entry:
    """An encyclopedia entry. Infobox keys can repeat; `extra` keeps `source`, `url` and any other field."""

    id: str
    title: str
    infobox: list[tuple[str, str]]
    paragraphs: list[str]
    extra: dict[str, Any] = field(default_factory=dict)

    @property
    def text(self) -> str:
        return "\n".join(self.paragraphs)

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "title": self.title,
            **self.extra,
            "infobox": self.infobox,
            "paragraphs": self.paragraphs,
        }


class Link(NamedTuple):
    """A relation that a name stands in: on AIM-120导弹, 搭载 with the number and the name of F-22."""

    relation: str
    thing: int
    subject: str | None = None
    confidence: float | None = None

    def to_json(self) -> dict[str, Any]:
        return {key: item for key, item in self._asdict().items() if item is not None}


@dataclass(slots=True)
class Span:
    """A labelled stretch of text. Offsets count characters, and `end` is exclusive."""

    start: int
    end: int
    text: str
    label: str
    subject: str | None = None
    confidence: float | None = None
    value: Any = None
    unit: str | None = None
    evidence: str | None = None
    thing: int | None = None  # the number of the thing that it names or belongs to; 0 is the title
    links: list[Link] = field(default_factory=list)  # on a name
    qualifier: str | None = None  # how a value is bounded or rounded

    def to_json(self) -> dict[str, Any]:
        required = {"start": self.start, "end": self.end, "text": self.text, "label": self.label}
        optional = {
            name: getattr(self, name) for name in ("thing", "confidence", "value", "unit", "qualifier", "evidence")
        }
        optional["links"] = [link.to_json() for link in self.links] or None
        return required | {"subject": self.subject} | {key: item for key, item in optional.items() if item is not None}


class Doubt(NamedTuple):
    """A stretch of text that may have one of these labels, or none."""

    start: int
    end: int
    labels: tuple[str, ...]


class Triple(NamedTuple):
    subject: str
    attribute: str
    value: str


class Fact(NamedTuple):
    """Offsets count characters of the document's text. A fact without a subject is a bare entity."""

    subject: str | None
    attribute: str
    text: str
    value: Any = None  # a string, a number, a [low, high] range, or None if the text states no whole value
    unit: str | None = None
    confidence: float | None = None
    document: str | int | None = None
    sentence: str | None = None
    start: int | None = None
    end: int | None = None
    sentence_start: int | None = None
    qualifier: str | None = None
    page: int | None = None  # of a PDF, from 1
    title: str | None = None  # its document's
    extra: dict[str, Any] | None = None  # likewise

    @property
    def url(self) -> Any:
        return (self.extra or {}).get("url")

    @property
    def date(self) -> Any:
        return (self.extra or {}).get("date")

    def to_json(self) -> dict[str, Any]:
        fields = self._asdict()
        extra = fields.pop("extra") or {}
        return fields | {extra_column(name): item for name, item in extra.items()}


FACT_FIELDS = frozenset((*Fact._fields, "low", "high")) - {"extra"}


def extra_column(name: str) -> str:
    """The name under which a document's field stands beside those of a fact."""
    return f"document_{name}" if name.lower() in FACT_FIELDS else name


@dataclass(slots=True)
class Document:
    """A text with its spans, in order."""

    id: str | int
    title: str | None
    text: str
    spans: list[Span] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    triples: list[Triple] = field(default_factory=list)  # set by extraction
    facts: list[Fact] = field(default_factory=list)  # likewise
    extra: dict[str, Any] = field(default_factory=dict)  # `url`, `date` and any other field or column
    page_starts: list[int] = field(default_factory=list)  # the offset at which each page of a PDF begins
    may_be_wrapped: bool = field(default=True, compare=False)  # unless it came as a list of paragraphs

    def page_of(self, offset: int) -> int | None:
        return bisect_right(self.page_starts, offset) or None

    def to_json(self) -> dict[str, Any]:
        pages = {"page_starts": self.page_starts} if self.page_starts else {}
        spans = [span.to_json() for span in self.spans]
        return {"id": self.id, "title": self.title, **self.extra, "text": self.text, **pages, "spans": spans}

    def _repr_html_(self) -> str:
        """What a notebook shows: the text with its spans marked, over its facts."""
        parts, reached = [], 0
        for span in self.spans:
            colour = f"hsla({crc32(span.label.encode()) % 360}, 80%, 60%, 0.3)"
            mark = f'<mark style="background: {colour}; color: inherit" title="{escape(span.subject or "")}">'
            label = f'<small style="opacity: 0.7; white-space: nowrap"> {escape(span.label)}</small>'
            parts += [escape(self.text[reached : span.start]), mark, escape(span.text), label, "</mark>"]
            reached = span.end
        text = "".join([*parts, escape(self.text[reached:])])
        rows = "".join("<tr>" + "".join(f"<td>{escape(cell or '')}" for cell in fact[:3]) for fact in self.facts)
        heading = f"<b>{escape(self.title)}</b>" if self.title else ""
        body = f'{heading}<p style="white-space: pre-wrap; line-height: 2">{text}</p><table>{rows}</table>'
        return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'  # or two prices in $ would make a formula
