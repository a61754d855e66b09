"""word2vec vectors, read from a file or trained with gensim."""

import sys
from collections.abc import Container, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from wuku.errors import InputError, WukuError, needing_extra
from wuku.io.files import read_lines
from wuku.text.normalising import normalise

Vectors = dict[str, np.ndarray]

_TOKENS_TO_TRAIN_ON, _MOST_PASSES = 1_000_000, 20


def read_vectors(path: Path, lexicon: Container[str]) -> Vectors:
    """The vectors of single characters and of the lexicon's words; a large file's others would only fill memory."""
    vectors: Vectors = {}
    for word, vector in _binary_rows(path) if path.suffix.lower() == ".bin" else _text_rows(path):
        normalised = normalise(word)
        if (len(normalised) == 1 or normalised in lexicon) and (word == normalised or normalised not in vectors):
            vectors[normalised] = vector
    if not vectors:
        raise InputError(path, None, "has no vector for any single character, nor for a word of the lexicon")
    return vectors


def _text_rows(path: Path) -> Iterator[tuple[str, np.ndarray]]:
    width, promised, count = 0, None, 0
    for number, line in read_lines(path):
        cells = line.replace("\t", " ").rstrip().split(" ")  # not split(): a wide space can be a word
        if len(cells) == 2 and not count and all(map(str.isdecimal, cells)):
            promised, width = map(int, cells)
        elif line.strip():
            width, count = width or len(cells) - 1, count + 1
            try:
                vector = np.array(cells[-width:], np.float32)
            except ValueError as error:
                raise InputError(path, number, f"is not a word and its numbers: {line[:40]!r}") from error
            if len(cells) <= width or not width or not np.isfinite(vector).all():
                raise InputError(path, number, f"needs a word and {width or 'its'} finite numbers")
            yield " ".join(cells[:-width]), vector
    if promised and count < promised:
        raise InputError(
            path, None, f"is cut off: it has {count} of the {promised} vectors that its first line promises"
        )


def _gensim() -> Any:
    if sys.version_info >= (3, 14) and not find_spec("gensim"):
        raise WukuError("gensim has no release for this Python; use 3.11 to 3.13, or give --vectors a text file")
    with needing_extra("baselines"):
        import gensim.models
    return gensim.models


def _binary_rows(path: Path) -> Iterator[tuple[str, np.ndarray]]:
    try:
        stored = _gensim().KeyedVectors.load_word2vec_format(str(path.resolve()), binary=True, unicode_errors="replace")
    except (ValueError, EOFError) as error:
        raise InputError(path, None, f"is not in word2vec's binary format ({error})") from error
    return zip(stored.index_to_key, stored.vectors, strict=True)


def train_vectors(sentences: Sequence[list[str]], width: int, seed: int) -> Vectors:
    """Skip-gram vectors, on one thread so that a seed repeats them."""
    passes = min(_MOST_PASSES, 1 + _TOKENS_TO_TRAIN_ON // sum(map(len, sentences)))
    model = _gensim().Word2Vec(sentences, vector_size=width, sg=1, min_count=1, epochs=passes, seed=seed, workers=1)
    return dict(zip(model.wv.index_to_key, model.wv.vectors, strict=True))


def embedding_matrix(words: Sequence[str], vectors: Vectors, seed: int) -> np.ndarray:
    """A row for each word: its vector, centred and at unit variance, or else small noise."""
    width = len(next(iter(vectors.values())))
    matrix = np.random.default_rng(seed).normal(0, 0.3, (len(words), width)).astype(np.float32)
    if rows := [row for row, word in enumerate(words) if word in vectors]:
        known = np.stack([vectors[words[row]] for row in rows])
        known -= known.mean(axis=0)
        matrix[rows] = known / (known.std() or 1)
    return matrix
