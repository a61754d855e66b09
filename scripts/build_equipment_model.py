"""Rebuild the bundled model: python scripts/build_equipment_model.py DATA WORK_FOLDER

DATA is the folder that docs/results.md describes. This takes over two hours. A step whose output is in
WORK_FOLDER is not repeated, and one that was stopped resumes. Afterwards, renew the scores in the model's README.md.
"""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from wuku.extraction.folder import EXPORT, OWNERS_EXPORT, VOCABULARY, WEIGHTS
from wuku.io.jsonl import read_documents, write_records
from wuku.table import load_table
from wuku.table.manifest import MODEL
from wuku.text.phrases import phrase_set
from wuku.values.types import NAME

BUNDLED = Path(__file__).resolve().parents[1] / "wuku" / "models" / "equipment"
LABELLED = ("news", "articles", "summaries", "sections")
NEWS_CHARACTERS = 1_900_000
STUDENT = ("--most-read", 3_000_000, "--most-trained", 11_000_000, "--swap", 0.15, "--rate", 4e-3)
LAST_PASS = ("--tuning-epochs", 2, "--encoder-rate", 5e-4, "--head-rate", 5e-4)


def make(output: Path, *command: object) -> None:
    if not output.exists():
        subprocess.run([*map(str, command), "-o", output], check=True)


def gather_corrections(data: Path, dataset: Path, folder: Path) -> None:
    """With the dataset's augmented text beside them, as `train fit DATASET --corrected` would have it."""
    folder.mkdir(exist_ok=True)
    files = (data / "documents" / f"{name}-train.jsonl" for name in LABELLED)
    (folder / "train.jsonl").write_bytes(b"".join(map(Path.read_bytes, files)))
    for file in dataset.glob("augment.*"):
        shutil.copy(file, folder)


def choose_news(news: Path, output: Path) -> None:
    """The articles that name most equipment for their length, since the teacher's time bounds the student's text."""
    table = load_table("equipment")
    nouns = phrase_set(word for word in table.words_for("noun", *NAME.attributes(table)) if len(word) > 1)
    ranked = sorted(read_documents(news), key=lambda item: -len(nouns.find(item.text)) / (len(item.text) + 200))
    sizes = np.cumsum([len(item.text) for item in ranked])
    write_records(output, ranked[: np.searchsorted(sizes, NEWS_CHARACTERS)])


def bundle(model: Path) -> None:
    """Extraction reads only the CRF from the weights, so the rest are stored at half the size."""
    BUNDLED.mkdir(parents=True, exist_ok=True)
    for name in (MODEL, VOCABULARY, EXPORT, OWNERS_EXPORT):
        shutil.copy(model / name, BUNDLED)
    weights = load_file(model / WEIGHTS)
    halved = {name: array if name.startswith("crf.") else array.astype(np.float16) for name, array in weights.items()}
    save_file(halved, BUNDLED / WEIGHTS)
    shutil.copymode(BUNDLED / MODEL, BUNDLED / WEIGHTS)


def main(data: Path, work: Path) -> None:
    entries, news = data / "equipment" / "entries.jsonl", data / "documents" / "unlabelled-news.jsonl"
    work.mkdir(parents=True, exist_ok=True)
    dataset, corrections, chosen = work / "dataset", work / "corrections", work / "chosen-news.jsonl"
    make(dataset, "annotate", "build-dataset", entries, "--text", news)
    make(work / "plain", "train", "fit", dataset, "--encoder", "google-bert/bert-base-chinese")
    gather_corrections(data, dataset, corrections)
    make(work / "corrected", "train", "fit", corrections, "--start-from", work / "plain")
    choose_news(news, chosen)
    make(work / "student", "train", "distill", work / "corrected", "--text", entries, "--text", chosen, *STUDENT)
    make(work / "equipment", "train", "fit", corrections, "--start-from", work / "student", *LAST_PASS)
    bundle(work / "equipment")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
