"""Figures for the knowledge base, from entries and a model's extraction of news.

wuku extract model news.jsonl -o news-facts.jsonl
python benchmarks/knowledge_store.py entries.jsonl news-facts.jsonl

It prints seeded samples of leading and unconfirmed values from the news alone, to be judged by their sentences; how
often leading values agree with the infoboxes, which were left out; and the time and memory of each command, also on
a store of ten times the size. That takes 14 copies of the input, since a third of a copy's things are not new.
"""

import json
import random
import resource
import string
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
from wuku.knowledge.claims import ClaimReader
from wuku.knowledge.exports import all_records
from wuku.knowledge.news import NewsAuditor
from wuku.knowledge.sources import read_sources
from wuku.knowledge.stores import Merge

Record = dict[str, Any]

ADDED = 100
COUNTS = {
    "things": "SELECT count(*) FROM things WHERE documents",
    "names of makers": "SELECT count(*) FROM spellings WHERE traits LIKE '%is_maker%'",
    "values": "SELECT count(*) FROM facts",
    "different sentences": "SELECT count(DISTINCT sentence) FROM evidence",
}
QUESTIONS = [
    ("show", "歼20"),
    ("show", "F-35"),
    ("find", "类型~驱逐舰", "排水量>8000吨", "--by", "国家"),
    ("find", "使用国=印度"),
    ("find", "研制单位=洛马"),
]


def print_sample(store: Path, size: int, seed: int, status: str) -> None:
    """Of the best values of attributes, those that have a status."""
    with KnowledgeBase(store).opened() as (database, _):
        best = [
            (record["name"], attribute, values[0])
            for record in all_records(database, 1)
            for attribute, values in record["attributes"].items()
            if values[0]["status"] == status
        ]
    print(f"\n{min(size, len(best))} of the {len(best):,} {status} values from news alone\n")
    for number, (name, attribute, value) in enumerate(random.Random(seed).sample(best, min(size, len(best))), 1):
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


def ciphers(count: int, *paths: Path) -> list[dict[int, int]]:
    """For each copy, a swap of the capitals and of the characters that the table does not use.

    So a copy has new things, makers and sentences, and its values can still be read. A name that the table spells
    whole, such as 歼-20, stays, and its record gets new evidence from each copy.
    """
    reader = ClaimReader.of_table("equipment")
    roles = {role: rows for role, rows in reader.distinctions.rows.items() if role != "same sound"}
    used = set(str([reader.table.to_json(), roles]))
    found = {character for path in paths for line in path.open(encoding="utf-8") for character in line}
    alphabets = "".join(sorted(c for c in found - used if "一" <= c <= "鿿")), string.ascii_uppercase
    swaps: list[dict[int, int]] = [{}]
    for copy in range(1, count):
        shuffled = ("".join(random.Random(copy).sample(letters, len(letters))) for letters in alphabets)
        swaps.append(str.maketrans("".join(alphabets), "".join(shuffled)))
    return swaps


def copy_of(record: Record, copy: int, cipher: dict[int, int]) -> Record:
    other = json.loads(json.dumps(record, ensure_ascii=False).translate(cipher)) | {"id": f"{record['id']}/{copy}"}
    if "infobox" in record:
        other["infobox"] = [[key, text.translate(cipher)] for key, text in record["infobox"]]
    return other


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
    copies = list(enumerate(ciphers(times, entries, news)))
    boxes = (copy_of(record, *copy) for copy in copies for _, record in read_objects(entries))
    earlier = (copy_of(record, *copy) for copy in copies for record in articles[:-ADDED])
    files = written(folder / "entries.jsonl", boxes), written(folder / "news.jsonl", earlier)
    latest, store = written(folder / "latest.jsonl", articles[-ADDED:]), folder / f"x{times}.sqlite"
    print(f"\nCopies of the input: {times}")
    timed("merge", "merge", *files, "-o", store)
    timed(f"audit {ADDED} articles", "audit", latest, store)
    timed(f"add {ADDED} articles", "merge", latest, "-o", store)
    for command, *question in QUESTIONS:
        timed(" ".join((command, *question)), command, store, *question, memory=False)
    with KnowledgeBase(store).opened() as (database, _):
        counts = (f"{database.execute(query).fetchone()[0]:,} {name}" for name, query in COUNTS.items())
        print(*counts, f"{store.stat().st_size / 1e6:.0f} MB on disk", sep=", ")


@click.command()
@click.argument("entries", type=PATH)
@click.argument("news", type=PATH)
@click.option("--sample", default=100, help="With 0, give only the timings.")
@click.option("--seed", default=0)
@click.option("--min-confidence", default=0.0, help="For the sample.")
@click.option("--times", type=int, multiple=True, default=(1, 14), help="The copies to time; 0 for none.")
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
            print_sample(folder / "news.sqlite", sample, seed, "leading")
            print_sample(folder / "news.sqlite", sample // 2, seed, "unconfirmed")
            Merge([entries], "equipment").into(folder / "infoboxes.sqlite", overwrite=True)
            print_agreement(folder / "infoboxes.sqlite", news)
        for count in filter(None, times):
            print_timings(entries, news, count, folder)


if __name__ == "__main__":
    main()
