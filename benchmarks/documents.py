"""Facts of whole documents: python benchmarks/documents.py DATA MODEL [FILE...]

DATA is the folder with documents/, beside a tools/score_facts.py. The files default to the news and the articles that
are kept for measuring. Each figure is precision/recall/F1; then comes the share of right facts in each confidence band.
"""

import runpy
import sys
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

import wuku

FLOORS = (0.0, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
BANDS = (0.0, 0.3, 0.5, 0.7, 0.85, 0.95, 1.01)


def main(data: Path, model: str, files: list[Path]) -> None:
    scorer, extractor = runpy.run_path(str(data.parent / "tools" / "score_facts.py")), wuku.load(model)
    judged = defaultdict(list)
    for file in files or [data / "documents" / f"{name}-dev.jsonl" for name in ("news", "articles")]:
        reference = scorer["read"](file)
        texts = [{key: item[key] for key in ("id", "title", "paragraphs") if key in item} for item in reference]
        facts = [fact.to_json() for document in extractor.extract(texts, 0) for fact in document.facts]
        facts.sort(key=lambda fact: -fact["confidence"])
        print(file.name)
        for floor in sorted({*FLOORS, extractor.min_confidence}):
            scores = scorer["score_facts"](reference, [fact for fact in facts if fact["confidence"] >= floor])
            shown = (
                "{} {precision:.3f}/{recall:.3f}/{f1:.3f}".format(n, **scores[n]) for n in ("core", "added", "all")
            )
            print(f"  floor {floor:.2f}", *shown, "(default)" * (floor == extractor.min_confidence), sep="  ")
        wanted, found = scorer["compare"](reference, facts)
        for key, fact in found.items():
            band = next(band for band in pairwise(BANDS) if fact["confidence"] < band[1])
            judged[band].append((fact["confidence"], key in wanted))
    for (low, high), rows in sorted(judged.items()):
        mean, right = (sum(column) / len(rows) for column in zip(*rows, strict=True))
        print(f"confidence {low:.2f} to {min(high, 1):.2f}: {len(rows):4} facts, mean {mean:.2f}, right {right:.2f}")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), sys.argv[2], list(map(Path, sys.argv[3:])))
