"""From text to token ids with offsets.

A token is one character, a run of digits or letters, or a gap wider than one space. So the boundaries that spans need
are reachable, and no offset depends on the encoder's tokenizer, which only supplies one id for each token.
"""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from wuku.text.characters import LETTERS

_TOKEN = re.compile(rf"[0-9]{{1,40}}|[{LETTERS}]{{1,40}}|\n+| {{2,}}|\S")
# Chinese encoders know full-width punctuation best, and lack curly quotes.
_SPELLINGS = dict(zip(",;:()!?“”‘’…\n ", "，；：（）！？「」『』.。，", strict=True))
_MOST_REMEMBERED = 200_000


class Tokens(NamedTuple):
    ids: np.ndarray
    starts: list[int]
    ends: list[int]


def usual_spelling(token: str) -> str:
    return _SPELLINGS.get(token[0], token)


def split_tokens(normalised: str) -> list[str]:
    return _TOKEN.findall(normalised)


class Vocabulary:
    """`special` holds the ids of the unknown token and of those that open and close a sequence."""

    def __init__(self, tokenizer: Tokenizer, special: dict[str, int]) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self.tokenizer = tokenizer
        self.special = special
        self._ids: dict[str, int] = {}

    def tokenise(self, normalised: str, ranges: Iterable[tuple[int, int]] = ()) -> Tokens:
        """With `ranges`, only what lies in them."""
        matches = [match for edges in ranges or [(0, len(normalised))] for match in _TOKEN.finditer(normalised, *edges)]
        known = self._ids
        ids = [known.get(match[0]) or self.look_up(match[0]) for match in matches]
        return Tokens(np.array(ids, np.int64), [match.start() for match in matches], [match.end() for match in matches])

    def frame(self, ids: np.ndarray) -> np.ndarray:
        return np.concatenate(([self.special["open"]], ids, [self.special["close"]]))

    def look_up(self, token: str) -> int:
        plain = "".join(c for c in unicodedata.normalize("NFKD", token) if not unicodedata.combining(c))
        found = self.special["unknown"]
        for spelling in (usual_spelling(token), token, plain.lower(), plain.lower()[:1]):
            pieces = self.tokenizer.encode(spelling, add_special_tokens=False)
            # SentencePiece may put a bare word mark first
            ids = [number for number, piece in zip(pieces.ids, pieces.tokens, strict=True) if piece != "▁"]
            if ids and ids[0] != self.special["unknown"]:
                found = ids[0]
                break
        if len(self._ids) < _MOST_REMEMBERED:
            self._ids[token] = found
        return found
