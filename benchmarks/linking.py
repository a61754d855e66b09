"""Score the test for headlines, and the grouping of names into things.

python benchmarks/linking.py DATA
"""

import json
import sys
from collections import Counter
from pathlib import Path

from wuku.linking.subjects import SubjectFinder, mask_spans
from wuku.records import Span
from wuku.table import load_table
from wuku.text.normalising import normalise
from wuku.values.reader import ValueReader


def read(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


def finder_for(domain: str) -> SubjectFinder:
    table = load_table(domain)
    return SubjectFinder(table, ValueReader(table))


def score_titles(data: Path) -> None:
    news = [record for record in read(data / "documents/unlabelled-news.jsonl") if record.get("title")]
    for domain in ("equipment", "films", "crops"):
        titles = finder_for(domain).titles
        for kind, records in (("entries", read(data / domain / "entries.jsonl")), ("headlines", news)):
            texts = [
                (item["title"], normalise("\n".join(item["paragraphs"]))) for item in records if item["paragraphs"]
            ]
            print(f"{domain} table: {sum(titles.is_name(*text) for text in texts)} of {len(texts)} {kind} are names")


def score_things(path: Path, finder: SubjectFinder) -> None:
    """B-cubed precision and recall over the reference's names."""
    precision = recall = count = 0.0
    for record in read(path):
        spans = [Span(span["start"], span["end"], span["text"], span["label"]) for span in record["spans"]]
        masked = mask_spans(normalise("\n".join(record["paragraphs"])), spans)
        finder.group_names(record.get("title"), masked, spans)
        pairs = Counter(
            (span.thing, wanted["thing"])
            for span, wanted in zip(spans, record["spans"], strict=True)
            if finder.types[span.label].is_subject
        )
        ours, theirs = (Counter(pair[side] for pair in pairs.elements()) for side in (0, 1))
        precision += sum(size * size / ours[found] for (found, _), size in pairs.items())
        recall += sum(size * size / theirs[wanted] for (_, wanted), size in pairs.items())
        count += pairs.total()
    print(f"{path.name}: B-cubed precision {precision / count:.3f}, recall {recall / count:.3f}, {count:.0f} names")


if __name__ == "__main__":
    score_titles(Path(sys.argv[1]))
    for file in sorted(Path(sys.argv[1]).glob("documents/*-train.jsonl")):
        score_things(file, finder_for("equipment"))
