"""How many labelled dates and quantities get a value, a sample of the values to read, and the speed of finding them.

python benchmarks/values.py DOCUMENTS.jsonl... [--sample 200] [--seed 0]

The files hold entries, with `spans`, an `infobox` or both.
"""

import argparse
import json
import random
import time
from collections import Counter
from pathlib import Path

from wuku.table import load_table
from wuku.text.normalising import normalise
from wuku.values.reader import ValueReader
from wuku.values.types import attributes_where


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--sample", type=int, default=0, help="print this many values, with the text around them")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()

    table = load_table()
    values = ValueReader(table)
    measured = {row.name: row for row in attributes_where(table, lambda kind: kind.is_measured)}
    counts: Counter[tuple[str, bool]] = Counter()
    texts, results = [], set()
    for path in arguments.files:
        for record in map(json.loads, path.read_text("utf-8").splitlines()):
            text = "\n".join(record["paragraphs"])
            texts.append(normalise(text))
            cases = [("spans", span["label"], text, span["start"], span["end"]) for span in record.get("spans", [])]
            for key, cell in record.get("infobox") or []:
                if attribute := table.attribute_for(key):
                    cases.append(("infobox cells", attribute.name, cell, 0, len(cell)))
            for source, label, words, start, end in cases:
                if label in measured:
                    value = values.read(measured[label], words, start, end)
                    counts[source, value.value is not None] += 1
                    if value.value is not None:
                        shown = f"{words[max(0, start - 4) : start]}⟦{words[start:end]}⟧{words[end : end + 3]}"
                        results.add(" ".join([label, *shown.split(), "→", *(str(part) for part in value if part)]))

    print(*random.Random(arguments.seed).sample(sorted(results), min(arguments.sample, len(results))), sep="\n")
    for source in dict.fromkeys(source for source, _ in counts):
        print(f"{source}: {counts[source, True]} of {counts[source, True] + counts[source, False]} have a value")
    for name, find in (("quantities", values.quantities.find), ("dates", values.dates.find)):
        started = time.process_time()
        found = sum(len(list(find(text))) for text in texts)
        print(
            f"{name}: {found} found, {sum(map(len, texts)) / (time.process_time() - started):,.0f} characters a second"
        )


if __name__ == "__main__":
    main()
