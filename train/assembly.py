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
from wuku.linking.pairs import BUCKETS, FEATURES, FIRST_SPAN
from wuku.network import lattice
from wuku.network.embeddings import VECTORS, EncoderConfig, VectorEncoder
from wuku.network.tagger import Tagger
from wuku.network.tokens import Vocabulary
from wuku.text.normalising import normalise
from wuku.text.segmentation import cut
from wuku.text.sentences import split_sentences

_OWNER_SIZE = 192


class Assembly(NamedTuple):
    tagger: Tagger
    vocabulary: Vocabulary
    labels: list[str]
    window: int
    join_sentences: bool
    relations: list[str]


def assemble(dataset: Dataset, settings: FitSettings) -> Assembly:
    torch.manual_seed(settings.seed)
    start = ModelFolder(Path(settings.start_from)) if settings.start_from else None
    parts = _from_model(start, dataset.labels) if start else _new(dataset, settings)
    learns_owners = settings.owners and dataset.has_owners and finds_facts(dataset, settings)
    if learns_owners or parts.tagger.owners:
        relations = list(dict.fromkeys(parts.relations + dataset.relations))
        size = parts.tagger.owners.shape["size"] if parts.tagger.owners else _OWNER_SIZE
        counts = {"labels": FIRST_SPAN + len(parts.labels), "relations": len(relations)}
        parts.tagger.add_owners({"size": size, **counts, "features": FEATURES, "buckets": BUCKETS})
        parts = parts._replace(join_sentences=True, relations=relations)
    return parts if settings.join_sentences is None else parts._replace(join_sentences=settings.join_sentences)


def finds_facts(dataset: Dataset, settings: FitSettings) -> bool:
    if settings.facts is not None:
        return settings.facts
    if settings.start_from:
        return bool(ModelFolder(Path(settings.start_from)).manifest["finds_facts"])
    return dataset.states_facts


def _new(dataset: Dataset, settings: FitSettings) -> Assembly:
    embedding, context, boundary = ARCHITECTURES[settings.model]
    boundary = boundary if settings.boundary is None else settings.boundary
    shape = (2 * len(dataset.labels) + 1, settings.lstm_size, boundary)
    if embedding == "vectors":
        return Assembly(*_on_vectors(dataset, settings, shape, context), dataset.labels, settings.window, False, [])

    from train.encoders import load_encoder  # transformers takes seconds to import

    encoder, vocabulary = load_encoder(settings.encoder, settings.layers)
    window = min(settings.window, encoder.config.max_position_embeddings - 4)
    return Assembly(Tagger(encoder, *shape, context), vocabulary, dataset.labels, window, False, [])


def _from_model(folder: ModelFolder, labels: list[str]) -> Assembly:
    tagger, manifest = folder.tagger(), folder.manifest
    labels = list(dict.fromkeys(manifest["labels"] + labels))
    tagger.widen(2 * len(labels) + 1)
    layout = (manifest["window"], manifest["join_sentences"], manifest.get("relations", []))
    return Assembly(tagger, folder.vocabulary(), labels, *layout)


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
