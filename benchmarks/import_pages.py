"""`crawler import` of saved Baike pages against a whole-page BeautifulSoup parse of the same files.

Usage: python benchmarks/import_pages.py [FOLDER...] [--copies N] [--rounds N]

wuku's time is the whole command: start-up, reading, parsing and writing. BeautifulSoup's is only the building of its
tree, with its fastest parser, from text already in memory, on one core. wuku uses every core on Linux.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bs4 import BeautifulSoup

SAVED_PAGES = Path(__file__).resolve().parents[2] / "shared/data/pages"


def time_import(folder: Path, output: Path) -> float:
    program = "from crawler.commands import main; main()"
    started = time.perf_counter()
    subprocess.run([sys.executable, "-c", program, "import", folder, "-o", output], check=True)
    return time.perf_counter() - started


def time_soup(pages: list[str]) -> float:
    started = time.perf_counter()
    for page in pages:
        BeautifulSoup(page, "lxml")
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="*", type=Path, default=sorted(SAVED_PAGES.glob("baike-*")))
    parser.add_argument("--copies", type=int, default=40, help="times that each page is parsed in a round")
    parser.add_argument("--rounds", type=int, default=3, help="the best round of each side counts")
    options = parser.parse_args()
    paths = [path for folder in options.folders for path in sorted(folder.glob("*.html"))] * options.copies
    if not paths:
        parser.error("found no .html pages; name a folder of saved Baike pages")
    pages = [path.read_text(encoding="utf-8") for path in paths]

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "pages")
        folder.mkdir()
        for number, path in enumerate(paths):  # a copy is parsed in full before its id shows it to be one
            shutil.copyfile(path, folder / f"{number}.html")
        rounds = [(time_import(folder, Path(scratch, f"{n}.jsonl")), time_soup(pages)) for n in range(options.rounds)]

    ours, theirs = (len(pages) / min(seconds) for seconds in zip(*rounds, strict=True))
    print(f"{len(pages)} pages, {sum(path.stat().st_size for path in paths) / 1e6:.0f} MB")
    print(f"crawler import  {ours:7.1f} pages a second")
    print(f"BeautifulSoup   {theirs:7.1f} pages a second")
    print(f"ratio           {ours / theirs:7.1f}")


if __name__ == "__main__":
    main()
