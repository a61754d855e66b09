"""The keeper's decisions: a small CSV that has the last word on names and values."""

import sqlite3
from pathlib import Path
from typing import NamedTuple

from wuku.errors import InputError
from wuku.io.sheets import read_rows
from wuku.knowledge.claims import Claim, ClaimReader
from wuku.knowledge.mentions import name_key
from wuku.text.normalising import normalise

FILE = "decisions.csv"
ON_NAMES = ("same", "different")
ON_VALUES = ("accept", "reject", "set")


class Decision(NamedTuple):
    line: int
    decision: str
    name: str
    attribute: str
    value: str  # or the other name

    def claims(self, reader: ClaimReader) -> list[Claim]:
        return reader.written(self.attribute, self.value)


class Decisions(list[Decision]):
    source: Path | str = "the stored decisions"

    def place_of(self, row: Decision) -> str:
        return f"{self.source}, line {row.line}"

    def pairs(self, decision: str) -> set[tuple[str, str]]:
        return {(name_key(row.name), name_key(row.value)) for row in self if row.decision == decision}

    @classmethod
    def stored(cls, database: sqlite3.Connection) -> "Decisions":
        return cls(
            map(Decision._make, database.execute("SELECT line, decision, name, attribute, value FROM decisions"))
        )


def read_decisions(path: Path, reader: ClaimReader) -> Decisions:
    decisions = Decisions()
    decisions.source = path
    earlier: dict[object, Decision] = {}
    for line, row in read_rows(path, ("decision", "name", "value")):
        decision = Decision(line, normalise(row["decision"]).lower(), row["name"], row["attribute"], row["value"])
        if problem := _fault_in(decision, reader):
            raise InputError(row.source, line, problem)
        is_on_names = decision.decision in ON_NAMES
        keys = name_key(decision.name), name_key(decision.value)
        other = earlier.setdefault(frozenset(keys) if is_on_names else (*keys, decision.attribute), decision)
        if other.decision != decision.decision and {other.decision, decision.decision} != {"accept", "set"}:
            raise InputError(row.source, line, f"undoes the decision on line {other.line}; keep one")
        decisions.append(decision._replace(line=max([line, *(last.line + 1 for last in decisions[-1:])])))
    return decisions


def _fault_in(row: Decision, reader: ClaimReader) -> str | None:
    if row.decision not in (*ON_NAMES, *ON_VALUES):
        return f"the decision {row.decision!r} is not one of {', '.join((*ON_NAMES, *ON_VALUES))}"
    if row.decision in ON_NAMES:
        if not (row.name and row.value) or row.attribute:
            return f"`{row.decision}` takes two names, under name and value, and no attribute"
        if row.decision == "different" and name_key(row.name) == name_key(row.value):
            return "the two names are spelt alike, so a decision cannot tell them apart"
    elif not (row.name and row.attribute and row.value):
        return f"`{row.decision}` takes a name, an attribute and a value"
    elif row.decision == "set" and all(claim.item is None for claim in row.claims(reader)):
        return f"{row.value!r} cannot be read as a value of {row.attribute}"
    return None
