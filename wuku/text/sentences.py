"""Sentence and clause boundaries, in source or normalised text.

A sentence ends at a stop or a line break. A clause also ends at a comma or semicolon, but not at the comma of 1,000 or
at one inside brackets.
"""

import re
from collections.abc import Iterator

_STOPS, _PAUSES = "。！？!?", "，,；;"
SENTENCE_ENDS = _STOPS + "\n"
CLAUSE_ENDS = SENTENCE_ENDS + _PAUSES

_CLOSERS = "[”’」』）)]*"
_BRACKETED = f"[^()（）{SENTENCE_ENDS}]{{0,200}}"
_IN_SENTENCE = f"[^{SENTENCE_ENDS}]"
_IN_CLAUSE = rf"(?:[(（]{_BRACKETED}[)）]|[^{CLAUSE_ENDS}]|(?<=\d)[,，](?=\d{{3}}(?!\d|年)))"
_IN_REVERSED_CLAUSE = rf"(?:[)）]{_BRACKETED}[(（]|[^{CLAUSE_ENDS}]|(?<=\d{{3}})(?<![\d年]\d{{3}})[,，](?=\d))"
_SENTENCE = re.compile(rf"\S{_IN_SENTENCE}*(?:[{_STOPS}]+{_CLOSERS})?")
_CLAUSE = re.compile(rf"(?:(?=\S){_IN_CLAUSE}|\S){_IN_CLAUSE}*(?:[{_STOPS}{_PAUSES}]+{_CLOSERS})?")
_SENTENCE_WORDS, _CLAUSE_WORDS, _REVERSED_CLAUSE_WORDS = (
    re.compile(f"{unit}+") for unit in (_IN_SENTENCE, _IN_CLAUSE, _IN_REVERSED_CLAUSE)
)
_REACH = 200  # keeps the work for one position bounded in a text without punctuation


def split_sentences(text: str, commas: bool = False) -> list[tuple[int, int]]:
    """Give the (start, end) of each sentence. Only white space lies between them, and none holds a line break.

    With `commas`, give clauses instead.
    """
    pattern = _CLAUSE if commas else _SENTENCE
    return [(match.start(), match.start() + len(match[0].rstrip())) for match in pattern.finditer(text)]


def split_clauses(text: str) -> Iterator[tuple[int, int]]:
    """The (start, end) of each clause's words, without the mark that ends it."""
    return (match.span() for match in _CLAUSE_WORDS.finditer(text))


def _run(pattern: re.Pattern[str], text: str) -> int:
    words = pattern.match(text)
    return words.end() if words else 0


def clause_start(text: str, position: int, reach: int = _REACH) -> int:
    """Where the clause opens that runs up to a position, at most `reach` characters before it."""
    return position - _run(_REVERSED_CLAUSE_WORDS, text[max(0, position - reach) : position][::-1])


def clause_end(text: str, position: int, reach: int = _REACH) -> int:
    """The place of the mark that ends the clause which runs on from a position, at most `reach` characters later."""
    return position + _run(_CLAUSE_WORDS, text[position : position + reach])


def sentence_start(text: str, position: int, reach: int = _REACH) -> int:
    return position - _run(_SENTENCE_WORDS, text[max(0, position - reach) : position][::-1])


def sentence_end(text: str, position: int, reach: int = _REACH) -> int:
    return position + _run(_SENTENCE_WORDS, text[position : position + reach])
