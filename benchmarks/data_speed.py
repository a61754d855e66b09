"""`annotate build-dataset` beside jieba.posseg, and `crawler import` beside BeautifulSoup. Run it on an idle machine.

Usage: python benchmarks/data_speed.py DATA [--rounds N] [--only dataset text import]

DATA is the folder with equipment/, documents/ and pages/. wuku's times are whole commands on all cores, with start-up,
reading and writing. A peer runs on one core, already loaded, on text in memory: jieba only tags words, and
BeautifulSoup only builds its tree, with its fastest parser. The two take turns, and the best round of each counts.
"""

import argparse
import shutil
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import jieba.posseg
from bs4 import BeautifulSoup
from measure import measure

from wuku.io.jsonl import read_documents
from wuku.parallel import usable_cores

PARTS = ("dataset", "text", "import")
COPIES = 40  # of each saved page; a copy is parsed in full before its id shows it to be one


def compare(
    work: str, command: Sequence[object], peer: str, read: Callable[[str], object], texts: list[str], rounds: int
) -> None:
    read(texts[0])
    ours, theirs = [], []
    for _ in range(rounds):
        with tempfile.TemporaryDirectory() as scratch:
            ours.append(measure(*command, "-o", Path(scratch, "output"), memory=False).seconds)
        started = time.perf_counter()
        for text in texts:
            read(text)
        theirs.append(time.perf_counter() - started)
    print(f"{work}: {len(texts):,} texts, {sum(map(len, texts)):,} characters, {usable_cores()} cores")
    print(f"    wuku {min(ours):.2f} s, {peer} {min(theirs):.2f} s: {min(theirs) / min(ours):.1f}x", flush=True)


def texts_of(*paths: Path) -> list[str]:
    return [document.text for path in paths for document in read_documents(path) if document.text]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rounds", type=int, default=3, help="the part `text` is long, and has one")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    options = parser.parse_args()
    entries, news = options.data / "equipment/entries.jsonl", options.data / "documents/unlabelled-news.jsonl"
    build, tagger = ("annotate", "build-dataset", entries), ("jieba.posseg", jieba.posseg.lcut)
    if "dataset" in options.only:
        compare("annotate build-dataset", build, *tagger, texts_of(entries), options.rounds)
    if "text" in options.only:
        compare("annotate build-dataset --text", (*build, "--text", news), *tagger, texts_of(entries, news), 1)
    if "import" in options.only:
        paths = sorted(options.data.glob("pages/baike-*/*.html")) * COPIES
        if not paths:
            parser.error(f"found no saved pages in {options.data / 'pages'}")
        soup, pages = ("BeautifulSoup", lambda page: BeautifulSoup(page, "lxml")), [p.read_text("utf-8") for p in paths]
        with tempfile.TemporaryDirectory() as folder:
            for number, path in enumerate(paths):
                shutil.copyfile(path, Path(folder, f"{number}.html"))
            compare("crawler import", ("crawler", "import", folder), *soup, pages, options.rounds)


if __name__ == "__main__":
    main()
