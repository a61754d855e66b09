"""Cutting labelled documents into sentences."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace

from wuku.records import Document, Doubt
from wuku.text.sentences import split_sentences


def into_sentences(document: Document, commas: bool = False) -> Iterator[Document]:
    """Each sentence as a document, with the id ID-1, ID-2 and so on. No cut falls inside a span or a doubt.

    Things keep the numbers that they have in the whole document.
    """
    marked = [(span.start, span.end) for span in document.spans] + [doubt[:2] for doubt in document.doubts]
    ranges: list[tuple[int, int]] = []
    for start, end in sorted(split_sentences(document.text, commas) + marked):
        if ranges and start < ranges[-1][1]:
            ranges[-1] = ranges[-1][0], max(end, ranges[-1][1])
        else:
            ranges.append((start, end))
    span_starts, doubts = [span.start for span in document.spans], sorted(document.doubts)
    for number, (start, end) in enumerate(ranges, 1):
        spans = document.spans[bisect_left(span_starts, start) : bisect_left(span_starts, end)]
        inside = doubts[bisect_left(doubts, (start,)) : bisect_left(doubts, (end,))]
        yield replace(
            document,
            id=f"{document.id}-{number}",
            text=document.text[start:end],
            spans=[replace(span, start=span.start - start, end=span.end - start) for span in spans],
            doubts=[Doubt(doubt.start - start, doubt.end - start, doubt.labels) for doubt in inside],
            triples=[],
        )
