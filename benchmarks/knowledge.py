"""Figures for the audit of entries, and for review.

python benchmarks/knowledge.py speed EXTRACTED ENTRIES     each command on the input, and on ten times as much
python benchmarks/knowledge.py sample EXTRACTED ENTRIES    findings to judge, from the half not used for the rules
python benchmarks/knowledge.py review MODEL LABELLED       model errors in the documents that are picked first
"""

import json
import random
import tempfile
import zlib
from collections import Counter
from itertools import islice
from pathlib import Path

import click
from measure import measure

import wuku
from annotate.review import rank_for_review
from wuku.commands.cli import PATH
from wuku.io.jsonl import read_documents, read_entries, read_objects
from wuku.knowledge.auditing import Auditor
from wuku.knowledge.claims import ClaimReader
from wuku.knowledge.extractions import extractions
from wuku.knowledge.findings import KINDS

main = click.Group()


def repeated(source: Path, times: int, target: Path) -> Path:
    """Copies under new ids, so that each thing has `times` as many documents."""
    with target.open("w", encoding="utf-8") as file:
        for copy in range(times):
            for _, record in read_objects(source):
                print(json.dumps(record | {"id": f"{record['id']}/{copy}"}, ensure_ascii=False), file=file)
    return target


@main.command()
@click.argument("extracted", type=PATH)
@click.argument("entries", type=PATH)
def speed(extracted: Path, entries: Path) -> None:
    for times in (1, 10):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            facts, boxes = repeated(extracted, times, folder / "f.jsonl"), repeated(entries, times, folder / "e.jsonl")
            for command in (
                ("wuku", "audit", facts, boxes),
                ("annotate", "review", facts, boxes),
            ):
                run = measure(*command, "-o", folder / command[1])
                print(f"{command[1]:6} x{times:<2} {run.seconds:6.1f} s {run.megabytes:6.0f} MB")


@main.command()
@click.argument("extracted", type=PATH)
@click.argument("entries", type=PATH)
@click.option("--seed", default=0)
@click.option("--counts", type=(int, int, int), default=(15, 10, 25), help=f"How many {', '.join(KINDS)}.")
def sample(extracted: Path, entries: Path, seed: int, counts: tuple[int, ...]) -> None:
    reader = ClaimReader.of_table("equipment")
    boxed = {entry.id: entry for entry in read_entries(entries) if entry.infobox}
    read = list(boxed.values())
    findings = Auditor(reader, 0.9).audit(read, extractions(extracted, read, reader.table))
    unread = [finding for finding in findings if zlib.crc32(finding.title.encode()) % 2]
    print("all:", Counter(finding.kind for finding in findings), "this half:", Counter(found.kind for found in unread))
    generator = random.Random(seed)
    for kind, count in zip(KINDS, counts, strict=True):
        alike = [finding for finding in unread if finding.kind == kind]
        for finding in generator.sample(alike, min(count, len(alike))):
            entry = boxed[finding.entry]
            print(f"\n{finding}    INFOBOX {'; '.join(map(':'.join, entry.infobox))}\n    TEXT {entry.text!r}")


@main.command()
@click.argument("model", type=PATH)
@click.argument("labelled", type=PATH)
@click.option("--lines", default=100)
def review(model: Path, labelled: Path, lines: int) -> None:
    """An error is a span that only the model, or only the labels, has."""
    entries = list(islice(read_entries(labelled), lines))
    extractor = wuku.load(model)
    predictions = extractor.extract(entries)
    errors = {}
    for truth, predicted in zip(read_documents(labelled, labelled=True), predictions, strict=False):
        ours, theirs = ({(span.start, span.end, span.label) for span in side.spans} for side in (truth, predicted))
        errors[predicted.id] = len(ours ^ theirs)

    def density(documents: list[wuku.Document]) -> float:
        return 1000 * sum(errors[item.id] for item in documents) / sum(len(item.text) for item in documents)

    ranked = [pick.document for pick in rank_for_review(entries, predictions, extractor.table)]
    longest = sorted(ranked, key=lambda document: -len(document.text))
    generator = random.Random(0)
    print(f"errors in 1,000 characters, of {len(ranked)} ranked documents\ncount  ranked  random  longest  shortest  p")
    for count in (10, 20, 50):
        chance = [density(generator.sample(ranked, count)) for _ in range(10_000)]
        ours = density(ranked[:count])
        figures = ours, sum(chance) / len(chance), density(longest[:count]), density(longest[-count:])
        beaten = sum(figure >= ours for figure in chance) / len(chance)
        print(f"{count:5}", *(f"{figure:7.1f}" for figure in figures), f"  {beaten:.4f}")


if __name__ == "__main__":
    main()
