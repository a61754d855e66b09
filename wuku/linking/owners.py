"""From the owner layer's scores to things, their subjects, and each span's likeliest owner.

Each span has a distribution over its candidates for owning, and each name one more for each relation. A thing's
probability is the sum over its mentions, as in end-to-end coreference.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wuku.linking.pairs import FIRST_SPAN, NOTHING, TITLE, Pairs, Roles
from wuku.records import Span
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
    names: dict[int, list[Span]]  # of each thing that the text names
    subjects: dict[int, str]


def probabilities(scores: np.ndarray, pairs: Pairs) -> np.ndarray:
    """A softmax over each span's pairs, for each column of (pairs, 1 + relations) scores."""
    firsts, rows = pairs.firsts, pairs.spans - FIRST_SPAN
    scores = np.where(pairs.allowed, scores, -np.inf)
    weights = np.exp(scores - np.maximum.reduceat(scores, firsts)[rows])
    return weights / np.add.reduceat(weights, firsts)[rows]


def read_owners(
    title: str | None,
    spans: Sequence[Span],
    pairs: Pairs,
    scores: np.ndarray,
    roles: Roles,
    title_spelling: str | None = None,
) -> Reading:
    """Group the names into things, setting their `thing` and `subject`, and choose owners. Nothing else is changed."""
    chances = probabilities(scores, pairs)
    bounds = [*pairs.firsts.tolist(), len(chances)]
    candidates, columns = pairs.candidates.tolist(), chances.T.tolist()
    keys = [key_of(normalise(span.text)) for span in spans]
    spellings: list[str | int] = [NOTHING, TITLE, *keys]  # of the candidates
    things: dict[str | int, int] = {TITLE: 0}  # by spelling
    things.update((key_of(normalise(name)), 0) for name in (title, title_spelling) if name)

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
            if span.label in roles.names:
                mentions[thing].append(span)
    subjects = {thing: _fullest(names) for thing, names in mentions.items()} | ({0: title} if title else {})

    choices = []
    may_link = np.add.reduceat(chances * (pairs.candidates != NOTHING)[:, None], pairs.firsts) >= _LEAST_LINK
    for index, span in enumerate(spans):
        if span.label in roles.names:
            span.thing = own = things[keys[index]]
            span.subject = subjects[own]
            for column, relation in enumerate(roles.relations, 1):
                if may_link[index, column] and (link := likeliest(index, column, own))[1] >= _LEAST_LINK:
                    choices.append(Choice(span, relation, *link))
        elif (owner := likeliest(index, 0))[1] > 0:
            choices.append(Choice(span, span.label, *owner))
    return Reading(choices, dict(mentions), subjects)


def _fullest(names: list[Span]) -> str:
    """The longest, of those that are nearly as sure as the surest: an unsure name often has a word too many."""
    surest = max(name.confidence or 0 for name in names)
    return max((name.text for name in names if (name.confidence or 0) >= 0.8 * surest), key=len)
