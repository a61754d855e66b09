"""Finding listed words and times in a text, and giving them their boundaries."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import NamedTuple, cast

from annotate.prelabelling.boundaries import BoundaryRules, joins_over_space
from annotate.prelabelling.wordlists import matching_form
from wuku.corpora.reading import without_overlaps
from wuku.records import Span
from wuku.table import Attribute, Table, load_table
from wuku.text.phrases import Phrases
from wuku.text.segmentation import cuts_word, word_across
from wuku.values.dates import MONTH_DAY
from wuku.values.reader import ValueReader
from wuku.values.types import DATE, NAME, type_of, types_by_label

_YEARLESS_DATE = re.compile(rf"(?<![0-9a-z.]){MONTH_DAY}")
_LATIN_PAIR = re.compile("[a-z0-9]{2}")


class _Source(Enum):
    LISTED = "word list"
    DESIGNATION = "abbreviation and number"
    NOUN = "type noun"
    TIME = "time"


LISTED, DESIGNATION, NOUN, TIME = _Source


class _Found(NamedTuple):
    start: int
    end: int
    row: Attribute
    source: _Source


@dataclass(slots=True)
class _Mention(Span):
    source: _Source = LISTED
    is_grown: bool = False

    def finished(self, text: str) -> Span:
        evidence = self.source.value + " and boundary rules" * self.is_grown
        return Span(self.start, self.end, text[self.start : self.end], self.label, evidence=evidence)


def entity_table(name_or_path: str | None) -> Table:
    """The table given; else the work folder's, if most of its labels are entity types; else the bundled one."""
    if name_or_path:
        return load_table(name_or_path)
    bundled = load_table("entities")
    own = load_table() if Path("table").is_dir() else bundled
    return own if 2 * len(own.by_name.keys() & bundled.by_name.keys()) > len(own.by_name) else bundled


class Prelabeller:
    """`listed` maps words in their matching form to types. Without `rules`, only they and times are labelled."""

    def __init__(self, table: Table, listed: Mapping[str, Attribute], rules: bool = True) -> None:
        self._table, self._types = table, types_by_label(table)
        self._listed = Phrases(listed)
        self._nouns = Phrases(
            {matching_form(noun): row for row in table.attributes for noun in table.words_for("noun", row)}
        )
        self._dates = ValueReader(table).dates
        self._rules = BoundaryRules(table, listed) if rules else None

    def label(self, source: str) -> list[Span]:
        text = matching_form(source)
        candidates = (
            _Mention(start, end, "", row.name, source=origin)
            for start, end, row, origin in self._candidates(text)
            if not any(edge and _LATIN_PAIR.match(text, edge - 1) for edge in (start, end) if origin != TIME)
        )
        spans = cast(list[_Mention], without_overlaps(candidates))
        if self._rules:
            spans = self._joined(text, spans, self._rules)
        return [span.finished(source) for span in spans]

    def _candidates(self, text: str) -> Iterator[_Found]:
        """In order of precedence, where two cover the same text."""
        for start, end in self._listed.spans(text):
            if end - start > 2 or not cuts_word(text, start, end):
                yield _Found(start, end, self._listed[text[start:end]], LISTED)
        for row in DATE.attributes(self._table)[:1]:
            yield from (_Found(start, end, row, TIME) for start, end, _ in self._dates.find(text))
            yield from (_Found(*match.span(), row, TIME) for match in _YEARLESS_DATE.finditer(text))
        if self._rules:
            yield from (_Found(*found, DESIGNATION) for found in self._rules.designations(text))
            for start, end in self._nouns.spans(text):
                if not word_across(text, end):
                    yield _Found(start, end, self._nouns[text[start:end]], NOUN)

    def _joined(self, text: str, spans: list[_Mention], rules: BoundaryRules) -> list[_Mention]:
        """From right to left, since a Chinese name ends in its head and what precedes only qualifies it."""
        joined: list[_Mention] = []
        while spans:
            span = spans.pop()
            row, start = self._table.by_name[span.label], span.start
            if span.source is DESIGNATION and (not joined or joined[-1].start > span.end):
                span.end += len(rules.marker_at(text, span.end))
            self._grow(text, span, spans, row, rules)
            span.is_grown = span.start < start
            if span.is_grown or span.source is not NOUN:
                joined.append(span)
        return joined[::-1]

    def _grow(self, text: str, span: _Mention, earlier: list[_Mention], row: Attribute, rules: BoundaryRules) -> None:
        """Move the span's start left, and remove from `earlier` the spans that it takes in."""
        self._apply_rules(text, span, earlier, row, rules)
        if earlier and self._lacks_noun(text, name := earlier[-1], row) and self._nouns.ending_at(text, span.end):
            gap = text[name.end : span.start - joins_over_space(text, span.start)]
            if gap in ("", rules.marker_at(text, name.end)):  # 辽宁号 + 航母
                span.start = name.start
                self._take(span, earlier.pop())
                self._apply_rules(text, span, earlier, row, rules)

    def _apply_rules(
        self, text: str, span: _Mention, earlier: list[_Mention], row: Attribute, rules: BoundaryRules
    ) -> None:
        """They may take in whole spans, but never a time or a part of a span."""
        short = span.end - span.start == 1
        start = rules.joined_start(text, span.start, 0, row, short)
        blocker = next((other for other in reversed(earlier) if other.start < start or other.source is TIME), None)
        if blocker and blocker.end > start:
            start = rules.joined_start(text, span.start, blocker.end, row, short)
        while earlier and earlier[-1].start >= start:
            self._take(span, earlier.pop())
        span.start = start

    def _lacks_noun(self, text: str, name: Span, row: Attribute) -> bool:
        """Whether `name` and `row` are both equipment, and the name ends in no type noun."""
        return type_of(row) is self._types[name.label] is NAME and not self._nouns.ending_at(text, name.end)

    def _take(self, span: _Mention, part: _Mention) -> None:
        """What the user listed outranks the table's nouns."""
        same_kind = self._types[part.label] is self._types[span.label]
        if part.source is LISTED and span.source is NOUN and same_kind:
            span.label, span.source = part.label, LISTED
