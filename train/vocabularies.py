"""The tokens and words of the models that have no pretrained encoder."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer
from tokenizers.models import WordLevel

from train.vectors import Vectors, embedding_matrix
from wuku.errors import InputError
from wuku.io.files import read_lines
from wuku.network.embeddings import UNKNOWN_ID
from wuku.network.lattice import LONGEST_WORD, Lexicon, word_keys
from wuku.network.tokens import Vocabulary, split_tokens, usual_spelling
from wuku.text.normalising import normalise

_SPECIAL = ["[PAD]", "[UNK]", "[CLS]", "[SEP]"]


def spelled_tokens(normalised: str) -> list[str]:
    return [usual_spelling(token).lower() for token in split_tokens(normalised)]


def make_vocabulary(sentences: Iterable[list[str]], characters: Iterable[str] = ()) -> tuple[Vocabulary, list[str]]:
    """With its tokens in order. A run of digits or letters that comes only once is read as its first character."""
    counts = Counter(token for sentence in sentences for token in sentence)
    known = {token if count > 1 else token[0] for token, count in counts.items()} | {token[0] for token in counts}
    tokens = _SPECIAL + sorted(known.union(characters))
    tokenizer = Tokenizer(WordLevel({token: number for number, token in enumerate(tokens)}, _SPECIAL[UNKNOWN_ID]))
    return Vocabulary(tokenizer, {"unknown": UNKNOWN_ID, "open": 2, "close": 3}), tokens


def read_lexicon(name: str) -> set[str]:
    """The first field of each line, as in jieba's dictionaries; with no name, jieba's own words."""
    if not name:
        import jieba

        name = str(Path(jieba.__file__).with_name("dict.txt"))
    words = {
        normalise(line).replace(",", " ").split(None, 1)[0] for _, line in read_lines(Path(name)) if line.strip(" \t,")
    }
    if not (words := {word for word in words if len(word) > 1}):
        raise InputError(name, None, "has no word of two or more characters")
    return words


def make_lexicon(words: set[str], vocabulary: Vocabulary, vectors: Vectors, seed: int) -> Lexicon:
    """A word without a vector shares one with the others of its length: that it is a word still says much."""
    by_length: dict[int, dict[str, np.ndarray]] = {}
    for word in sorted(words):
        ids = vocabulary.tokenise(word).ids
        if 2 <= len(ids) <= LONGEST_WORD and UNKNOWN_ID not in ids:
            by_length.setdefault(len(ids), {})[word] = ids
    own: Sequence[str] = [word for group in by_length.values() for word in group if word in vectors]
    own_rows = {word: row for row, word in enumerate(own, LONGEST_WORD + 1)}
    rows = {
        key: own_rows.get(word, length)
        for length, group in by_length.items()
        for word, key in zip(group, word_keys(np.stack(list(group.values()))).tolist(), strict=True)
    }
    matrix = embedding_matrix([""] * (LONGEST_WORD + 1) + list(own), vectors, seed)
    lexicon = Lexicon(len(rows), *matrix.shape)
    keys = sorted(rows)
    parts = {"keys": keys, "rows": [rows[key] for key in keys], "embedding.weight": matrix}
    lexicon.load_state_dict({name: torch.as_tensor(part) for name, part in parts.items()})
    return lexicon
