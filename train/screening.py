"""Fitting the screen, by logistic regression on whether a clause holds a span."""

import random
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from train.batches import filled_batches
from wuku.network.screen import BITS, Screen, character_odds, features_of, spread
from wuku.records import Document
from wuku.text.normalising import normalise
from wuku.text.sentences import split_sentences

_PASSES, _RATE, _BATCH_CHARACTERS = 8, 0.15, 8000
_MOST_CHARACTERS = 5_000_000
_SPAN_WEIGHT, _DOUBT_WEIGHT = 2.0, 0.1  # of a clause with a span or a doubt, against one with neither
_HELD_OUT_EVERY = 10  # documents
_MOST_LOST = 0.02  # share of the spans of held-out documents.
_HIGHEST_THRESHOLD = -2.0  # where labels are regular, the held-out documents promise more than new text keeps
_LEAST_CLAUSES = 5000  # of each kind. With fewer, the screen knows too few words to be trusted with new text.


class _Labelled(NamedTuple):
    features: np.ndarray  # (characters, features)
    lengths: np.ndarray  # (clauses,)
    has_span: np.ndarray  # (clauses,)
    weights: np.ndarray  # (clauses,)


def fit_screen(documents: Sequence[Document], seed: int) -> Screen | None:
    """None if the documents are too few, or nearly all their clauses hold spans, or nearly none."""
    generator = random.Random(seed)
    distinct = list({item.text: item for item in documents if normalise(item.text).strip()}.values())
    generator.shuffle(distinct)
    chosen = next(filled_batches(distinct, _MOST_CHARACTERS, lambda item: len(item.text)), [])
    learned = [_labelled(item) for index, item in enumerate(chosen) if index % _HELD_OUT_EVERY]
    kinds = ([np.count_nonzero(item.weights == weight) for item in learned] for weight in (1, _SPAN_WEIGHT))
    if min(map(sum, kinds)) < _LEAST_CLAUSES:
        return None
    batches = [
        _Labelled(*map(np.concatenate, zip(*batch, strict=True)))
        for batch in filled_batches(learned, _BATCH_CHARACTERS, lambda item: len(item.features))
    ]
    screen = Screen(_adagrad([b for _ in range(_PASSES) for b in generator.sample(batches, len(batches))]), 0)
    scores = list(chain.from_iterable(_span_scores(screen, item) for item in chosen[::_HELD_OUT_EVERY]))
    if not scores:
        return None
    return screen._replace(threshold=min(_HIGHEST_THRESHOLD, float(np.quantile(scores, _MOST_LOST))))


def _holding(ranges: list[tuple[int, int]], places: list[int]) -> np.ndarray:
    return (np.searchsorted([start for start, _ in ranges], places, "right") - 1).clip(min=0)


def _labelled(document: Document) -> _Labelled:
    normalised = normalise(document.text)
    clauses = split_sentences(normalised, commas=True)
    has_span, weights = np.zeros(len(clauses), bool), np.ones(len(clauses))
    has_span[_holding(clauses, [span.start for span in document.spans])] = True
    for doubt in document.doubts:
        first, last = _holding(clauses, [doubt.start, doubt.end - 1])
        weights[first : last + 1] = _DOUBT_WEIGHT
    lengths = np.diff([start for start, _ in clauses], append=len(normalised))
    features = features_of(normalised)[clauses[0][0] :].astype(np.int32)
    return _Labelled(features, lengths, has_span, np.where(has_span, _SPAN_WEIGHT, weights))


def _adagrad(batches: list[_Labelled]) -> np.ndarray:
    weights, squares = np.zeros(2**BITS, np.float32), np.ones(2**BITS, np.float32)
    for features, lengths, has_span, importance in batches:
        odds = character_odds(weights, features)
        totals = np.add.reduceat(odds, np.cumsum(lengths) - lengths)
        errors = importance * (totals / (1 + totals) - has_span)
        slopes = spread(np.repeat(errors / totals, lengths) * odds)  # (characters,)
        gradient = np.bincount(features.ravel(), np.repeat(slopes, features.shape[1]), 2**BITS).astype(np.float32)
        squares += gradient**2
        weights -= _RATE * gradient / np.sqrt(squares)
    return weights


def _span_scores(screen: Screen, document: Document) -> np.ndarray:
    normalised = normalise(document.text)
    sentences = split_sentences(normalised)
    return screen.scores(normalised, sentences)[_holding(sentences, [span.start for span in document.spans])]
