"""The confidence of a whole fact: a logistic function of what speaks for and against it."""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wuku.linking.hedges import Hedges
from wuku.linking.owners import Reading
from wuku.records import Link
from wuku.table import Table
from wuku.text.normalising import key_of
from wuku.text.sentences import sentence_end, sentence_start
from wuku.values.types import COUNTRY, types_by_label

_LEAST_CHANCE = 1e-4
_OPENING = 1500  # characters


class Evidence(NamedTuple):
    """Of one fact; or the weight of each part of it."""

    odds: float  # the log-odds of the span and its owner together
    name: float  # the log of the confidence in the owner's surest name
    repeats: float  # the log of how often the document states the fact
    rivals: (
        float  # the log of how many sentences have given the attribute a new value: later ones are often of variants
    )
    depth: float  # how far into the document it stands, if its sentence does not name the owner
    is_link: float
    is_hedged: float
    constant: float = 1.0


# For a model with no corrections to calibrate on. docs/results.md says how they were chosen.
USUAL_WEIGHTS = Evidence(
    odds=0.5, name=0.8, repeats=0.3, rivals=-1.6, depth=-1.1, is_link=0.5, is_hedged=-4.0, constant=0.45
)


class EvidenceFinder:
    def __init__(self, table: Table) -> None:
        self._hedges, self._countries = Hedges(table), table.countries
        operators = {row.name for row in COUNTRY.attributes(table)[1:]}  # the first is the origin
        self._has_one_value = {label for label, kind in types_by_label(table).items() if kind.is_parsed} - operators

    def find(self, reading: Reading, normalised: str) -> np.ndarray:
        """(choices, parts of Evidence)"""
        sureness = {thing: max(name.confidence or 0 for name in names) for thing, names in reading.names.items()}
        sureness[0] = 1.0
        starts = {thing: [name.start for name in names] for thing, names in reading.names.items()}
        facts = []
        for span, label, thing, _ in reading.choices:
            words = normalised[span.start : span.end]
            facts.append(
                (thing, label, self._countries.get(words) or key_of(words) if label == span.label else span.thing)
            )
        repeats = Counter(facts)
        ranks: dict[tuple[int, str], dict[object, int]] = defaultdict(dict)
        stated_in: dict[tuple[int, str], set[int]] = defaultdict(set)
        rows = []
        for (span, label, thing, probability), fact in zip(reading.choices, facts, strict=True):
            is_link = label != span.label
            joint = probability * (sureness[span.thing or 0] if is_link else span.confidence or 0)
            joint = min(max(joint, _LEAST_CHANCE), 1 - _LEAST_CHANCE)
            edges = sentence_start(normalised, span.start), sentence_end(normalised, span.end)
            earlier = stated_in[thing, label]  # the values of one sentence, as of empty and full weight, are no rivals
            if fact[2] not in ranks[thing, label]:
                earlier.add(edges[1])
            rank = ranks[thing, label].setdefault(fact[2], len(earlier) - 1) if label in self._has_one_value else 0
            first, last = (bisect_left(starts.get(thing, ()), edge) for edge in edges)
            evidence = Evidence(
                odds=math.log(joint / (1 - joint)),
                name=math.log(sureness[thing] + _LEAST_CHANCE),
                repeats=math.log(repeats[fact]),
                rivals=math.log1p(rank),
                depth=min(1.0, span.start / _OPENING) * (first == last),
                is_link=is_link,
                is_hedged=bool(self._hedges.find(normalised, span.start, span.end, label)),
            )
            rows.append(evidence)
        return np.array(rows, float).reshape(-1, len(Evidence._fields))


def settle(reading: Reading, evidence: np.ndarray, weights: Sequence[float]) -> None:
    """Give each value its owner and the confidence of the whole fact, and each name its links."""
    confidences = (1 / (1 + np.exp(-evidence @ np.array(weights)))).round(4).tolist()
    for (span, label, thing, _), confidence in zip(reading.choices, confidences, strict=True):
        if label == span.label:
            span.thing, span.subject, span.confidence = thing, reading.subjects[thing], confidence
        else:
            span.links.append(Link(label, thing, reading.subjects[thing], confidence))
