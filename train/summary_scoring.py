"""Precision, recall and F1 on summaries: short texts about their title, scored by exact spans.

Only the labels that the labelled file uses are scored, so a model may know more attributes than the file does.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from train.scoring import OVERALL, Scores, measures
from wuku.records import Document, Span
from wuku.table import Table
from wuku.values.types import NAME

NAMES, ATTRIBUTES, FACTS = "names", "attributes", "facts"

_Place = tuple[int, int, int, str]  # the document's number, start, end, label


def is_about_title(document: Document, span: Span) -> bool:
    return bool(document.title) and (span.subject == document.title or span.subject is None and span.thing == 0)


def score_summaries(documents: Sequence[Document], predictions: Iterable[Iterable[Span]], table: Table) -> Scores:
    """Scores for each attribute; for names; for all attributes; for those given to the title ("facts"); and overall."""
    wanted = _places(documents, (document.spans for document in documents))
    found = _places(documents, predictions)
    names = {row.name for row in NAME.attributes(table)}
    attributes = {label for *_, label in wanted} - names

    def row(labels: Collection[str], of_title: bool = False) -> dict[str, float]:
        true, given = (
            {place for place, is_own in side.items() if place[-1] in labels and (is_own or not of_title)}
            for side in (wanted, found)
        )
        return measures(*(Counter(place[-1] for place in side) for side in (true & given, given, true)))[OVERALL]

    return {label: row({label}) for label in sorted(attributes)} | {
        NAMES: row(names),
        ATTRIBUTES: row(attributes),
        FACTS: row(attributes, of_title=True),
        OVERALL: row(names | attributes),
    }


def _places(documents: Sequence[Document], spans: Iterable[Iterable[Span]]) -> dict[_Place, bool]:
    return {
        (number, span.start, span.end, span.label): is_about_title(document, span)
        for number, (document, its_spans) in enumerate(zip(documents, spans, strict=True))
        for span in its_spans
    }
