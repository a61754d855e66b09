"""Flair's side of speed.py. It runs in an environment of its own, and prints its seconds of training and tagging.

Usage: python flair_peer.py ENCODER TRAINING_SENTENCES.json TAGGING_SENTENCES.json
"""

import json
import sys
import tempfile
import time

from flair.data import Corpus, Sentence
from flair.embeddings import TransformerWordEmbeddings
from flair.models import SequenceTagger
from flair.trainers import ModelTrainer


def sentence(text: str, spans: list[tuple[int, int, str]]) -> Sentence:
    """A token to a character, as Chinese NER in Flair is done."""
    made = Sentence([character if character.strip() else "_" for character in text])
    for start, end, label in spans:
        made[start:end].add_label("ner", label)
    return made


def main(encoder: str, training_file: str, tagging_file: str) -> None:
    with open(training_file, encoding="utf-8") as training, open(tagging_file, encoding="utf-8") as tagging:
        corpus = Corpus([sentence(*row) for row in json.load(training)], sample_missing_splits=False)
        texts = json.load(tagging)
    embeddings = TransformerWordEmbeddings(encoder, fine_tune=True)
    labels = corpus.make_label_dictionary("ner")
    tagger = SequenceTagger(
        embeddings, labels, "ner", use_crf=True, use_rnn=True, hidden_size=128, reproject_embeddings=False
    )
    started = time.perf_counter()
    with tempfile.TemporaryDirectory() as scratch:
        ModelTrainer(tagger, corpus).fine_tune(scratch, mini_batch_size=16, max_epochs=1, save_final_model=False)
    trained = time.perf_counter()
    tagger.eval()
    tagger.predict([sentence(text, []) for text in texts], mini_batch_size=32)
    print(json.dumps({"training": trained - started, "tagging": time.perf_counter() - trained}))


if __name__ == "__main__":
    main(*sys.argv[1:])
