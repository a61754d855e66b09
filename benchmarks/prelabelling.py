"""What the boundary rules add to dictionary matching: python benchmarks/prelabelling.py DATA [dev|test]

Scores exact spans of equipment names in ND-NER, whatever their type. DATA has ner/nd-ner and names/huanqiu.csv.
"""

import random
import sys
from dataclasses import replace
from pathlib import Path

from annotate.prelabelling.prelabeller import Prelabeller
from annotate.prelabelling.wordlists import matching_form, read_word_lists
from wuku.corpora import read_corpus
from wuku.table import load_table
from wuku.values.types import NAME

NOT_EQUIPMENT = dict.fromkeys("OCPLTFER", "")


def main(data: Path, split: str = "test") -> None:
    table = load_table("entities")
    weapon, equipment = table.by_name["武器平台"], {row.name for row in NAME.attributes(table)}
    train, scored = (
        read_corpus(data / "ner/nd-ner" / f"{name}.txt", renames=NOT_EQUIPMENT) for name in ("train", split)
    )
    names = sorted({matching_form(span.text) for document in train for span in document.spans if len(span.text) > 1})
    lists = {
        "none": {},
        "huanqiu.csv": read_word_lists([(data / "names/huanqiu.csv", weapon.name)], table),
        "a tenth of train's names": dict.fromkeys(random.Random(0).sample(names, len(names) // 10), weapon),
        "train's names": dict.fromkeys(names, weapon),
    }
    wanted = {(document.id, span.start, span.end) for document in scored for span in document.spans}
    print(f"{len(wanted):,} equipment names in {split}")
    for name, words in lists.items():
        for rules in (False, True):
            labeller = Prelabeller(table, words, rules)
            labelled = (replace(document, spans=labeller.label(document.text)) for document in scored)
            found = {(d.id, span.start, span.end) for d in labelled for span in d.spans if span.label in equipment}
            right = len(found & wanted)
            scores = right / max(1, len(found)), right / len(wanted), 2 * right / (len(found) + len(wanted))
            print(f"{name:26}{len(words):6,} words  rules {rules!s:6}", "P {:.3f}  R {:.3f}  F1 {:.3f}".format(*scores))


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
