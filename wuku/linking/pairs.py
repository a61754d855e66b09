"""The pairs of a span and a candidate owner that the owner layer scores, with their features.

A span's candidates are nothing, the title, the document's first name, and the nearest mention of each of the last and
next few spellings. So a name can lie any distance away, and yet the pairs grow only with the number of spans.

Fitted models depend on these features: to change one is to change the model format.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from wuku.records import Span
from wuku.table import Table
from wuku.text.normalising import key_of
from wuku.text.sentences import split_sentences
from wuku.values.types import types_by_label

NOTHING, TITLE, FIRST_SPAN = 0, 1, 2  # candidates are numbered with these two before the spans
FEATURES, BUCKETS = 13, 32

_EARLIER, _LATER = 24, 6  # spellings
_NEIGHBOURHOOD = 20  # names on either side, among which a spelling is counted
_LONGEST_NAME = 60
_EQUAL = 1
_DESIGNATIONS = (re.compile("[a-z]*[0-9][a-z0-9]*"), re.compile("[0-9]+"))  # whole, and their numbers
_STEPS = np.array([1, 2, 3, 4, 5, 7, 10, 16, 26, 45, 80, 160, 400, 1200])


class Roles(NamedTuple):
    """What the owner layer needs of a table."""

    names: frozenset[str]
    aliases: frozenset[str]  # values that are also names of their owner
    relations: tuple[str, ...]

    @classmethod
    def of(cls, table: Table, relations: Iterable[str] = ()) -> "Roles":
        types = types_by_label(table).items()
        names = frozenset(label for label, kind in types if kind.is_subject)
        return cls(names, frozenset(label for label, kind in types if kind.is_other_name), tuple(relations))

    def can_own(self, span: Span) -> bool:
        return span.label in self.names or span.label in self.aliases


class Pairs(NamedTuple):
    """Sorted by span. Each span's first pair is with NOTHING."""

    spans: np.ndarray  # (pairs,): numbered as candidates are
    candidates: np.ndarray  # (pairs,)
    features: np.ndarray  # (pairs, FEATURES), each below BUCKETS
    labels: np.ndarray  # (pairs, 2): of the span and the candidate, also after NOTHING and TITLE
    allowed: np.ndarray  # (pairs, 1 + relations): whether the pair can be one of owning, and of each relation

    @property
    def firsts(self) -> np.ndarray:
        return np.flatnonzero(self.candidates == NOTHING)


def make_pairs(title: str | None, text: str, spans: Sequence[Span], labels: Sequence[str], roles: Roles) -> Pairs:
    """`title` and `text` are normalised, and there is at least one span."""
    keys = ["", key_of(title or ""), *(key_of(text[s.start : s.end]) if roles.can_own(s) else "" for s in spans)]
    listed = list(_candidates(keys))
    own = np.repeat(np.arange(FIRST_SPAN, len(keys)), [len(row) for row in listed])
    other = np.fromiter((candidate for row in listed for candidate in row), np.int64, len(own))

    starts = np.array([0, 0, *(span.start for span in spans)])
    ends = np.array([0, 0, *(span.end for span in spans)])
    clauses, sentences = (np.array(split_sentences(text, commas), np.int64).reshape(-1, 2) for commas in (True, False))
    line_starts = np.array([0, *(match.end() for match in re.finditer("\n", text))])
    clause, sentence, line = (
        np.searchsorted(openings, starts, "right") for openings in (clauses[:, 0], sentences[:, 0], line_starts)
    )
    is_mention = np.array([False, False, *map(bool, keys[FIRST_SPAN:])])
    rank = np.cumsum(is_mention) - is_mention  # of mentions before each span
    is_later, is_span = other > own, other >= FIRST_SPAN
    sides = np.where(is_later, 1, -1)

    def signed(distances: np.ndarray) -> np.ndarray:
        return np.where(is_span, 16 + sides * (1 + _bucket(distances)), 0)

    def mentions_before(unit: np.ndarray) -> np.ndarray:
        """In the same sentence or line."""
        return np.minimum(2, rank - rank[np.searchsorted(unit, unit)])

    line_start = line_starts[line - 1]
    line_end = np.append(line_starts[1:] - 1, len(text))[line - 1]
    opens_line, is_heading = starts - line_start <= 2, (line_end - line_start) - (ends - starts) <= 4
    place = mentions_before(sentence) + 3 * (mentions_before(line) == 0) + 6 * opens_line + 12 * is_heading
    to_title = np.array([_likeness(key, keys[TITLE]) for key in keys])
    likeness = np.array([_likeness(keys[a], keys[b]) for a, b in zip(own.tolist(), other.tolist(), strict=True)])
    features = [
        signed(np.where(is_later, starts[other] - ends[own], starts[own] - ends[other])),
        *(signed(abs(unit[other] - unit[own])) for unit in (rank, clause, sentence, line)),
        np.where(is_span, 1 + place[other], 0),
        place[own],
        np.where(is_span, 1 + np.minimum(2, rank[other]) + 3 * (sentence[other] <= 1), 0),
        np.minimum(2, rank[own]) + 3 * _bucket(line[own] - 1).clip(max=7),
        _bucket(_counts_nearby(keys)[other]),
        to_title[other],
        np.full(len(own), _title_likeness(to_title[FIRST_SPAN:])),
        likeness,
    ]
    numbers = {label: number for number, label in enumerate(labels, FIRST_SPAN)}
    label = np.array([NOTHING, TITLE, *(numbers[span.label] for span in spans)])
    is_name = np.array([False, False, *(span.label in roles.names for span in spans)])[own]
    # A name is owned by an earlier name of its thing, and an alias by another spelling. Only a name has relations.
    can_own = np.where(is_name, ~is_later, (likeness != _EQUAL) | ~is_span)
    allowed = np.stack([can_own, *[is_name | (other == NOTHING)] * len(roles.relations)], axis=1)
    return Pairs(own, other, np.stack(features, axis=1), np.stack([label[own], label[other]], axis=1), allowed)


def _bucket(distances: np.ndarray) -> np.ndarray:
    return np.searchsorted(_STEPS, distances, "right")


def _candidates(keys: list[str]) -> Iterator[list[int]]:
    numbers = range(FIRST_SPAN, len(keys))
    first = next((number for number in numbers if keys[number]), len(keys))
    always = [NOTHING, TITLE] if keys[TITLE] else [NOTHING]
    later = list(_nearest(keys, reversed(numbers), _LATER))[::-1]
    for number, before, after in zip(numbers, _nearest(keys, numbers, _EARLIER), later, strict=True):
        yield always + before + after + ([first] if first < number and first not in before else [])


def _nearest(keys: list[str], numbers: Iterable[int], count: int) -> Iterator[list[int]]:
    """For each span, the last mention of each of the spellings that were passed last."""
    passed: dict[str, int] = {}
    for number in numbers:
        yield list(islice(reversed(passed.values()), count))
        if key := keys[number]:
            passed.pop(key, None)
            passed[key] = number


def _counts_nearby(keys: list[str]) -> np.ndarray:
    numbers = [number for number in range(FIRST_SPAN, len(keys)) if keys[number]]
    mentions = [keys[number] for number in numbers]
    counts = np.zeros(len(keys), np.int64)
    counts[numbers] = [
        mentions[max(0, rank - _NEIGHBOURHOOD) : rank + _NEIGHBOURHOOD].count(key) for rank, key in enumerate(mentions)
    ]
    return counts


def _title_likeness(likenesses: np.ndarray) -> int:
    """That of the name that is most like the title."""
    return int(likenesses[likenesses > 0].min(initial=BUCKETS - 1))


@lru_cache(maxsize=65536)
def _likeness(key: str, other: str) -> int:
    """0 if either is no name, then _EQUAL, and then more as their designations and their words differ."""
    if not key or not other or key == other:
        return _EQUAL if key and other else 0
    key, other = key[:_LONGEST_NAME], other[:_LONGEST_NAME]
    (codes, other_codes), (numbers, other_numbers) = (
        (set(p.findall(key)), set(p.findall(other))) for p in _DESIGNATIONS
    )
    if codes and other_codes:
        designations = 0 if codes == other_codes else 1 if codes & other_codes else 4 if numbers & other_numbers else 5
    else:
        designations = 3 if codes or other_codes else 2
    shared = set(pairwise(key)) & set(pairwise(other))
    words = 0 if key in other else 1 if other in key else 2 if key[:2] == other[:2] else 3 if shared else 4
    return 2 + 5 * designations + words
