"""Putting a network together from the parts that the settings name, or taking that of a fitted model."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

import torch

from train.architectures import ARCHITECTURES
from train.datasets import Dataset
from train.settings import FitSettings
from train.vectors import Vectors, embedding_matrix, read_vectors, train_vectors
from train.vocabularies import make_lexicon, make_vocabulary, read_lexicon, spelled_tokens
from wuku.errors import WukuError
from wuku.extraction.folder import ModelFolder
from wuku.io.inputs import read_input
from wuku.network import lattice
from wuku.network.embeddings import VECTORS, EncoderConfig, VectorEncoder
from wuku.network.tagger import Tagger
from wuku.network.tokens import Vocabulary
from wuku.text.normalising import normalise
from wuku.text.segmentation import cut
from wuku.text.sentences import split_sentences


class Assembly(NamedTuple):
    tagger: Tagger
    vocabulary: Vocabulary
    labels: list[str]
    window: int
    join_sentences: bool


def assemble(dataset: Dataset, settings: FitSettings) -> Assembly:
    torch.manual_seed(settings.seed)
    if settings.start_from:
        return _from_model(ModelFolder(Path(settings.start_from)), dataset.labels)
    embedding, context, boundary = ARCHITECTURES[settings.model]
    boundary = boundary if settings.boundary is None else settings.boundary
    shape = (2 * len(dataset.labels) + 1, settings.lstm_size, boundary)
    if embedding == "vectors":
        tagger, vocabulary = _on_vectors(dataset, settings, shape, context)
        return Assembly(tagger, vocabulary, dataset.labels, settings.window, settings.join_sentences)

    from train.encoders import load_encoder  # transformers takes seconds to import

    encoder, vocabulary = load_encoder(settings.encoder, settings.layers)
    window = min(settings.window, encoder.config.max_position_embeddings - 4)
    return Assembly(Tagger(encoder, *shape, context), vocabulary, dataset.labels, window, settings.join_sentences)


def _from_model(folder: ModelFolder, labels: list[str]) -> Assembly:
    tagger, learned = folder.tagger(), folder.manifest["labels"]
    labels = learned + [label for label in labels if label not in learned]
    tagger.widen(2 * len(labels) + 1)
    return Assembly(tagger, folder.vocabulary(), labels, folder.manifest["window"], folder.manifest["join_sentences"])


def _on_vectors(
    dataset: Dataset, settings: FitSettings, shape: tuple[int, int, bool], context: str
) -> tuple[Tagger, Vocabulary]:
    documents = [*dataset.train, *dataset.corrected, *(read_input(settings.text) if settings.text else ())]
    texts = [
        normalise(document.text[start:end]) for document in documents for start, end in split_sentences(document.text)
    ]
    sentences = list(map(spelled_tokens, texts))
    words = read_lexicon(settings.lexicon) if context == lattice.CONTEXT else set()
    stored = read_vectors(Path(settings.vectors), words) if settings.vectors else {}
    characters = {spelled_tokens(word)[0]: vector for word, vector in stored.items() if len(word) == 1 and word.strip()}
    vocabulary, tokens = make_vocabulary(sentences, characters)
    vectors = characters or train_vectors(sentences, settings.vector_size, settings.seed)
    matrix = embedding_matrix(tokens, vectors, settings.seed)
    encoder = VectorEncoder(EncoderConfig(len(tokens), matrix.shape[1], VECTORS))
    encoder.embedding.weight.data = torch.from_numpy(matrix)
    if not words:
        return Tagger(encoder, *shape, context), vocabulary
    word_vectors = {word: vector for word, vector in stored.items() if len(word) > 1} or _word_vectors(texts, settings)
    lexicon = make_lexicon(words, vocabulary, word_vectors, settings.seed)
    tagger = Tagger(encoder, *shape, context, lexicon.shape)
    tagger.context.lexicon = lexicon
    return tagger, vocabulary


def _word_vectors(texts: list[str], settings: FitSettings) -> Vectors:
    """Words that come once get none, so that training also meets words without a vector."""
    sentences = [list(cut(text)) for text in texts]
    counts = Counter(word for sentence in sentences for word in sentence)
    vectors = train_vectors(sentences, settings.vector_size, settings.seed)
    if not (repeated := {word: vector for word, vector in vectors.items() if counts[word] > 1}):
        raise WukuError("the text is too short to train word vectors on; give more with --text, or give --vectors")
    return repeated
