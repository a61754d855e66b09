"""Precision against confidence on the reference data: python benchmarks/confidence.py DATA MODEL

DATA is the folder with equipment/reference.jsonl, beside a tools/score.py. "all" is every span; "facts" are the values
that belong to an entry's title.
"""

import runpy
import sys
from itertools import pairwise
from pathlib import Path

import wuku

EDGES = (0.0, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99)
ABOVE_ALL = 2.0


def main(data: Path, model: Path) -> None:
    scorer = runpy.run_path(str(data.parent / "tools" / "score.py"))
    reference = scorer["read"](data / "equipment" / "reference.jsonl")
    documents = [document.to_json() for document in wuku.load(model).extract(reference)]

    def report(name: str, low: float, high: float, measures: tuple[str, ...]) -> None:
        kept = [{**item, "spans": [s for s in item["spans"] if low <= s["confidence"] < high]} for item in documents]
        scores = scorer["score"](reference, kept)
        figures = (
            f"{group} " + "/".join(f"{scores[group][key]:.3f}" for key in measures) for group in ("all", "facts")
        )
        print(f"{name:12} {sum(len(item['spans']) for item in kept):5} spans", *figures, sep="  ")

    print("Precision in each band")
    for low, high in pairwise((*EDGES, ABOVE_ALL)):
        report(f"{low:.2f}-{min(high, 1):.2f}", low, high, ("precision",))
    print("Precision/recall/F1 with --min-confidence")
    for low in EDGES:
        report(f"{low:.2f}", low, ABOVE_ALL, ("precision", "recall", "f1"))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
