"""Score the labelling rules, and time them: python benchmarks/labels.py DATA

DATA is the folder with equipment/ and documents/. A span is right if its offsets and label are those of the
model-labelled set. Only the labels that a set uses are scored, and doubts count as no label.
"""

import sys
import time
from pathlib import Path
from typing import Any

import orjson

from annotate.corpus import Corpus
from wuku.records import Entry

TUNING_LINES = 100  # of reference.jsonl


def _read(path: Path) -> list[dict[str, Any]]:
    return [orjson.loads(line) for line in path.read_bytes().splitlines()]


def main(data: Path) -> None:
    files = [data / "equipment" / f"{name}.jsonl" for name in ("entries", "reference", "specifications")]
    corpus = Corpus(files, "equipment", "context")
    started = time.process_time()
    characters = sum(len(item.text) for item in corpus.labeller.label_all(e for e in corpus.entries if e.paragraphs))
    print(f"{characters / (time.process_time() - started):,.0f} characters a CPU second")

    infoboxes = {entry.id: entry.infobox for entry in corpus.entries}
    reference = _read(files[1])
    documents = {name: _read(data / f"documents/{name}-train.jsonl") for name in ("summaries", "articles", "news")}
    sets = {
        "reference, tuning lines": (reference[:TUNING_LINES], reference),
        "reference, unread lines": (reference[TUNING_LINES:], reference),
        "specifications": (_read(files[2]), reference),
        **{name: (records, records) for name, records in documents.items()},
    }
    for name, (records, whole) in sets.items():
        labels = {span["label"] for record in whole for span in record["spans"]}
        right = found = wanted = 0
        for record in records:
            title = "" if name == "news" else record["title"]
            entry = Entry(record["id"], title, infoboxes.get(record["id"], []), record["paragraphs"])
            spans = {(s.start, s.end, s.label) for s in corpus.labeller.label(entry).spans if s.label in labels}
            true = {(span["start"], span["end"], span["label"]) for span in record["spans"]}
            right, found, wanted = right + len(spans & true), found + len(spans), wanted + len(true)
        print(f"{name:24} precision {right / found:.3f}  recall {right / wanted:.3f}  of {wanted:,} spans")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
