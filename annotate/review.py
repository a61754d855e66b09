"""Choosing the entries whose correction would teach a model most for the reading that it costs."""

from collections import Counter
from collections.abc import Container, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from annotate.duplicates import group_entries, text_bands
from annotate.labeller import Labeller
from annotate.matching.gazetteer_builder import GazetteerBuilder
from annotate.readers import Readers
from wuku.linking.names import without_sense
from wuku.records import Document, Entry, Span
from wuku.table import Table
from wuku.text.normalising import key_of, normalise
from wuku.values.types import NAME

_OPENING_COST = 100  # what opening a document costs, in characters; or the shortest would always win
_UNSURE = 0.8
_RARE_SHARE = 0.01
_RARE_WEIGHT = 0.5
_CUE_WEIGHT = 0.5  # a rule that no infobox backs is wrong about as often as the model
_OWNER_WEIGHT = 0.5
_EXAMPLES = 3


class Pick(NamedTuple):
    document: Document  # with the model's spans
    score: float  # doubtful spans for each 100 characters of cost
    reasons: list[str]


class _Ruled(NamedTuple):
    spans: Sequence[Span] = ()  # the rules' labels
    confirmed: Container[int] = ()  # the starts of those that the infobox states


def rank_for_review(
    entries: Sequence[Entry], predictions: Sequence[Document], table: Table, corrected: Sequence[Document] = ()
) -> list[Pick]:
    """Texts, best first. `predictions` holds the model's document for each of the `entries`.

    For texts with no infobox, such as news, `entries` is empty, and the model's own doubts decide.
    Left out are those without text or outside the domain, those like a `corrected` one, and all but the best of each
    group of near-duplicates.
    """
    pairs = _with_rule_spans(entries, predictions, table) if entries else [(item, _Ruled()) for item in predictions]
    pairs = [(document, ruled) for document, ruled in pairs if document.text.strip()]
    counts = Counter(span.label for document, _ in pairs for span in document.spans)
    rare = {row.name for row in table.attributes if counts[row.name] < _RARE_SHARE * counts.total()}
    groups = _groups([*(document for document, _ in pairs), *corrected])
    done = set(groups[len(pairs) :])
    names = {row.name for row in NAME.attributes(table)}
    picks = [
        (_weigh(_with_things(document), ruled, rare, names), group)
        for (document, ruled), group in zip(pairs, groups, strict=False)
        if group not in done
    ]
    best: dict[int, Pick] = {}
    for pick, group in sorted(picks, key=lambda item: (-item[0].score, item[0].document.text)):
        best.setdefault(group, pick)
    return list(best.values())


def _with_rule_spans(
    entries: Sequence[Entry], predictions: Sequence[Document], table: Table
) -> list[tuple[Document, _Ruled]]:
    readers = Readers(table)
    gazetteer_builder = GazetteerBuilder(readers)
    labeller = Labeller(readers, gazetteer_builder.gazetteer(entries))
    pairs = zip(entries, predictions, strict=True)
    annotated = (
        (document, labeller.label(entry)) for entry, document in pairs if gazetteer_builder.is_in_domain(entry)
    )
    return [(document, _Ruled(annotation.spans, annotation.confirmed)) for document, annotation in annotated]


def _groups(documents: Sequence[Document]) -> list[int]:
    keys = [key_of(normalise(document.text)) for document in documents]
    # A text too short for bands is matched whole.
    bands = [text_bands(key) for key in keys]
    titles = [
        key_of(without_sense(normalise(document.title))) if document.title and len(band) else key
        for document, key, band in zip(documents, keys, bands, strict=True)
    ]
    return group_entries(titles, bands)


def _with_things(document: Document) -> Document:
    """A model with no owner layer gives only subjects. Numbered, they can be drawn and corrected like any owners."""
    if any(span.thing is not None for span in document.spans):
        return document
    numbers = {document.title: 0}
    spans = [
        replace(span, thing=numbers.setdefault(span.subject, len(numbers))) if span.subject else span
        for span in document.spans
    ]
    return replace(document, spans=spans)


def _unsure_owners(document: Document, ruled: _Ruled, names: set[str]) -> list[Span]:
    """Values with no owner, and those of the title's infobox that the model gives to other things only."""
    values = [span for span in document.spans if span.label not in names]
    of_title = {(span.label, span.text) for span in values if span.thing == 0}
    backed = {(span.label, span.text) for span in ruled.spans if span.start in ruled.confirmed} - of_title
    return _once(span for span in values if span.thing is None or (span.label, span.text) in backed)


def _weigh(document: Document, ruled: _Ruled, rare: set[str], names: set[str]) -> Pick:
    predicted = {(span.start, span.end, span.label) for span in document.spans}
    missed = _once(span for span in ruled.spans if (span.start, span.end, span.label) not in predicted)
    against_infobox = [span for span in missed if span.start in ruled.confirmed]
    against_cues = [span for span in missed if span.start not in ruled.confirmed]
    owners = _unsure_owners(document, ruled, names) if names else []
    links = [replace(s, label=x.relation, confidence=x.confidence) for s in document.spans for x in s.links]
    # A value's confidence is that of the whole fact, so a doubt between two owners lowers it too.
    unsure_first = sorted([*document.spans, *links], key=lambda span: span.confidence or 1)
    doubts = [(1 - span.confidence, span) for span in _once(unsure_first) if span.confidence is not None]
    # Each rare attribute counts once, or a list of specifications would outweigh everything.
    rarities = list({span.label: span for span in (*ruled.spans, *document.spans) if span.label in rare}.values())
    weight = sum(doubt for doubt, _ in doubts) + len(against_infobox)
    weight += _CUE_WEIGHT * len(against_cues) + _RARE_WEIGHT * len(rarities) + _OWNER_WEIGHT * len(owners)
    reasons = {
        "low confidence": [span for doubt, span in doubts if doubt > 1 - _UNSURE],
        "unsure owner": owners,
        "the infobox gives": against_infobox,
        "the rules give": against_cues,
        "rare": rarities,
    }
    told = [f"{reason}: {_examples(spans)}" for reason, spans in reasons.items() if spans]
    return Pick(document, 100 * weight / (len(document.text) + _OPENING_COST), told or ["nothing stands out"])


def _once(spans: Iterable[Span]) -> list[Span]:
    """A repeated fault teaches no more than its first."""
    firsts: dict[tuple[str, str], Span] = {}
    for span in spans:
        firsts.setdefault((span.label, span.text), span)
    return list(firsts.values())


def _examples(spans: list[Span]) -> str:
    worded = [f"{span.label}={span.text}" for span in spans]
    return ", ".join(worded[:_EXAMPLES]) + (f" and {len(worded) - _EXAMPLES} more" if worded[_EXAMPLES:] else "")
