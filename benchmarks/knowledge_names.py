"""Precision and recall of record linking, on pairs of names that a model has labelled as the same or different.

python benchmarks/knowledge_names.py [--store KB] [--errors]

Each pair is a name from news or an infobox, and one of the three names most like it in characters, so the pairs that
differ are hard ones. Without --store, the two names are linked with nothing else known. With it, a pair counts as
linked if the store has both in one record. Rules are written for the tuning half only: --errors never shows the other.
"""

import csv
from pathlib import Path

import click

from wuku.commands.cli import PATH
from wuku.knowledge import KnowledgeBase
from wuku.knowledge.claims import ClaimReader
from wuku.knowledge.identities import Name, identify
from wuku.knowledge.lookup import things_named
from wuku.knowledge.mentions import Spelling


@click.command()
@click.option("--store", type=PATH)
@click.option("--errors", is_flag=True, help="List the errors of the tuning half, and give only its figures.")
def main(store: Path | None, errors: bool) -> None:
    reader = ClaimReader.of_table("equipment")
    base = store and KnowledgeBase(store)

    def is_linked(names: list[str], are_makers: bool) -> bool:
        if not base:
            return len(identify(Name.of(Spelling(name, are_makers), reader, uses=1) for name in names)) == 1
        with base.opened() as (database, _):
            one, other = (things_named(database, reader, name, exactly=True)[:1] for name in names)
        return bool(one) and one == other

    for kind in ("thing", "maker"):
        with Path(__file__).with_name(f"{kind}_pairs.csv").open(encoding="utf-8") as file:
            pairs = list(csv.DictReader(file))
        for half in ("tuning",) if errors else ("tuning", "test"):
            ours = [pair for pair in pairs if pair["half"] == half]
            outcomes = [(p["same"] == "1", is_linked([p["one"], p["other"]], kind == "maker")) for p in ours]
            same, linked = map(sum, zip(*outcomes, strict=True))
            right = outcomes.count((True, True))
            print(f"{kind}s, {half}: precision {right / linked:.3f} ({right}/{linked}),", end=" ")
            print(f"recall {right / same:.3f} ({right}/{same}), of {len(ours)} pairs")
            for pair, (is_same, was_linked) in zip(ours, outcomes, strict=True):
                if errors and is_same != was_linked:
                    print("   ", "missed" if is_same else "WRONG ", pair["one"], "|", pair["other"])


if __name__ == "__main__":
    main()
