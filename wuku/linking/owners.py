"""From the owner layer's scores to things, subjects, links, and the confidence of each whole fact.

Each span has a distribution over its candidates for owning, and each name one more for each relation. A thing's
probability is the sum over its mentions, as in end-to-end coreference.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wuku.linking.pairs import FIRST_SPAN, NOTHING, TITLE, Pairs, Roles
from wuku.records import Link, Span
from wuku.text.normalising import key_of, normalise

_SAME_THING = 0.7  # to join two things gives facts to the wrong one; to leave them apart only shortens a name
_LEAST_LINK = 0.1
_NO_THING = -1


class Choice(NamedTuple):
    """The likeliest owner of a value, or the other end of a name's relation."""

    span: Span
    label: str
    thing: int
    probability: float


class Reading(NamedTuple):
    choices: list[Choice]
    evidence: np.ndarray  # (choices, len(UNCALIBRATED)): what a fact's confidence is a logistic function of
    subjects: dict[int, str]


# Weights of: the log-odds of span and owner together; the log of the confidence in the owner's name; the log of how
# often the document states the fact; being a relation; and a constant.
UNCALIBRATED = (1.0, 0.0, 0.0, 0.0, 0.0)


def probabilities(scores: np.ndarray, pairs: Pairs) -> np.ndarray:
    """A softmax over each span's pairs, for each column of (pairs, 1 + relations) scores."""
    firsts, rows = pairs.firsts, pairs.spans - FIRST_SPAN
    scores = np.where(pairs.allowed, scores, -np.inf)
    weights = np.exp(scores - np.maximum.reduceat(scores, firsts)[rows])
    return weights / np.add.reduceat(weights, firsts)[rows]


def read_owners(title: str | None, spans: Sequence[Span], pairs: Pairs, scores: np.ndarray, roles: Roles) -> Reading:
    """Group the names into things, setting their `thing` and `subject`, and choose owners. Nothing else is changed."""
    chances = probabilities(scores, pairs)
    bounds = [*pairs.firsts.tolist(), len(chances)]
    candidates, columns = pairs.candidates.tolist(), chances.T.tolist()
    keys = [key_of(normalise(span.text)) for span in spans]
    spellings: list[str | int] = [NOTHING, TITLE, *keys]  # of the candidates
    things: dict[str | int, int] = {TITLE: 0} | ({key_of(normalise(title)): 0} if title else {})  # by spelling

    def likeliest(index: int, column: int, but: int = _NO_THING) -> tuple[int, float]:
        totals: dict[int, float] = defaultdict(float)
        for pair in range(bounds[index] + 1, bounds[index + 1]):
            totals[things.get(spellings[candidates[pair]], _NO_THING)] += columns[column][pair]
        totals.pop(_NO_THING, None)
        totals.pop(but, None)
        return max(totals.items(), key=lambda total: total[1], default=(_NO_THING, 0.0))

    mentions: dict[int, list[Span]] = defaultdict(list)
    for index, span in enumerate(spans):
        if roles.can_own(span):
            thing, probability = (things[keys[index]], 1.0) if keys[index] in things else likeliest(index, 0)
            if probability < _SAME_THING:
                if span.label in roles.aliases:  # its owner may come later, and by itself it makes no thing
                    continue
                thing = len(mentions) + (0 not in mentions)
            things[keys[index]] = thing
            mentions[thing] += [span] if span.label in roles.names else []
    subjects = {thing: _fullest(names) for thing, names in mentions.items() if names} | ({0: title} if title else {})

    choices, values = [], []
    may_link = np.add.reduceat(chances * (pairs.candidates != NOTHING)[:, None], pairs.firsts) >= _LEAST_LINK
    for index, span in enumerate(spans):
        if span.label in roles.names:
            span.thing = own = things[keys[index]]
            span.subject = subjects[own]
            found = [
                (Choice(span, relation, *likeliest(index, column, own)), str(own))
                for column, relation in enumerate(roles.relations, 1)
                if may_link[index, column]
            ]
        else:
            found = [(Choice(span, span.label, *likeliest(index, 0)), keys[index])]
        for choice, value in found:
            if choice.probability > (_LEAST_LINK if span.label in roles.names else 0):
                choices.append(choice)
                values.append(value)
    sureness = {thing: max((name.confidence or 0 for name in names), default=1) for thing, names in mentions.items()}
    return Reading(choices, _evidence(choices, values, sureness | {0: 1.0}), subjects)


def _fullest(names: list[Span]) -> str:
    """The longest, of those that are nearly as sure as the surest: an unsure name often has a word too many."""
    surest = max(name.confidence or 0 for name in names)
    return max((name.text for name in names if (name.confidence or 0) >= 0.8 * surest), key=len)


def _evidence(choices: list[Choice], values: list[str], sureness: dict[int, float]) -> np.ndarray:
    facts = [(choice.thing, choice.label, value) for choice, value in zip(choices, values, strict=True)]
    times, rows = Counter(facts), []
    for (span, label, thing, probability), fact in zip(choices, facts, strict=True):
        is_link = label != span.label
        of_span = sureness[span.thing or 0] if is_link else span.confidence or 0
        rows.append((of_span * probability, sureness[thing], times[fact], is_link))
    joint, named, stated, links = np.array(rows, float).reshape(-1, 4).T
    joint = joint.clip(1e-4, 1 - 1e-4)
    return np.stack([np.log(joint / (1 - joint)), np.log(named + 1e-4), np.log(stated), links, 0 * links + 1], axis=1)


def settle(reading: Reading, calibration: Sequence[float]) -> None:
    """Give each value its owner and the confidence of the whole fact, and each name its links."""
    confidences = (1 / (1 + np.exp(-reading.evidence @ np.array(calibration)))).round(4).tolist()
    for (span, label, thing, _), confidence in zip(reading.choices, confidences, strict=True):
        if label == span.label:
            span.thing, span.subject, span.confidence = thing, reading.subjects[thing], confidence
        else:
            span.links.append(Link(label, thing, reading.subjects[thing], confidence))
