"""Fitting the weights that turn a fact's evidence into the chance that it is right: a logistic regression."""

from collections.abc import Sequence

import numpy as np

from train.fact_scoring import Reference
from train.scoring import is_doubted
from wuku.extraction.spans import SpanFinder
from wuku.linking.confidence import USUAL_WEIGHTS, Evidence
from wuku.records import Document, Triple
from wuku.table import Table
from wuku.text.normalising import normalise

# Towards USUAL_WEIGHTS, so that a few facts move the weights little. That of a hedge stays: a denied or rumoured value
# is the worst kind of error, and too rare in any labelled sample to outweigh the false alarms.
_PULL = np.array([1e4 if name == "is_hedged" else 5.0 for name in Evidence._fields])
_NEWTON_STEPS = 25


def calibrate(finder: SpanFinder, documents: Sequence[Document], table: Table) -> list[float]:
    """`documents` are labelled with things, and were not learned from."""
    assert finder.owners
    evidence, is_right = [np.zeros((0, len(USUAL_WEIGHTS)))], []
    for document, (spans, vectors) in zip(documents, finder.find([item.text for item in documents]), strict=True):
        if not spans:
            continue
        reference = Reference(document, table)
        normalised = normalise(document.text)
        reading = finder.owners.read(document.title, normalised, spans, vectors)
        rows = finder.owners.evidence.find(reading, normalised)
        # A fact is given with the confidence of its surest statement, so that is the one to judge.
        surest = {}
        for index in np.argsort(rows @ USUAL_WEIGHTS):
            span, label, thing, _ = reading.choices[index]
            if not is_doubted(document, span):
                surest[reference.key(Triple(reading.subjects[thing], label, span.text))] = index
        evidence.append(rows[list(surest.values())])
        is_right += [fact in reference.facts for fact in surest]
    return logistic_regression(np.concatenate(evidence), np.array(is_right), np.array(USUAL_WEIGHTS), _PULL).tolist()


def logistic_regression(inputs: np.ndarray, truth: np.ndarray, prior: np.ndarray, pull: np.ndarray) -> np.ndarray:
    weights = np.zeros(len(prior))  # from here, Newton's steps do not overshoot
    for _ in range(_NEWTON_STEPS):
        chances = 1 / (1 + np.exp(-inputs @ weights))
        slope = inputs.T @ (chances - truth) + pull * (weights - prior)
        curvature = (inputs.T * chances * (1 - chances)) @ inputs + np.diag(pull)
        weights -= np.linalg.solve(curvature, slope)
    return weights
