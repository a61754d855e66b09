"""Comparing news with a store: what is new, what is confirmed and what is contradicted. The store is only read."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from wuku.knowledge.answers import shown_value
from wuku.knowledge.claims import TOLERANCE, ClaimReader
from wuku.knowledge.database import id_of
from wuku.knowledge.decisions import ON_NAMES, Decisions
from wuku.knowledge.facts import rulings_on, statements_about
from wuku.knowledge.identities import identify
from wuku.knowledge.lookup import hits
from wuku.knowledge.mentions import Evidence, Spelling, evidence_in, spelling_of, target_of
from wuku.knowledge.merging import REJECTED, STANDING, Merged, Statement, merge_statements
from wuku.knowledge.neighbours import Neighbours
from wuku.knowledge.sources import Record, Source
from wuku.knowledge.things import Name, Thing
from wuku.outputs.facts import value_text
from wuku.table import Attribute
from wuku.values.types import type_of

KINDS = ("contradicted", "new", "confirmed")


class News(NamedTuple):
    """One value that the news gives of one thing, with its best sentence."""

    kind: str
    name: str  # of the store's record, if it has one
    attribute: str
    text: str
    value: str | None
    unit: str | None
    qualifier: str | None
    known: str | None  # what the store has
    reason: str
    status: str  # among the values that the news itself gives
    sources: int
    confidence: float | None
    sentence: str | None
    document: str
    title: str | None
    url: str | None
    date: str | None

    def __str__(self) -> str:
        source = " ".join(filter(None, (self.date, self.title or self.document, self.url)))
        lines = f"{self.reason}: {self.known}" if self.known else self.reason, self.sentence, source
        return f"{self.kind}: {self.name} {self.attribute} {self.text}\n" + "".join(
            f"    {line}\n" for line in lines if line
        )

    def row(self) -> tuple[Any, ...]:
        return tuple(self)


COLUMNS: dict[str, type] = dict.fromkeys(News._fields, str) | {"sources": int, "confidence": float}


class NewsAuditor:
    """The audited documents never confirm themselves, so they may be in the store already."""

    def __init__(self, database: sqlite3.Connection, reader: ClaimReader, sources: Iterable[Source]) -> None:
        self._database, self._reader = database, reader
        self._headings: dict[int, Record] = {}
        found: dict[tuple[int, str], dict[int, Evidence]] = defaultdict(dict)
        for source in sources:
            self._headings[source.document] = {field: source.record[field] for field in ("id", "title", "url", "date")}
            for name, evidence in evidence_in(source, reader).items():
                found[source.document, name].update((item.id, item) for item in evidence)
        self._mentions = [
            (document, spelling_of(name, document, evidence.values(), reader), evidence)
            for (document, name), evidence in found.items()
        ]
        self._stored: dict[Name, int | None] = {}
        self._things: dict[int, Thing] = {}  # by the id of a spelling
        self._link()

    def _link(self) -> None:
        """Link the names as a merge would."""
        reader, names = self._reader, dict[Spelling, Name]()
        for document, spelling, evidence in self._mentions:
            query = "SELECT 1 FROM mentions WHERE id = ?"
            is_new = not self._database.execute(query, [id_of(document, spelling.name)]).fetchone()
            for used in filter(None, [spelling, *(target_of(item.claim(reader)) for item in evidence.values())]):
                names[used] = names.get(used) or Name.of(used, reader)
                names[used].uses += is_new
        decisions = Decisions.stored(self._database)
        # A base does not change what its variant is, so the bases are not fetched.
        handles = {h for name in names.values() for h, is_own in name.handles.items() if is_own or h in name.offers}
        self._stored = Neighbours(self._database, reader, decisions).of_handles(handles)
        for stored in self._stored:
            stored.uses += names[stored.spelling].uses if stored.spelling in names else 0
            names[stored.spelling] = stored
        things = identify(names.values(), *map(decisions.pairs, ON_NAMES))
        self._things = {name.id: thing for thing in things for name in thing.names}

    def _records_of(self, thing: Thing) -> list[int]:
        return list(dict.fromkeys(filter(None, map(self._stored.get, thing.names))))

    def _target(self, spelling: Spelling | None) -> int | None:
        """The store's id of a thing, if it has one."""
        thing = self._things[spelling.id] if spelling else None
        return next(iter(self._records_of(thing)), -thing.id) if thing else None

    def audit(self) -> list[News]:
        told: dict[Thing, dict[Attribute, list[Statement]]] = defaultdict(lambda: defaultdict(list))
        for document, spelling, evidence in self._mentions:
            for number, item in evidence.items():
                claim = item.claim(self._reader)
                statement = Statement(claim, self._target(target_of(claim)), item, document, (document, number))
                told[self._things[spelling.id]][claim.attribute].append(statement)
        found = [news for thing, statements in told.items() for news in self._compare(thing, statements)]
        return sorted(found, key=lambda news: (KINDS.index(news.kind), news.name, news.attribute, news.text))

    def _compare(self, thing: Thing, told: dict[Attribute, list[Statement]]) -> Iterator[News]:
        database, reader, records = self._database, self._reader, self._records_of(thing)
        known: dict[Attribute, list[Statement]] = defaultdict(list)
        for record in records:
            for attribute, statements in statements_about(database, reader, record).items():
                known[attribute] += (item for item in statements if item.document not in self._headings)
        rulings = [ruling for record in records for ruling in rulings_on(database, reader, record)]
        is_known = any(known.values())
        name = hits(database, records[:1])[0]["name"] if records else thing.name
        for attribute, statements in told.items():
            decided = [(row.decision, said) for row, said in rulings if said.claim.attribute is attribute]
            values = merge_statements(attribute, known[attribute], reader, decided)
            rejections = [ruling for ruling in decided if ruling[0] == "reject"]
            for merged in merge_statements(attribute, statements, reader, rejections):
                kind, reason, shown = self._judge(merged, values)
                reason = reason if is_known else "the store has no record of this thing"
                yield self._news(kind, name, merged, shown, reason)

    def _judge(self, merged: Merged, values: list[Merged]) -> tuple[str, str, list[Merged]]:
        standing = [value for value in values if value.status in STANDING and value.claim.item is not None]
        if merged.status == REJECTED:
            return "contradicted", "a decision rejects this value", standing
        if agreeing := [value for value in standing if self._agree(merged, value)]:
            return "confirmed", "the store has", agreeing
        if rivals := [value for value in standing if self._are_rivals(merged, value)]:
            return "contradicted", "the store has", rivals
        return "new", "the store has only" if standing else "the store has no such value", standing

    def _agree(self, new: Merged, known: Merged) -> bool:
        target = new.statements[0].target
        return bool(target and target == known.statements[0].target) or self._reader.agree(new.claim, known.claim)

    def _are_rivals(self, new: Merged, known: Merged) -> bool:
        attribute, kind = new.claim.attribute, type_of(new.claim.attribute)
        if new.claim.item is None or not kind.is_measured:
            return new.claim.item is not None and self._reader.is_exclusive(attribute)
        is_same_sense = any(self._reader.is_single(attribute, sense) for sense in new.senses & known.senses)
        return is_same_sense and kind.conflicts(new.claim.item, known.claim.item, TOLERANCE)

    def _news(self, kind: str, name: str, merged: Merged, known: list[Merged], reason: str) -> News:
        claim, first = merged.claim, merged.statements[0]
        assert first.evidence
        shown = (
            shown_value(value.claim.value._asdict() | {"text": value.claim.text, "sense": value.sense})
            for value in known
        )
        heading = self._headings[first.document]
        return News(
            *(kind, name, claim.attribute.name, claim.text, value_text(claim.value.value) or None, *claim.value[1:]),
            *("; ".join(shown) or None, reason, merged.status, len(merged.independent), merged.confidence),
            first.evidence.sentence,
            *(str(heading["id"]), heading["title"], heading["url"], heading["date"]),
        )
