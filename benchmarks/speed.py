"""wuku and its peers in turn, on the same text, encoder and cores. Run it on a machine that is otherwise idle.

wuku's times are whole commands, start-up included, except where a row says otherwise. The peers' leave start-up out.
"""

import argparse
import json
import random
import statistics
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

from corpora import varied_copies
from measure import Run, measure

from wuku.io.jsonl import read_entries, write_records
from wuku.records import Document, Entry
from wuku.text.sentences import split_sentences

ENCODER = "google-bert/bert-base-chinese"
PARTS = ("help", "dataset", "flair", "memory")
SENTENCE = "阵风战斗机是法国达索公司研制的双发战斗机，1986年7月4日首飞。"
TRAINING_LOOP = """
import sys, time, pathlib
from train.datasets import read_dataset
from train.fitting import Fit
from train.journal import Journal
from train.settings import FitSettings
fit = Fit(read_dataset(pathlib.Path(sys.argv[1])), FitSettings(sys.argv[2], epochs=1, bf16=sys.argv[3] == "True"))
started = time.perf_counter()
fit.run(Journal())
print(time.perf_counter() - started)
"""


def show(work: str, characters: int, run: Run, peer_rate: float | None = None) -> float:
    rate = characters / run.seconds
    ratio = f"{rate / peer_rate:6.1f}x" if peer_rate else " " * 7
    memory = f"{run.megabytes:6.0f} MB" if run.megabytes else ""
    print(
        f"{work:44}{characters:11,} characters {run.seconds:7.1f} s {rate:9,.0f} a second {ratio} {memory}", flush=True
    )
    return rate


def first(documents: list[Document] | list[Entry], characters: int) -> list:
    taken, total = [], 0
    for document in cycle(documents):
        if total >= characters:
            break
        taken.append(document)
        total += len(document.text)
    return taken


def size(documents: list) -> int:
    return sum(len(document.text) for document in documents)


def start_up(options: argparse.Namespace) -> None:
    commands = {f"{program} --help": (program, "--help") for program in ("wuku", "annotate", "train", "crawler")}
    commands |= {f"one sentence, {name}": ("wuku", "extract", path, SENTENCE) for name, path in models(options)}
    for name, command in commands.items():
        print(
            f"{name:44}{statistics.median(measure(*command, memory=False).seconds for _ in range(5)):.2f} s", flush=True
        )


def models(options: argparse.Namespace) -> list[tuple[str, Path]]:
    return [(name, path) for name, path in (("full model", options.model), ("small model", options.small)) if path]


def dataset(entries: list[Entry], scratch: Path) -> None:
    import jieba.posseg

    jieba.posseg.lcut("预热")
    for copies in (1, 10):
        corpus = list(varied_copies(entries, copies))
        write_records(scratch / "corpus.jsonl", corpus)
        sample, started = corpus[::copies], time.perf_counter()  # an even share of every copy
        for entry in sample:
            jieba.posseg.lcut(entry.text)
        peer = show("jieba.posseg", size(sample), Run(time.perf_counter() - started, 0, ""))
        run = measure("annotate", "build-dataset", scratch / "corpus.jsonl", "-o", scratch / f"dataset-{copies}")
        show(f"annotate build-dataset, corpus x{copies}", size(corpus), run, peer)
        print("   ", run.output.splitlines()[1])


def against_flair(options: argparse.Namespace, entries: list[Entry], scratch: Path) -> None:
    from train.datasets import read_dataset
    from wuku.corpora.tsv import places_path

    shuffled = random.Random(0).sample(entries, len(entries))
    write_records(scratch / "few.jsonl", first(shuffled, options.training_characters))
    measure("annotate", "build-dataset", scratch / "few.jsonl", "-o", scratch / "few", "--held-out", 0)
    training_file = scratch / "few" / "train.tsv"
    training_characters = size(read_dataset(training_file).train)
    loop = measure(sys.executable, "-c", TRAINING_LOOP, training_file, ENCODER, options.bf16)
    places_path(training_file).unlink()  # Flair takes single sentences
    rows = [(d.text, [(s.start, s.end, s.label) for s in d.spans]) for d in read_dataset(training_file).train]
    texts = first(shuffled[::-1], options.tagging_characters)
    sentences = [text.text[start:end] for text in texts for start, end in split_sentences(text.text)]
    for name, content in (("training", rows), ("tagging", sentences)):
        (scratch / f"{name}.json").write_text(json.dumps(content))
    peer_files = (
        Path(__file__).with_name("flair_peer.py"),
        ENCODER,
        scratch / "training.json",
        scratch / "tagging.json",
    )
    flair = measure(options.flair_python, *peer_files)
    seconds = json.loads(flair.output.splitlines()[-1])
    peer = show("Flair, training", training_characters, flair._replace(seconds=seconds["training"]))
    show("train fit, the training loop", training_characters, loop._replace(seconds=float(loop.output)), peer)
    peer = show("Flair, tagging", size(texts), Run(seconds["tagging"], 0, ""))
    for name, model in models(options):
        for amount in (texts, first(shuffled[::-1], 8 * options.tagging_characters)):
            write_records(scratch / "texts.jsonl", amount)
            run = measure("wuku", "extract", model, scratch / "texts.jsonl", "-o", scratch / "facts.jsonl")
            show(f"wuku extract, {name}", size(amount), run, peer)


def memory(options: argparse.Namespace, entries: list[Entry], scratch: Path) -> None:
    name, model = models(options)[-1]
    for megabytes in (1, 20):
        text = "\n".join(entry.text for entry in varied_copies(entries, 12)).encode()[: megabytes * 10**6]
        (scratch / "text.txt").write_bytes(text := text[: text.rindex(b"\n")])
        run = measure("wuku", "extract", model, scratch / "text.txt", "-o", scratch / "facts.jsonl")
        show(f"wuku extract, {name}, {megabytes} MB of text", len(text.decode()), run)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("entries", type=Path)
    parser.add_argument("--model", type=Path, required=True)
    parser.add_argument("--small", type=Path, help="a distilled model")
    parser.add_argument("--flair-python", default="python", help="the Python of an environment with Flair 0.15")
    parser.add_argument("--training-characters", type=int, default=20_000)
    parser.add_argument("--tagging-characters", type=int, default=50_000)
    parser.add_argument("--no-bf16", dest="bf16", action="store_false", help="train as a CPU without bf16 would")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    options = parser.parse_args()
    entries = list(read_entries(options.entries))
    with tempfile.TemporaryDirectory() as scratch:
        if "help" in options.only:
            start_up(options)
        if "dataset" in options.only:
            dataset(entries, Path(scratch))
        if "flair" in options.only:
            against_flair(options, [entry for entry in entries if entry.text], Path(scratch))
        if "memory" in options.only:
            memory(options, entries, Path(scratch))


if __name__ == "__main__":
    main()
