"""Score a model of the films table: python benchmarks/films.py DATA MODEL [--min-confidence X] [--sample FILE]

DATA is the folder with films/duie.jsonl: sentences of DuIE 2.0 with their film triples. Many true triples are unmarked
there, so only recall is measured. For precision, a seeded sample of the model's facts is written out, to be read.
"""

import argparse
import random
from collections import Counter
from pathlib import Path

import orjson

import wuku
from wuku.text.normalising import key_of, normalise

SAMPLE_SIZE, SEED = 100, 0


def _key(subject: str, attribute: str, value: str) -> tuple[str, str, str]:
    return key_of(normalise(subject)).strip("《》"), attribute, key_of(normalise(value))


def main(data: Path, model: Path, sample: Path, min_confidence: float | None) -> None:
    sentences = [orjson.loads(line) for line in (data / "films/duie.jsonl").read_bytes().splitlines()]
    documents = wuku.load(model).extract([line["text"] for line in sentences], min_confidence)
    facts, wanted, recalled = [], Counter[str](), Counter[str]()
    for line, document in zip(sentences, documents, strict=True):
        stated = [fact for fact in document.facts if fact.subject]
        found = {_key(str(fact.subject), fact.attribute, fact.text) for fact in stated}
        facts += stated
        for triple in line["triples"]:
            wanted[triple[1]] += 1
            recalled[triple[1]] += _key(*triple) in found
    print(f"recall {recalled.total() / wanted.total():.3f} of {wanted.total():,} triples, from {len(facts):,} facts")
    for attribute, count in wanted.most_common():
        print(f"  {attribute}\t{recalled[attribute] / count:.3f} of {count}")
    chosen = random.Random(SEED).sample(facts, min(SAMPLE_SIZE, len(facts)))
    sample.write_text("".join(f"{f.subject}\t{f.attribute}\t{f.text}\t{f.sentence}\n" for f in chosen), "utf-8")
    print(f"Wrote {len(chosen)} facts to read to {sample}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("model", type=Path)
    parser.add_argument("--min-confidence", type=float)
    parser.add_argument("--sample", type=Path, default=Path("films-sample.tsv"))
    main(**vars(parser.parse_args()))
