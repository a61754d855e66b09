"""Precision, recall and F1 of the facts of whole documents.

A fact is a document, a thing, an attribute and a value, and counts once however often it is stated. Any name of a thing
stands for it, as a subject and as the value of a relation. Countries are compared by their first character, since that
is how Chinese shortens them; any other value must have the same letters and digits.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from train.scoring import OVERALL, Scores, measures
from wuku.records import Document, Fact, Triple
from wuku.table import Table
from wuku.values.types import COUNTRY, TEXT, types_by_label

Key = tuple[Hashable, str, Hashable]  # thing, attribute, value
Groups = Mapping[str, Collection[str]]  # a row's name → the labels that it sums

FLOORS = (0.0, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
# Part of the measure's definition, and not of a table, so that the scores of two models can be compared.
_FORMER = re.compile("^[前原]")
_INITIALS = str.maketrans("我国國蘇", "中中中苏")


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text)).lower()


class Reference:
    """The facts that a labelled document states."""

    def __init__(self, document: Document, table: Table) -> None:
        self._types = defaultdict(lambda: TEXT, types_by_label(table))
        self._names: list[tuple[str, Hashable]] = []
        self.facts: set[Key] = set()
        parts = []
        for span in document.spans:
            kind, name = self._types[span.label], _letters(span.text)
            if kind.is_naming:
                self._names.append((name, span.thing))
            elif kind.is_designation:  # a part has its owner's number, but is a thing of its own
                parts.append((name, name))
            if not kind.is_subject and span.thing is not None:
                self.facts.add((span.thing, span.label, self._value(span.label, span.text)))
            self.facts.update((link.thing, link.relation, span.thing) for link in span.links)
        self._names += parts
        self._names += [(_letters(document.title), 0)] if document.title else []

    def _value(self, attribute: str, text: str) -> str:
        return _FORMER.sub("", text)[:1].translate(_INITIALS) if self._types[attribute] is COUNTRY else _letters(text)

    def _things(self, name: str) -> list[Hashable]:
        """Those that have the name; or else those of the names nearest in length that hold it or lie in it."""
        name = _letters(name)
        by_gap: dict[int, list[Hashable]] = {}
        for known, thing in self._names:
            if known and (known in name or name in known):
                by_gap.setdefault(abs(len(known) - len(name)), []).append(thing)
        return by_gap[min(by_gap)] if by_gap else [name]

    def key(self, triple: Triple) -> Key:
        """The fact that a triple states: a right one, if its names can be read so."""
        subject, attribute, text = triple
        values = self._things(text) if self._types[attribute].is_relation else [self._value(attribute, text)]
        readings = [(thing, attribute, value) for thing in self._things(subject) for value in values]
        return next((reading for reading in readings if reading in self.facts), readings[0])


def score_facts(
    documents: Sequence[Document], predictions: Iterable[Iterable[Triple]], table: Table, groups: Groups | None = None
) -> Scores:
    """Scores for each attribute, each group, and overall."""
    wanted: Counter[str] = Counter()
    found: Counter[str] = Counter()
    right: Counter[str] = Counter()
    for document, triples in zip(documents, predictions, strict=True):
        reference = Reference(document, table)
        keys = set(map(reference.key, triples))
        for counts, facts in ((wanted, reference.facts), (found, keys), (right, keys & reference.facts)):
            counts.update(attribute for _, attribute, _ in facts)
    scores = measures(right, found, wanted)
    overall = scores.pop(OVERALL)
    for name, labels in (groups or {}).items():
        within = (Counter({label: counts[label] for label in labels}) for counts in (right, found, wanted))
        scores[name] = measures(*within)[OVERALL]
    return scores | {OVERALL: overall}


class Floor(NamedTuple):
    """The scores with this `--min-confidence`, and the facts from there up to the next floor."""

    floor: float
    precision: float
    recall: float
    f1: float
    band_facts: int
    band_precision: float | None


def score_floors(documents: Sequence[Document], predictions: Iterable[Iterable[Fact]], table: Table) -> list[Floor]:
    """`predictions` are extracted with no floor. A fact has the confidence of its surest statement."""
    wanted, judged = 0, []
    for document, facts in zip(documents, predictions, strict=True):
        reference = Reference(document, table)
        surest = {
            reference.key(Triple(fact.subject, fact.attribute, fact.text)): fact.confidence or 0
            for fact in sorted(facts, key=lambda fact: fact.confidence or 0)
            if fact.subject
        }
        wanted += len(reference.facts)
        judged += [(confidence, key in reference.facts) for key, confidence in surest.items()]
    rows = []
    for floor, ceiling in pairwise((*FLOORS, float("inf"))):
        kept = [is_right for confidence, is_right in judged if confidence >= floor]
        band = [is_right for confidence, is_right in judged if floor <= confidence < ceiling]
        row = measures(*(Counter({OVERALL: count}) for count in (sum(kept), len(kept), wanted)))[OVERALL]
        share = sum(band) / len(band) if band else None
        rows.append(Floor(floor, row["precision"], row["recall"], row["f1"], len(band), share))
    return rows


def format_floors(rows: Iterable[Floor]) -> str:
    lines = ["floor  precision  recall     F1  facts up to the next floor"]
    for floor, precision, recall, f1, count, share in rows:
        band = f"{count:5}" + ("" if share is None else f", {share:.0%} right")
        lines.append(f"{floor:5.2f} {precision:10.3f} {recall:7.3f} {f1:6.3f}  {band}")
    return "\n".join(lines)
