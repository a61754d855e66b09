"""What parsers return."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from crawler.names import Name
from crawler.outcomes import Miss, Outcome
from wuku.io.jsonl import to_line
from wuku.io.limits import check_size
from wuku.records import Entry

# Marks that were pasted in as plain text. After a Latin letter, [1] may be an index.
_TYPED_CITATION = re.compile(r"(?<=[。，；）”一-鿿])(?: ?\[\d{1,3}(?:-\d{1,3})?\])+")


class Heading(NamedTuple):
    """A section's heading, or a variant's name in a table. Levels are HTML's: 2 is a main section."""

    text: str
    level: int


Paragraph = str | Heading


@dataclass(frozen=True, slots=True)
class Sense:
    """One meaning of a name. `tags` holds whatever else the site says of its kind."""

    label: str
    path: str = ""
    tags: str = ""

    @property
    def description(self) -> str:
        return f"{self.label} {self.tags}"


@dataclass(slots=True)
class Page:
    """A page with an entry, or a pure list of senses. `links` holds (infobox key, path on the site)."""

    entry: Entry | None
    sense: Sense = Sense("")
    other_senses: list[Sense] = field(default_factory=list)
    links: list[tuple[str, str]] = field(default_factory=list)
    remark: str = ""


@dataclass(slots=True)
class Listing:
    """One page of a category."""

    names: list[Name]
    more_pages: list[str]
    sublists: list[str] = field(default_factory=list)


def make_entry(
    source: str,
    identity: str | None,
    title: str,
    infobox: Iterable[tuple[str, str]],
    paragraphs: Iterable[Paragraph],
    **extra: str,
) -> Entry:
    """The one way to an entry, so that none is empty. Where the source has no `identity` for it, its content is one."""
    pairs = list(dict.fromkeys((key, value) for key, value in infobox if key and value))
    text, headings = _outline(paragraphs)
    if not title or not (pairs or text):
        raise Miss(Outcome.UNPARSED, f"unknown {source} layout: found no {'infobox or text' if title else 'title'}")
    if "\ufffd" in title:
        raise Miss(Outcome.UNPARSED, "is damaged, or in an encoding other than UTF-8, UTF-16, GBK and Big5")
    identity = identity or hashlib.sha256(repr((title, sorted(pairs), text)).encode()).hexdigest()[:16]
    fields: dict[str, Any] = {"source": source, **extra, "headings": headings}
    fields = {name: value for name, value in fields.items() if value}
    return checked(Entry(f"{source}:{identity}", title, pairs, text, fields))


def _outline(paragraphs: Iterable[Paragraph]) -> tuple[list[str], list[dict[str, int]]]:
    """The lines of the text, and which of them are headings. A heading with nothing under it is left out."""
    text: list[str] = []
    headings = []
    waiting: list[Heading] = []
    for paragraph in paragraphs:
        if isinstance(paragraph, Heading):
            waiting = [heading for heading in waiting if heading.level < paragraph.level] + [paragraph]
            continue
        for heading in waiting:
            if heading.text:
                headings.append({"paragraph": len(text), "level": heading.level})
                text.append(heading.text)
        waiting = []
        text.append(_TYPED_CITATION.sub("", paragraph) if "[" in paragraph else paragraph)
    return text, headings


def checked(entry: Entry) -> Entry:
    try:
        check_size(entry)
    except ValueError as error:
        raise Miss(Outcome.UNPARSED, str(error)) from error
    to_line(entry)  # JSON and entities can spell half of a surrogate pair, which no file can hold
    return entry
