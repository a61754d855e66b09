"""Precision and recall of record linking, on pairs of names that a model has labelled as the same or different.

python benchmarks/knowledge_names.py [--store KB] [--errors]
python benchmarks/knowledge_names.py --store KB --draw 200 --seed 2      (new pairs to label)

Each pair is a name from news or an infobox, and one of the three names most like it in characters, so the pairs that
differ are hard ones. Without --store, the two names are linked with nothing else known. With it, a pair counts as
linked if the store has both in one record. Rules are written for the tuning pairs only: --errors never shows the rest.
"""

import csv
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice, pairwise
from pathlib import Path

import click

from wuku.commands.cli import PATH
from wuku.knowledge import KnowledgeBase
from wuku.knowledge.claims import ClaimReader
from wuku.knowledge.identities import identify
from wuku.knowledge.lookup import things_named
from wuku.knowledge.mentions import Spelling, name_key
from wuku.knowledge.things import Name

NAMES = "SELECT DISTINCT name FROM spellings WHERE (traits LIKE '%is_maker%') = ? ORDER BY name"
IN_NEWS = """
SELECT spellings.name FROM evidence JOIN mentions ON mentions.id = mention JOIN spellings ON spellings.id = spelling
WHERE evidence.key IS NULL
"""


def labelled(kind: str) -> list[dict[str, str]]:
    with Path(__file__).with_name(f"{kind}_pairs.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def drawn(base: KnowledgeBase, kind: str, seed: int) -> Iterator[tuple[str, str]]:
    """Pairs that have no label yet. The first name of a thing is from news, since linking those is the task."""
    with base.opened() as (database, _):
        names = {name_key(name): name for (name,) in database.execute(NAMES, [kind == "maker"])}
        in_news = {name_key(name) for (name,) in database.execute(IN_NEWS)}
    pieces = {key: set(pairwise(f" {key} ")) for key in names}
    having = defaultdict(list)
    for key in names:
        for piece in pieces[key]:
            having[piece].append(key)
    seen = {frozenset(map(name_key, (pair["one"], pair["other"]))) for pair in labelled(kind)}
    firsts, generator = [key for key in names if kind == "maker" or key in in_news], random.Random(seed)
    for key in generator.sample(firsts, len(firsts)):
        shared = Counter(other for piece in pieces[key] for other in having[piece] if other != key)
        likeness = {other: count / (len(pieces[key]) + len(pieces[other])) for other, count in shared.items()}
        nearest = sorted(likeness, key=lambda other: (-likeness[other], other))[:3]
        if nearest and (pair := frozenset([key, other := generator.choice(nearest)])) not in seen:
            seen.add(pair)
            yield names[key], names[other]


@click.command()
@click.option("--store", type=PATH)
@click.option("--errors", is_flag=True, help="List the errors on the tuning pairs, and give only their figures.")
@click.option("--draw", default=0, help="Print so many new pairs of each kind from the store, without its answers.")
@click.option("--seed", default=0)
def main(store: Path | None, errors: bool, draw: int, seed: int) -> None:
    reader = ClaimReader.of_table("equipment")
    base = store and KnowledgeBase(store)

    def is_linked(names: list[str], are_makers: bool) -> bool:
        if not base:
            return len(identify(Name.of(Spelling(name, are_makers), reader, uses=1) for name in names)) == 1
        with base.opened() as (database, _):
            one, other = (things_named(database, reader, name, exactly=True)[:1] for name in names)
        return bool(one) and one == other

    for kind in ("thing", "maker"):
        if draw:
            if not base:
                raise click.UsageError("--draw needs --store")
            for names in islice(drawn(base, kind, seed), draw):
                print(kind, *(" ".join(name.split()) for name in names), sep="\t")
            continue
        for part in ("tuning",) if errors else ("tuning", "test"):
            ours = [pair for pair in labelled(kind) if pair["part"] == part]
            outcomes = [(p["same"] == "1", is_linked([p["one"], p["other"]], kind == "maker")) for p in ours]
            same, linked = map(sum, zip(*outcomes, strict=True))
            right = outcomes.count((True, True))
            print(f"{kind}s, {part}: precision {right / linked:.3f} ({right}/{linked}),", end=" ")
            print(f"recall {right / same:.3f} ({right}/{same}), of {len(ours)} pairs")
            for pair, (is_same, was_linked) in zip(ours, outcomes, strict=True):
                if errors and is_same != was_linked:
                    print("   ", "missed" if is_same else "WRONG ", pair["one"], "|", pair["other"])


if __name__ == "__main__":
    main()
