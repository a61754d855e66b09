"""Rebuild the bundled model: python scripts/build_equipment_model.py DATA WORK_FOLDER

DATA is the folder that docs/results.md describes. This takes about three hours on one core. A step whose output is in
WORK_FOLDER is not repeated, and one that was stopped resumes. Afterwards, renew the scores in the model's README.md.
"""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
from further_labels import with_labels, written_articles
from safetensors.numpy import load_file, save_file

from wuku.corpora import read_corpus
from wuku.extraction.folder import EXPORT, OWNERS_EXPORT, SCREEN, VOCABULARY, WEIGHTS
from wuku.io.jsonl import read_documents, read_entries, write_records
from wuku.records import Document, Entry
from wuku.table import load_table
from wuku.table.manifest import MODEL
from wuku.text.phrases import phrase_set
from wuku.values.types import NAME

BUNDLED = Path(__file__).resolve().parents[1] / "wuku" / "models" / "equipment"
LABELLED = ("news", "articles", "summaries", "sections")
NEWS_CHARACTERS = 1_900_000
STUDENT = ("--width", 256, "--most-read", 4_000_000, "--most-trained", 24_000_000, "--swap", 0.1)
LAST_PASS = (
    *("--tuning-epochs", 5, "--batch-tokens", 2048, "--dropout", 0.3),
    *("--encoder-rate", 2.2e-3, "--head-rate", 2.2e-3, "--min-confidence", 0.6),
)


def make(output: Path, *command: object) -> None:
    if not output.exists():
        subprocess.run([*map(str, command), "-o", output], check=True)


def gather(documents: list[Document], dataset: Path, folder: Path) -> None:
    """With the dataset's augmented text beside them, as `train fit DATASET --corrected` would have it."""
    folder.mkdir(exist_ok=True)
    write_records(folder / "train.jsonl", documents)
    for file in dataset.glob("augment.*"):
        shutil.copy(file, folder)


def further_documents(entries: Path, news: Path, articles: list[Entry]) -> list[Document]:
    return [
        *with_labels("news", {item.id: item for item in read_documents(news)}),
        *with_labels("summaries", {item.id: item for item in read_entries(entries)}),
        *with_labels("sections", {item.title: item for item in articles}),
        *written_articles(),
    ]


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
    for name in (MODEL, VOCABULARY, EXPORT, OWNERS_EXPORT, SCREEN):
        shutil.copy(model / name, BUNDLED)
    weights = load_file(model / WEIGHTS)
    halved = {name: array if name.startswith("crf.") else array.astype(np.float16) for name, array in weights.items()}
    save_file(halved, BUNDLED / WEIGHTS)
    shutil.copymode(BUNDLED / MODEL, BUNDLED / WEIGHTS)


def main(data: Path, work: Path) -> None:
    documents = data / "documents"
    entries, news = data / "equipment" / "entries.jsonl", documents / "unlabelled-news.jsonl"
    corrections = [item for name in LABELLED for item in read_corpus(documents / f"{name}-train.jsonl")]
    work.mkdir(parents=True, exist_ok=True)
    dataset = work / "dataset"
    make(dataset, "annotate", "build-dataset", entries, "--text", news)
    make(work / "plain", "train", "fit", dataset, "--encoder", "google-bert/bert-base-chinese")
    gather(corrections, dataset, work / "corrections")
    make(work / "corrected", "train", "fit", work / "corrections", "--start-from", work / "plain")

    make(work / "pages.jsonl", "crawler", "import", data / "pages" / "wikipedia")
    titles = {item.title for item in read_corpus(documents / "articles-train.jsonl")}  # the others are for measuring
    articles = [entry for entry in read_entries(work / "pages.jsonl") if entry.title in titles]
    write_records(work / "articles.jsonl", articles)
    choose_news(news, work / "chosen-news.jsonl")
    texts = (entries, work / "chosen-news.jsonl", work / "articles.jsonl", documents / "news-train.jsonl")
    make(work / "student", "train", "distill", work / "corrected", *(f"--text={text}" for text in texts), *STUDENT)

    gather(corrections + further_documents(entries, news, articles), dataset, work / "labelled")
    make(work / "equipment", "train", "fit", work / "labelled", "--start-from", work / "student", *LAST_PASS)
    bundle(work / "equipment")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
