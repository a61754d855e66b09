"""Flair's side of speed.py. It runs in an environment of its own, and prints its seconds.

Usage: python flair_peer.py ENCODER training|tagging SENTENCES.json
"""

import json
import sys
import tempfile
import time

from flair.data import Corpus, Dictionary, Sentence
from flair.embeddings import TransformerWordEmbeddings
from flair.models import SequenceTagger
from flair.trainers import ModelTrainer


def sentence(text: str, spans: list[tuple[int, int, str]]) -> Sentence:
    """A token to a character, as Chinese NER in Flair is done."""
    made = Sentence([character if character.strip() else "_" for character in text])
    for start, end, label in spans:
        made[start:end].add_label("ner", label)
    return made


def main(encoder: str, work: str, file: str) -> None:
    with open(file, encoding="utf-8") as lines:
        rows = json.load(lines)
    labels = Dictionary(add_unk=False)
    for label in sorted({label for _, spans in rows for _, _, label in spans}) or ["实体"]:
        labels.add_item(label)
    labels.span_labels = True
    embeddings = TransformerWordEmbeddings(encoder, fine_tune=True)
    tagger = SequenceTagger(
        embeddings, labels, "ner", use_crf=True, use_rnn=True, hidden_size=128, reproject_embeddings=False
    )
    started = time.perf_counter()
    sentences = [sentence(*row) for row in rows]
    if work == "training":
        trainer = ModelTrainer(tagger, Corpus(sentences, sample_missing_splits=False))
        with tempfile.TemporaryDirectory() as scratch:
            trainer.fine_tune(scratch, mini_batch_size=16, max_epochs=1, save_final_model=False)
    else:
        tagger.eval()
        tagger.predict(sentences, mini_batch_size=32)
    print(json.dumps({work: time.perf_counter() - started}))


if __name__ == "__main__":
    main(*sys.argv[1:])
