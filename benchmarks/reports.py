"""Score the rows of reports on six things each, made of entries' titles and infoboxes.

python benchmarks/reports.py ENTRIES.jsonl [MODEL]
"""

import random
import sys
from collections import Counter, defaultdict
from pathlib import Path

import wuku
from wuku.io.jsonl import read_entries
from wuku.text.normalising import key_of, normalise

THINGS, NUMERALS, LEAST_ROWS, MOST_ROWS = 120, "一二三四五六", 5, 7

model = wuku.load(sys.argv[2] if sys.argv[2:] else "equipment")
attributes = {key: row.name for row in model.table.attributes if row.type != "name" for key in (row.name, *row.keys)}
entries = list(read_entries(Path(sys.argv[1])))
random.Random(3).shuffle(entries)
infoboxes = [
    (entry.title, rows[:MOST_ROWS])
    for entry in entries
    if len(rows := [row for row in entry.infobox if row[0] in attributes and len(row[1]) < 25]) >= LEAST_ROWS
][:THINGS]

for is_numbered in (False, True):
    counts: Counter[str] = Counter(rows=sum(len(rows) for _, rows in infoboxes))
    for first in range(0, THINGS, len(NUMERALS)):
        lines: list[tuple[str, str, str | None]] = []  # each with its thing and attribute
        for numeral, (title, rows) in zip(NUMERALS, infoboxes[first:], strict=False):
            lines.append((f"{numeral}、{title}" if is_numbered else title, title, None))
            lines += ((f"{key}：{' '.join(value.split())}", title, attributes[key]) for key, value in rows)
        (document,) = model.extract("\n".join(line for line, _, _ in lines))
        verdicts: dict[int, set[str]] = defaultdict(set)
        for fact in document.facts:
            _, title, attribute = lines[line := document.text.count("\n", 0, fact.start)]
            found, wanted = (key_of(normalise(name or "")) for name in (fact.subject, title))
            if attribute and (found in wanted or wanted in found):
                verdicts[line].add("right" if fact.attribute == attribute else "another attribute")
            elif attribute:
                verdicts[line].add("another thing")
        counts.update(min(given) for given in verdicts.values())  # a row with any wrong fact is wrong
    print("numbered headings:" if is_numbered else "plain headings:", dict(counts))
