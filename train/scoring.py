"""Exact-span precision, recall and F1."""

from collections import Counter
from collections.abc import Iterable, Sequence

from wuku.extraction.spans import SpanFinder
from wuku.records import Document, Span

OVERALL = "overall"

Scores = dict[str, dict[str, float]]


def score_finder(finder: SpanFinder, documents: Sequence[Document]) -> Scores:
    return score_spans(documents, (found.spans for found in finder.find([item.text for item in documents])))


def score_spans(documents: Sequence[Document], predictions: Iterable[list[Span]]) -> Scores:
    """Scores for each label and overall. A wrong span where the document doubts its label is not counted."""
    wanted: Counter[str] = Counter()
    found: Counter[str] = Counter()
    right: Counter[str] = Counter()
    for document, spans in zip(documents, predictions, strict=True):
        truth = {(span.start, span.end, span.label) for span in document.spans}
        wanted.update(label for _, _, label in truth)
        for span in spans:
            is_right = (span.start, span.end, span.label) in truth
            if is_right or not is_doubted(document, span):
                found[span.label] += 1
                right[span.label] += is_right
    return measures(right, found, wanted)


def measures(right: Counter[str], found: Counter[str], wanted: Counter[str]) -> Scores:
    scores = {label: _measure(right[label], found[label], wanted[label]) for label in sorted(wanted | found)}
    return scores | {OVERALL: _measure(right.total(), found.total(), wanted.total())}


def is_doubted(document: Document, span: Span) -> bool:
    return any(span.label in labels and start < span.end and span.start < end for start, end, labels in document.doubts)


def _measure(right: int, found: int, wanted: int) -> dict[str, float]:
    return {
        "precision": right / found if found else 0.0,
        "recall": right / wanted if wanted else 0.0,
        "f1": 2 * right / (found + wanted) if right else 0.0,
        "support": wanted,
    }


def format_scores(scores: Scores) -> str:
    rows = [
        f"{row['precision']:9.3f} {row['recall']:7.3f} {row['f1']:6.3f} {row['support']:8}  {label}"
        for label, row in scores.items()
    ]
    return "\n".join(["precision  recall     F1  support  label", *rows])
