"""Extraction and training beside their peers, on the same news, encoder and cores. Run it on an idle machine.

Usage: python benchmarks/speed.py DATA --model MODEL --flair-python PYTHON [--only PART...]

wuku's times are whole commands, from start-up to the saved result. The peers' leave out start-up and saving. The slow
programs read a random sample of the news. A share of the matrix rate counts the encoder's weights for each token read.
"""

import argparse
import json
import multiprocessing
import random
import shutil
import statistics
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from measure import Run, measure

from wuku.corpora import read_corpus
from wuku.extraction.folder import ModelFolder
from wuku.io.jsonl import read_documents, read_entries, write_records
from wuku.parallel import usable_cores
from wuku.records import Document, Entry
from wuku.text.normalising import normalise
from wuku.text.sentences import split_sentences

ENCODER = "google-bert/bert-base-chinese"
MULTIPLY_ADDS = 12 * 12 * 768**2  # for a token, in its 12 layers
PARTS = ("start", "extract", "fit", "busy")
SENTENCE = "鹰狮战斗机由瑞典萨博公司研制，1988年12月9日首飞。"
HERE = Path(__file__).parent

T = TypeVar("T", Document, Entry)


def size(texts: Sequence[Document | Entry]) -> int:
    return sum(len(item.text) for item in texts)


def sample(texts: list[T], characters: int) -> list[T]:
    taken = []
    for item in random.Random(0).sample(texts, len(texts)):
        if characters <= 0:
            break
        taken.append(item)
        characters -= len(item.text)
    return taken


def show(work: str, characters: int, run: Run, **peers: float) -> float:
    rate = characters / run.seconds
    notes = [f"{run.megabytes:,.0f} MB"] if run.megabytes else []
    notes += [f"{rate / theirs:.1f}x {name}" for name, theirs in peers.items()]
    print(
        f"{work:36}{characters:10,} characters {run.seconds:6.1f} s {rate:8,.0f} a second", *notes, sep="  ", flush=True
    )
    return rate


def sentences_of(documents: Sequence[Document]) -> list[tuple[str, list[tuple[int, int, str]]]]:
    return [
        (
            item.text[start:end],
            [(s.start - start, s.end - start, s.label) for s in item.spans if start <= s.start < s.end <= end],
        )
        for item in documents
        for start, end in split_sentences(item.text)
    ]


def peer(scratch: Path, content: object, *command: object) -> dict[str, float]:
    (scratch / "peer.json").write_text(json.dumps(content))
    return json.loads(measure(*command, scratch / "peer.json").output.splitlines()[-1])


def tokens_read(model: Path, documents: Sequence[Document]) -> int:
    finder = ModelFolder(model).span_finder()
    texts = (normalise(item.text) for item in documents)
    return sum(len(finder.vocabulary.tokenise(t, finder.screen.choose(t) if finder.screen else ()).ids) for t in texts)


def start_up(model: Path) -> None:
    commands = {f"{program} --help": (program, "--help") for program in ("wuku", "annotate", "train", "crawler")}
    commands |= {f"one sentence, {path}": ("wuku", "extract", path, SENTENCE) for path in (model, "equipment")}
    for name, command in commands.items():
        print(f"{name:36}{statistics.median(measure(*command, memory=False).seconds for _ in range(5)):.2f} s")


def extraction(options: argparse.Namespace, news: list[Document], scratch: Path) -> None:
    few, more = sample(news, 30_000), sample(news, 400_000)
    flair = peer(scratch, sentences_of(few), options.flair_python, HERE / "flair_peer.py", ENCODER, "tagging")
    peers = {"Flair": show("Flair", size(few), Run(flair["tagging"], 0, ""))}
    plain = peer(scratch, [text for text, _ in sentences_of(few)], sys.executable, HERE / "onnx_peer.py", ENCODER)
    peers["ONNX"] = show("plain ONNX classifier", size(few), Run(plain["tagging"], 0, ""))
    print("matrix rates:", *(f"{kind} {plain[kind] / 1e9:.0f}" for kind in ("int8", "bf16", "fp32")), "G multiply-adds")
    for model, texts in ((options.model, few), (options.model, more), ("equipment", few), ("equipment", news)):
        write_records(scratch / "texts.jsonl", texts)
        run = measure("wuku", "extract", model, scratch / "texts.jsonl", "-o", scratch / "facts.jsonl")
        show(f"wuku extract {Path(model).name}", size(texts), run, **peers)
        if texts is more:
            tokens = tokens_read(model, texts)
            share = tokens * MULTIPLY_ADDS / run.seconds / plain["int8"]
            print(f"    {tokens:,} tokens read, at {share:.0%} of the int8 matrix rate")


def make_dataset(options: argparse.Namespace, news: list[Document], scratch: Path, characters: int) -> list[Document]:
    """From entries and news in the corpus's own proportion."""
    entries = list(read_entries(options.data / "equipment/entries.jsonl"))
    share = characters / (size(entries) + size(news))
    for name, texts in (("entries", entries), ("news", news)):
        write_records(scratch / f"{name}.jsonl", sample(texts, int(share * size(texts))))
    inputs = (scratch / "entries.jsonl", "--text", scratch / "news.jsonl")
    measure("annotate", "build-dataset", *inputs, "-o", scratch / "dataset", "--held-out", 0)
    return read_corpus(scratch / "dataset/train.tsv")


def train(scratch: Path, *arguments: object) -> Run:
    shutil.rmtree(scratch / "fitted", ignore_errors=True)
    return measure("train", *arguments, "-o", scratch / "fitted")


def fit(scratch: Path, *flags: object) -> Run:
    return train(scratch, "fit", scratch / "dataset", "--encoder", ENCODER, "--epochs", 1, "--no-augment", *flags)


def flair_training(options: argparse.Namespace, documents: list[Document], scratch: Path) -> float:
    few = sample(documents, 6000)
    flair = peer(scratch, sentences_of(few), options.flair_python, HERE / "flair_peer.py", ENCODER, "training")
    return show("Flair, training", size(few), Run(flair["training"], 0, ""))


def fitting(options: argparse.Namespace, news: list[Document], scratch: Path) -> None:
    documents = make_dataset(options, news, scratch, options.training_characters)
    rate = flair_training(options, documents, scratch)
    for flag in ("--bf16", "--no-bf16"):
        show(f"train fit {flag}", size(documents), fit(scratch, flag), Flair=rate)


def default_model(options: argparse.Namespace, scratch: Path) -> None:
    """Fit MODEL to the whole corpus with default settings, which make one pass over it."""
    dataset, news = scratch / "dataset", options.data / "documents/unlabelled-news.jsonl"
    measure("annotate", "build-dataset", options.data / "equipment/entries.jsonl", "--text", news, "-o", dataset)
    documents = read_corpus(dataset / "train.tsv") + read_corpus(dataset / "augment.tsv")
    rate = flair_training(options, documents, scratch)
    run = measure("train", "fit", dataset, "--encoder", ENCODER, "-o", options.model)
    show("train fit, the whole corpus", size(documents), run, Flair=rate)


def spin() -> None:
    while True:
        pass


@contextmanager
def half_the_cores_busy() -> Iterator[None]:
    spinners = [multiprocessing.Process(target=spin, daemon=True) for _ in range(max(1, usable_cores() // 2))]
    for spinner in spinners:
        spinner.start()
    yield
    for spinner in spinners:
        spinner.kill()


def beside_other_work(options: argparse.Namespace, news: list[Document], scratch: Path) -> None:
    make_dataset(options, news, scratch, 60_000)
    distill = ("distill", "equipment", "--text", scratch / "news.jsonl", "--most-trained", 300_000)
    for name, work in (("fit", lambda: fit(scratch)), ("distill", lambda: train(scratch, *distill))):
        idle = work().seconds
        with half_the_cores_busy():
            busy = work().seconds
        print(f"train {name}: {idle:.0f} s idle, {busy:.0f} s with half the cores busy: {busy / idle:.2f}x", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", type=Path, required=True, help="a full model; a missing one is fitted, and timed")
    parser.add_argument("--flair-python", default="python", help="the Python of an environment with Flair 0.15")
    parser.add_argument("--training-characters", type=int, default=250_000, help="of the text that is labelled")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    options = parser.parse_args()
    news = list(read_documents(options.data / "documents/unlabelled-news.jsonl"))
    if not options.model.exists():
        with tempfile.TemporaryDirectory() as scratch:
            default_model(options, Path(scratch))
    if "start" in options.only:
        start_up(options.model)
    for name, part in (("extract", extraction), ("fit", fitting), ("busy", beside_other_work)):
        if name in options.only:
            with tempfile.TemporaryDirectory() as scratch:
                part(options, news, Path(scratch))


if __name__ == "__main__":
    main()
