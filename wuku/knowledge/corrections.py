"""The documents that the keeper has judged, as labelled data for `train fit --corrected`."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from wuku.errors import WukuError, warn
from wuku.io.jsonl import to_document, write_records
from wuku.io.layout import plain_words
from wuku.knowledge.sources import stored_sources
from wuku.records import Document, Link, Span

# Once the keeper has set or accepted a value, the values that it puts in dispute are wrong too.
_JUDGED = """
SELECT mentions.document, spellings.name, evidence.attribute, coalesce(evidence.name, evidence.text),
    facts.status IN ('rejected', 'disputed')
FROM (SELECT DISTINCT thing FROM decisions) JOIN facts USING (thing) JOIN support USING (thing, rank)
JOIN evidence ON evidence.mention = support.mention AND evidence.id = support.evidence
JOIN mentions ON mentions.id = support.mention JOIN spellings ON spellings.id = mentions.spelling
WHERE evidence.key IS NULL AND (facts.decision IS NOT NULL OR facts.status = 'disputed' AND EXISTS (
    SELECT 1 FROM facts AS decided
    WHERE decided.attribute = facts.attribute AND decided.thing = facts.thing AND decided.decision IN ('set', 'accept')
))
"""

Wrong = set[tuple[str, str, str]]  # subject, attribute and words


def write_corrections(database: sqlite3.Connection, output: Path) -> int:
    """Write each document that states an accepted or a rejected value, without the rejected ones. Return how many."""
    wrong: dict[int, Wrong] = defaultdict(set)
    for document, subject, attribute, words, is_wrong in database.execute(_JUDGED):
        wrong[document].update([(subject, attribute, words)] if is_wrong else ())
    documents = [document for number in sorted(wrong) for document in _corrected(database, number, wrong[number])]
    if not wrong:
        raise WukuError("no decision accepts, sets or rejects a value that came from a sentence")
    rows = "came as rows of facts, which lack their text; merge what `wuku extract --format documents` writes"
    if not documents:
        raise WukuError(f"the documents of all the judged values {rows}")
    if len(documents) < len(wrong):
        warn(output, f"leaves out {len(wrong) - len(documents):,} documents that {rows}")
    return write_records(output, documents)


def _corrected(database: sqlite3.Connection, number: int, wrong: Wrong) -> Iterator[Document]:
    """Of several extractions of one text, the fullest."""
    records = [source.record for source in stored_sources(database, number) if "spans" in source.record]
    for record in sorted(records, key=lambda record: (len(record["spans"]), str(record)))[-1:]:
        document = to_document(record, 0, labelled=True)
        document.extra = {name: item for name, item in document.extra.items() if item is not None}
        document.spans = [
            Span(
                *(span.start, span.end, span.text, span.label, span.subject),
                thing=span.thing,
                links=[
                    Link(*link[:3])
                    for link in span.links
                    if ((link.subject or "").strip(), link.relation, span.subject or span.text) not in wrong
                ],
            )
            for span in document.spans
            if ((span.subject or "").strip(), span.label, plain_words(span.text)) not in wrong
        ]
        yield document
