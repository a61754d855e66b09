"""Deciding by rule which thing each span names or belongs to: for distant labels, and for models with no owner layer.

An alias belongs to the name before it; a value that qualifies a name (美国的MK44鱼雷) to that name; any other value to
the subject of its clause. A clause without a subject keeps the last one, until a pronoun or a new paragraph returns to
the title. A date that is a clause by itself goes with the next one. A plan, a rumour or a denial belongs to nothing.

Past an article's first paragraph most dates and countries are of something else. There a value needs a cue and a
subject in its own sentence, and only the first of each attribute counts: later ones tend to be of variants and buyers.
"""

from bisect import bisect_left

from wuku.linking.assertions import AssertionReader
from wuku.linking.clauses import MASK, ClauseReader, bracket_around, words_of
from wuku.linking.clusters import TITLE, EntityClusters
from wuku.linking.hedges import Hedges
from wuku.linking.names import NameParser
from wuku.linking.titles import TitleReader
from wuku.records import Span
from wuku.table import Table
from wuku.text.normalising import normalise
from wuku.text.sentences import SENTENCE_ENDS, split_clauses
from wuku.values.reader import ValueReader
from wuku.values.types import DATE, PART, types_by_label

_MOST_THINGS_IN_A_SUMMARY = 6
_MOST_THINGS_WITHOUT_A_TITLE = 3
_SHORTEST_PARAGRAPH = 40
_LONGEST_HEADING = 40
_NEIGHBOURS = 12  # spans that may stand between a value and its name
_LEAST_CONFIDENCE_IN_BODY = 0.85


class SubjectFinder:
    def __init__(self, table: Table, values: ValueReader) -> None:
        self.types = types_by_label(table)
        self.name_parser = NameParser(table, values)
        self.clauses = ClauseReader(table)
        self.assertions = AssertionReader(table)
        self.hedges = Hedges(table)
        self.titles = TitleReader(table)

    def assign(self, title: str | None, normalised: str, spans: list[Span]) -> None:
        """Set `subject` and `thing` on each of a text's spans, which must be in order. A headline is no subject."""
        names = (span.text for span in spans if self.types[span.label].is_subject)
        title = title if self.titles.is_name(title, normalised, names) else None
        masked = mask_spans(normalised, spans)
        self.assign_owners(title, masked, spans, self.group_names(title, masked, spans))

    def assign_owners(self, title: str | None, masked: str, spans: list[Span], names: dict[int, str]) -> None:
        """The second half of `assign`, for spans whose names `group_names` has numbered."""
        _Reading(self, title, masked, spans, names).read()

    def group_names(self, title: str | None, masked: str, spans: list[Span]) -> dict[int, str]:
        """Set `thing` on the names, and on the aliases that stand by one; give each thing's fullest name.

        `title` must be a name, or None. `masked` comes from `mask_spans`. The time is linear in the number of spans.
        """
        clusters = EntityClusters(self.name_parser, title)
        names = [span for span in spans if self.types[span.label].is_subject]
        if title and names and _opens(masked, names[0]):
            clusters.adopt_opening_name([name.text for name in names])
        for index, span in enumerate(spans):
            if self.types[span.label].is_subject:
                span.thing = clusters.identify(span.text)
            elif self.types[span.label].is_other_name and len(span.text) > 1:  # the r of MP41(r) is no alias
                name = self.clauses.aliased_span(masked, spans[max(0, index - _NEIGHBOURS) : index], span)
                if name and name.thing is not None and self.types[name.label] is not PART:
                    span.thing = name.thing
                    clusters.also_call(name.thing, span.text)
        things = {span.thing for span in names if span.thing is not None} | ({TITLE} if title else set())
        return {thing: clusters.fullest_name(thing) for thing in sorted(things)}


class _Reading:
    """One pass over a text. It keeps which thing the paragraph, the sentence and the clause are about."""

    def __init__(
        self, finder: SubjectFinder, title: str | None, masked: str, spans: list[Span], names: dict[int, str]
    ) -> None:
        self._types, self._clauses, self._assertions = finder.types, finder.clauses, finder.assertions
        self._hedges, self._names, self._text = finder.hedges, names, masked
        self._body = _body_start(masked, [span for span in spans if self._types[span.label].is_subject])
        self._all_spans, self._parser = spans, finder.name_parser
        self._spans = [s for s in spans if s.start < self._body or (s.confidence or 1) >= _LEAST_CONFIDENCE_IN_BODY]
        self._title = TITLE if title and not self._opens_with_another_thing() else None
        self._of_paragraph = self._of_section = self._title
        self._is_named_section = False
        # With no title and many things, as in news, the last subject is a guess that only a cue can bear out.
        self._is_crowded = self._title is None and len(names) > _MOST_THINGS_WITHOUT_A_TITLE
        self._of_sentence: int | None = None
        self._of_clause: int | None = None
        self._stated: set[tuple[int | None, str]] = set()

    def _opens_with_another_thing(self) -> bool:
        """Whether a name opens the text that is no variant of the title, and the title's thing is never named."""
        names = [span for span in self._spans if self._types[span.label].is_subject]
        if not names or any(name.thing == TITLE for name in names):
            return False
        opening, own = (self._parser.parse(normalise(name)) for name in (names[0].text, self._names[TITLE]))
        return _opens(self._text, names[0]) and not opening.is_variant_of(own)

    def read(self) -> None:
        spans, starts = self._spans, [span.start for span in self._spans]
        fronted = None
        for start, end in split_clauses(self._text):
            first, last = bisect_left(starts, start), bisect_left(starts, end)
            self._enter_clause(start, end, spans[first:last])
            # The title keeps its date: what follows is then mostly its prototype, or the rocket that launched it.
            if fronted and self._of_clause is not None and fronted.thing != TITLE:
                fronted.thing = self._of_clause
            fronted = self._fronted_date(start, end, spans[first:last])
            for index, span in enumerate(spans[first:last], first):
                if self._types[span.label].is_other_name:
                    span.thing = self._alias_owner(spans[max(0, index - _NEIGHBOURS) : index], span)
                elif not self._types[span.label].is_subject:
                    span.thing = self._value_owner(start, span, spans[index + 1 : min(last, index + _NEIGHBOURS)])
                    self._stated.add((span.thing, span.label))
        for span in self._all_spans:
            if span.thing is not None:
                span.subject = self._names[span.thing]

    def _enter_line(self, start: int, end: int, spans: list[Span]) -> None:
        """What follows a heading that names a thing is about that thing, until the next heading."""
        line, names = self._text[start:end], [span for span in spans if self._types[span.label].is_subject]
        if self._text[end : end + 1] == "\n" and len(line) <= _LONGEST_HEADING and ":" not in line:
            if len(names) == 1 and not words_of(line).strip("#*"):
                self._of_section, self._is_named_section = names[0].thing, True
            elif not spans:  # a designation that was not found as a name is still not the title
                self._is_named_section = bool(self._parser.parse(line).noun and self._parser.parse(line).codes)
                self._of_section = None if self._is_named_section else self._title
        if self._title is not None or self._is_named_section:
            self._of_paragraph = self._of_section

    def _enter_clause(self, start: int, end: int, spans: list[Span]) -> None:
        opener, is_summary = self._text[start - 1 : start], start < self._body
        opens_sentence, has_title = opener in SENTENCE_ENDS, self._title is not None
        if opener in "\n":
            self._enter_line(start, end, spans)
        if opens_sentence:
            self._of_sentence = None
        self._of_clause = None
        if name := self._clauses.subject_name(self._text, start, end, spans, is_first=self._of_paragraph is None):
            self._of_sentence = self._of_clause = name.thing
            # A summary soon returns to its title, unless a paragraph opens with something else.
            lasts = opener in "\n" or not is_summary or name.thing == TITLE
            if not has_title or (opens_sentence and lasts):
                self._of_paragraph = name.thing
        elif self._clauses.opens_with_pronoun(self._text, start):
            meant = self._of_section if has_title and is_summary else self._current
            self._of_paragraph = self._of_sentence = self._of_clause = meant

    @property
    def _current(self) -> int | None:
        return self._of_paragraph if self._of_sentence is None else self._of_sentence

    def _fronted_date(self, start: int, end: int, spans: list[Span]) -> Span | None:
        """The date of 2013年，运-20首飞, but not that of 首飞于2013年，…"""
        if len(spans) != 1 or self._types[spans[0].label] is not DATE or end >= self._body or self._text[end] != ",":
            return None
        date = spans[0]
        is_alone = not words_of(self._text[date.end : end]) and not self._is_hedged(date)
        return date if is_alone and not self._assertions.is_asserted(self._text, start, date) else None

    def _is_hedged(self, span: Span) -> bool:
        return bool(self._hedges.find(self._text, span.start, span.end, span.label))

    def _alias_owner(self, earlier: list[Span], alias: Span) -> int | None:
        if len(alias.text) < 2:
            return None
        if name := self._clauses.aliased_span(self._text, earlier, alias):
            if self._types[name.label] is PART:
                alias.subject = name.text
                return None
            # The title's own names are given at the start; later ones are mostly of its variants.
            return None if alias.start >= self._body and name.thing == TITLE else name.thing
        # Any other bracket is of a maker, a person or a term.
        if alias.start >= self._body or bracket_around(self._text, alias.start) is not None:
            return None
        return self._current

    def _value_owner(self, clause_start: int, span: Span, following: list[Span]) -> int | None:
        head = self._clauses.qualified_name(self._text, clause_start, span, following)
        # In 计划采购美国的F-16 the purchase is a plan, and the origin is not.
        if (not head or self._types[span.label].is_measured) and self._is_hedged(span):
            return None
        needs_cue = span.start >= self._body or self._is_crowded and not head and self._of_sentence is None
        if needs_cue and not self._assertions.is_asserted(self._text, clause_start, span):
            return None
        if head and self._types[head.label] is PART:  # a part is no numbered thing, yet has a maker of its own
            span.subject = head.text
            return None
        if span.start < self._body:
            return head.thing if head else self._current
        if self._assertions.is_listed(self._text, span):
            return self._of_paragraph
        if self._types[span.label] is DATE and any(self._types[other.label].is_subject for other in following):
            return None  # it may date either thing
        near = self._of_sentence if self._types[span.label].is_measured else self._of_clause
        thing = head.thing if head else near
        return None if (thing, span.label) in self._stated else thing


def _opens(masked: str, name: Span) -> bool:
    return not words_of(masked[: name.start].replace("的", ""))


def _body_start(text: str, names: list[Span]) -> int:
    """Where an article's first paragraph ends. An article is about one thing, and yet names many."""
    things = {name.thing for name in names}
    is_article = len(things) > _MOST_THINGS_IN_A_SUMMARY and (TITLE in things or _opens(text, names[0]))
    end = text.find("\n", _SHORTEST_PARAGRAPH) if is_article else -1
    return end if end > 0 else len(text)


def mask_spans(text: str, spans: list[Span]) -> str:
    pieces, position = [], 0
    for span in spans:
        pieces += [text[position : span.start], MASK * (span.end - span.start)]
        position = span.end
    return "".join(pieces) + text[position:]
