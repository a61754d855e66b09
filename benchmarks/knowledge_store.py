"""Figures for the knowledge base, from entries and a model's extraction of news.

wuku extract model news.jsonl -o news-facts.jsonl
python benchmarks/knowledge_store.py entries.jsonl news-facts.jsonl

It prints a seeded sample of leading values from the news alone, to be judged by their sentences; how often such values
agree with the infoboxes, which were left out; and the time and memory of each command, also on ten times the input.
"""

import json
import random
import re
import resource
import tempfile
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click
from measure import measure

from wuku.commands.cli import PATH
from wuku.io.jsonl import read_objects
from wuku.knowledge import KnowledgeBase
from wuku.knowledge.answers import shown_value
from wuku.knowledge.exports import all_records
from wuku.knowledge.news import NewsAuditor
from wuku.knowledge.sources import read_sources
from wuku.knowledge.stores import Merge

Record = dict[str, Any]

ADDED = 100
QUESTIONS = [
    ("show", "歼20"),
    ("show", "F-35"),
    ("find", "类型~驱逐舰", "排水量>8000吨", "--by", "国家"),
    ("find", "使用国=印度"),
    ("find", "研制单位=洛马"),
]


def print_sample(store: Path, size: int, seed: int) -> None:
    with KnowledgeBase(store).opened() as (database, _):
        leading = [
            (record["name"], attribute, values[0])
            for record in all_records(database, 1)
            for attribute, values in record["attributes"].items()
            if values[0]["status"] == "leading"
        ]
    print(f"{min(size, len(leading))} of the {len(leading):,} leading values from news alone\n")
    for number, (name, attribute, value) in enumerate(random.Random(seed).sample(leading, min(size, len(leading))), 1):
        evidence = value["evidence"][0]
        print(f"{number}. {name} | {attribute} | {shown_value(value)} | support {value['support']:.2f}")
        print(f"    [{evidence['subject']}; {evidence['title']}] {' '.join((evidence['sentence'] or '').split())}")


def print_agreement(infoboxes: Path, news: Path) -> None:
    """Only where an infobox gives the attribute. Another sense of a measure, or a second maker, denies nothing."""
    with KnowledgeBase(infoboxes).opened() as (database, reader):
        found = NewsAuditor(database, reader, read_sources(news, reader.table)).audit()
    compared = [item for item in found if item.status == "leading" and item.known]
    print("\nLeading values of the news, against infoboxes that were left out\nattribute  agree  contradict  neither")
    for attribute, _ in [*Counter(item.attribute for item in compared).most_common(12), ("all", 0)]:
        kinds = Counter(item.kind for item in compared if attribute in ("all", item.attribute))
        print(f"{attribute}\t{kinds['confirmed']:6} {kinds['contradicted']:8} {kinds['new']:8}")


def renamed(name: str | None, copy: int) -> str | None:
    """Every other copy is of new things, and the rest is more evidence for the old ones."""
    if not name or not copy % 2:
        return name
    other, count = re.subn("(?=[0-9])", str(copy), name, count=1)
    return other if count else re.sub("[一-鿿]", lambda match: chr(ord(match[0]) + copy), name, count=1)


def copy_of(record: Record, copy: int) -> Record:
    def moved(item: Record) -> Record:
        return item | {"subject": renamed(item.get("subject"), copy)}

    record = record | {"id": f"{record['id']}/{copy}"}
    if "spans" not in record:
        return record | {"title": renamed(record["title"], copy)}
    return record | {"spans": [moved(s) | {"links": list(map(moved, s.get("links", ())))} for s in record["spans"]]}


def written(path: Path, records: Iterable[Record]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    return path


def timed(label: str, *command: object, memory: bool = True) -> None:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    run = measure("wuku", *command, memory=memory)
    processor = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    peak = f"{run.megabytes:5.0f} MB" if memory else " " * 8
    print(f"{run.seconds:7.2f} s  {processor:7.2f} s of CPU  {peak}  {label}", flush=True)


def print_timings(entries: Path, news: Path, times: int, folder: Path) -> None:
    articles = [record for _, record in read_objects(news)]
    boxes = (copy_of(record, copy) for copy in range(times) for _, record in read_objects(entries))
    earlier = (copy_of(record, copy) for copy in range(times) for record in articles[:-ADDED])
    files = written(folder / "entries.jsonl", boxes), written(folder / "news.jsonl", earlier)
    latest, store = written(folder / "latest.jsonl", articles[-ADDED:]), folder / f"x{times}.sqlite"
    print(f"\nThe input times {times}")
    timed("merge", "merge", *files, "-o", store)
    timed(f"audit {ADDED} articles", "audit", latest, store)
    timed(f"add {ADDED} articles", "merge", latest, "-o", store)
    for command, *question in QUESTIONS:
        timed(" ".join((command, *question)), command, store, *question, memory=False)
    summary = KnowledgeBase(store).summary()
    print(f"{summary['things']:,} things, {summary['values']:,} values, {store.stat().st_size / 1e6:.0f} MB on disk")


@click.command()
@click.argument("entries", type=PATH)
@click.argument("news", type=PATH)
@click.option("--sample", default=100, help="With 0, give only the timings.")
@click.option("--seed", default=0)
@click.option("--min-confidence", default=0.0, help="For the sample.")
@click.option("--times", type=int, multiple=True, default=(1, 10), help="The sizes to time; 0 for none.")
@click.option("--folder", type=PATH, help="Keep the stores here.")
def main(
    entries: Path,
    news: Path,
    sample: int,
    seed: int,
    min_confidence: float,
    times: tuple[int, ...],
    folder: Path | None,
) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = folder or Path(scratch)
        if sample:
            Merge([news], "equipment", min_confidence=min_confidence).into(folder / "news.sqlite", overwrite=True)
            print_sample(folder / "news.sqlite", sample, seed)
            Merge([entries], "equipment").into(folder / "infoboxes.sqlite", overwrite=True)
            print_agreement(folder / "infoboxes.sqlite", news)
        for count in filter(None, times):
            print_timings(entries, news, count, folder)


if __name__ == "__main__":
    main()
