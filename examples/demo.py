"""The whole job on the bundled sample: crawl it from a local site, label it, fit a model, and answer a question.

Usage: python examples/demo.py [WORK_FOLDER] [options for train fit]
"""

import os
import subprocess
import sys
from pathlib import Path

from sample_site import serve

import wuku
from wuku.io.jsonl import read_entries

# The default encoder's shape, cut to four layers so that a laptop is done in minutes.
FIT_OPTIONS = ["--encoder", "google-bert/bert-base-chinese", "--layers", "4", "--epochs", "8", "--batch-tokens", "512"]
UNSEEN = (
    "阵风战斗机（英文：Dassault Rafale）是一种双发多用途战斗机，由法国达索公司研制。"
    "该机于1986年7月4日首飞，2001年5月开始服役，机长15.27米，翼展10.8米，最大起飞重量24.5吨。"
)


def main(folder: Path, fit_options: list[str]) -> None:
    def run(program: str, *arguments: str) -> None:
        print(f"\n$ {program} {' '.join(arguments)}", flush=True)
        encoded = [os.fsdecode(word.encode(errors="surrogateescape")) for word in arguments]  # UTF-8 in any locale
        search_path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
        if code := subprocess.call([program, *encoded], cwd=folder, env=os.environ | {"PATH": search_path}):
            sys.exit(code)

    if folder.exists() and any(folder.iterdir()) and not (folder / "sample-names.txt").exists():
        sys.exit(f"{folder} is in use for something else; give the demo another folder")
    entries = list(read_entries(Path(__file__).with_name("sample.jsonl")))
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "sample-names.txt").write_text("".join(f"{entry.title}\n" for entry in entries), "utf-8")
    run("wuku", "init", ".")
    with serve(entries) as address:
        local = ["-a", f"base_url={address}", "-s", "DOWNLOAD_DELAY=0", "-s", "HTTPPROXY_ENABLED=0"]
        run("scrapy", "crawl", "baike", "-a", "names=sample-names.txt", *local)
    run("annotate", "build-dataset")
    run("train", "fit", "--overwrite", *FIT_OPTIONS, *fit_options)
    print(f"\nA paragraph that the model has not seen:\n{UNSEEN}\n")
    for subject, attribute, value in wuku.load(folder / "model").extract(UNSEEN)[0].triples:
        print(f"({subject}, {attribute}, {value})")
    run("wuku", "extract", "model", "entries.jsonl", "-o", "facts.jsonl", "--overwrite")
    run("wuku", "merge", "entries.jsonl", "facts.jsonl", "-o", "kb.sqlite", "--overwrite")
    print("\nWhich fighters first flew after 1970, by country?")
    run("wuku", "find", "kb.sqlite", "类型~战斗机", "首飞时间>1970", "--by", "国家")


if __name__ == "__main__":
    sys.stdout.reconfigure(errors="backslashreplace")  # the locale may have no Chinese
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "demo"), sys.argv[2:])
