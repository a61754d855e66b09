"""Fitting the plain CRF with CRFsuite. Its weights are then copied out, so the model runs without it."""

import tempfile
import unicodedata
from contextlib import chdir

import numpy as np

from train.datasets import Dataset
from train.examples import make_segments
from train.journal import LOSS, Journal
from train.settings import FitSettings
from train.vocabularies import make_vocabulary, spelled_tokens
from wuku.errors import needing_extra
from wuku.extraction.spans import SpanFinder
from wuku.network.decoding import Decoder
from wuku.network.features import FeatureWeights, feature_keys
from wuku.text.normalising import normalise

TRAINING = {"c1": 0.05, "c2": 0.05, "max_iterations": 100, "feature.possible_transitions": True}
_UNSEEN = -1e4  # CRFsuite knows only the tags that it was shown


def fit_crfsuite(dataset: Dataset, settings: FitSettings, journal: Journal) -> tuple[FeatureWeights, SpanFinder]:
    with needing_extra("baselines"):
        import pycrfsuite
    documents = dataset.train + dataset.corrected + (dataset.augment if settings.augment else [])
    vocabulary, tokens = make_vocabulary(spelled_tokens(normalise(document.text)) for document in documents)
    classes = np.unique([unicodedata.category(token[0]) for token in tokens], return_inverse=True)[1]
    classes[vocabulary.special["unknown"]] = classes[tokens.index(max(tokens, key=_is_han))]
    layout = (dataset.labels, settings.window, bool(settings.join_sentences))
    trainer = pycrfsuite.Trainer(params=TRAINING, verbose=False)
    segments = make_segments(documents, vocabulary, *layout, partial=False)
    for example in (example for segment in segments for example in segment.examples):
        trainer.append(feature_keys(example.ids, classes).astype(str).tolist(), example.tags.astype(str).tolist())
    # On Windows, CRFsuite garbles a path that is not ASCII, as the temporary folder's is under a Chinese user name.
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        trainer.train("model")
        with (tagger := pycrfsuite.Tagger()).open("model"):
            learned = tagger.info()
    for iteration in trainer.logparser.iterations:
        journal.add(f"training {LOSS}", iteration["num"], iteration["loss"])

    tags = 2 * len(dataset.labels) + 1
    keys = sorted({int(key) for key, _ in learned.state_features})
    rows = {str(key): row for row, key in enumerate(keys)}
    weights = np.zeros((len(keys) + 1, tags), np.float32)  # a spare row, for the keys that are not found
    for (key, tag), weight in learned.state_features.items():
        weights[rows[key], int(tag)] = weight
    start = np.array([0 if str(tag) in learned.labels else _UNSEEN for tag in range(tags)], np.float32)
    transitions, end = np.tile(start, (tags, 1)), np.zeros(tags, np.float32)
    for (before, after), weight in learned.transitions.items():
        transitions[int(before), int(after)] = weight
    crf = {"crf.start_transitions": start, "crf.transitions": transitions, "crf.end_transitions": end}
    network = FeatureWeights({"classes": classes, "keys": np.array(keys, np.int64), "weights": weights, **crf})
    return network, SpanFinder(vocabulary, *layout, network, Decoder(start, transitions, end))


def _is_han(token: str) -> bool:
    return unicodedata.category(token[0]) == "Lo"
