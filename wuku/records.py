"""The records that flow between stages."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple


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

    def to_json(self) -> dict[str, Any]:
        required = {"start": self.start, "end": self.end, "text": self.text, "label": self.label}
        optional = {"confidence": self.confidence, "value": self.value, "unit": self.unit, "evidence": self.evidence}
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


@dataclass(slots=True)
class Document:
    """A text with its spans, in order."""

    id: str | int
    title: str | None
    text: str
    spans: list[Span] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    triples: list[Triple] = field(default_factory=list)  # set by extraction

    def to_json(self) -> dict[str, Any]:
        return {"id": self.id, "title": self.title, "text": self.text, "spans": [span.to_json() for span in self.spans]}
