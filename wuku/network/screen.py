"""The screen: a cheap pass that chooses what the network reads. Most of a news text holds no span.

Each character has the summed weights of the n-grams that start near it. With s those sums, the odds that a stretch
holds a span are sum(exp(s)). A sentence is read if its odds, divided by its length, reach a threshold.

Fitted models depend on these features: to change one is to change the model format.
"""

import re
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np

from wuku.network.ngrams import hash_columns
from wuku.text.sentences import SENTENCE_ENDS, split_sentences

BITS = 18  # of a feature's number

_NEAR = np.ones(5, np.float32)
_BIAS, _LIMIT = -5.0, 30.0
_FIRST_IDEOGRAPH = 0x3400
_SHORT = 200  # characters. To skip part of a shorter text saves next to nothing.
_STOP = re.compile(f"[{SENTENCE_ENDS}]")


def features_of(normalised: str) -> np.ndarray:
    """(characters, 4): the numbers of the n-grams that start at each, the longer ones in coarser classes."""
    codes = np.frombuffer((normalised + "   ").encode("utf-32-le", "surrogatepass"), np.uint32).astype(np.int64)
    characters = np.where((codes >= ord("0")) & (codes <= ord("9")), ord("0"), codes)
    unlettered = np.where(((codes | 32) >= ord("a")) & ((codes | 32) <= ord("z")), ord("a"), characters)
    shapes = np.minimum(unlettered, _FIRST_IDEOGRAPH)
    keys = [
        hash_columns([*(values[at : at + len(normalised)] for at in range(size)), np.zeros(1, np.int64)], size)
        for size, values in enumerate((characters, characters, unlettered, shapes), 1)
    ]
    return (np.stack(keys, axis=1) >> (64 - BITS)) & (2**BITS - 1)


def spread(values: np.ndarray) -> np.ndarray:
    """The sum of the values near each."""
    return np.convolve(values, _NEAR)[len(_NEAR) // 2 :][: len(values)]


def character_odds(weights: np.ndarray, features: np.ndarray) -> np.ndarray:
    return np.exp((spread(weights[features].sum(axis=1)) + _BIAS).clip(-_LIMIT, _LIMIT))


class Screen(NamedTuple):
    weights: np.ndarray  # (2 ** BITS,)
    threshold: float

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray]) -> "Screen":
        return cls(arrays["weights"].astype(np.float32).reshape(2**BITS), arrays["threshold"].item())

    def arrays(self) -> dict[str, np.ndarray]:
        return {"weights": self.weights.astype(np.float16), "threshold": np.array([self.threshold])}

    def scores(self, normalised: str, sentences: list[tuple[int, int]]) -> np.ndarray:
        """The highest threshold at which each sentence is read."""
        odds = np.add.reduceat(character_odds(self.weights, features_of(normalised)), [start for start, _ in sentences])
        scores = np.log(odds / [end - start for start, end in sentences])
        # The first sentence names the subject. Headings, rows and list items get their meaning from those around them.
        scores[[not index or not _STOP.search(normalised, *edges) for index, edges in enumerate(sentences)]] = _LIMIT
        return scores

    def choose(self, normalised: str) -> list[tuple[int, int]]:
        """The ranges to read, in order: each a sentence with the white space after it."""
        if len(normalised) < _SHORT or not (sentences := split_sentences(normalised)):
            return [(0, len(normalised))]
        ranges = pairwise([*(start for start, _ in sentences), len(normalised)])
        return list(compress(ranges, self.scores(normalised, sentences) >= self.threshold))
