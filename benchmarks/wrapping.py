"""How well line breaks are told apart: python benchmarks/wrapping.py DOCUMENTS.jsonl [COUNT]

Each document's paragraphs are wrapped at a random width. A break that wrapping made inside a sentence should be joined,
and a break between paragraphs should not, whether or not the text is wrapped.
"""

import random
import sys
from collections import Counter
from itertools import accumulate, islice
from pathlib import Path

from wuku.io.jsonl import read_documents
from wuku.io.wrapping import soft_breaks


def main(path: str, count: str = "1000") -> None:
    widths = random.Random(0)
    breaks: Counter[str] = Counter()
    joined: Counter[str] = Counter()
    for document in islice(read_documents(Path(path)), int(count)):
        for width in (widths.randint(15, 80), len(document.text) + 1):
            between = "between paragraphs, " + ("wrapped" if width < len(document.text) else "as published")
            lines = [
                (paragraph[start : start + width], "inside a sentence" if start + width < len(paragraph) else between)
                for paragraph in document.text.split("\n")
                for start in range(0, len(paragraph), width)
            ]
            found = set(soft_breaks("\n".join(line for line, _ in lines)))
            for (line, kind), end in zip(lines[:-1], accumulate(len(line) + 1 for line, _ in lines), strict=False):
                if kind == between or line.rstrip("”’）) ")[-1:] not in "。！？":
                    breaks[kind] += 1
                    joined[kind] += end - 1 in found
    for kind, total in sorted(breaks.items()):
        print(f"{kind}: {joined[kind]:,} of {total:,} joined ({joined[kind] / total:.2%})")


if __name__ == "__main__":
    main(*sys.argv[1:])
