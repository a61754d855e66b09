"""What merging and auditing know of a domain beyond its table: the knowledge.csv of a table folder."""

from dataclasses import dataclass, field
from pathlib import Path

from wuku.errors import InputError
from wuku.io.sheets import read_rows
from wuku.table import Table, find_table
from wuku.table.loading import BUNDLED
from wuku.text.normalising import normalise

_FILE = "knowledge.csv"
_ROLES = ("sense", "process", "same noun", "same country", "single marker", "variant marker", "partial")


@dataclass
class Distinctions:
    """Each mapping of words leads to the first word of their row. docs/knowledge.md explains the roles."""

    senses: dict[str, dict[str, str]] = field(default_factory=dict)  # by attribute
    processes: set[str] = field(default_factory=set)
    nouns: dict[str, str] = field(default_factory=dict)
    countries: dict[str, str] = field(default_factory=dict)
    single_markers: set[str] = field(default_factory=set)
    variant_markers: set[str] = field(default_factory=set)
    partials: set[str] = field(default_factory=set)


def load_distinctions(table: Table, name_or_path: str | Path | None = None) -> Distinctions:
    """A table folder without the file takes the bundled rows that fit its attributes."""
    own = find_table(name_or_path) / _FILE
    path = own if own.exists() else BUNDLED / "equipment" / _FILE
    found = Distinctions()
    for line, row in read_rows(path, ("role", "for", "words")):
        role, attribute = row["role"].lower(), row["for"]
        words = normalise(row["words"]).replace("、", " ").split()
        firsts = dict.fromkeys(words, words[0]) if words else {}
        if role not in _ROLES:
            raise InputError(path, line, f"the role {row['role']!r} is not one of {', '.join(_ROLES)}")
        if role in ("sense", "process") and attribute not in table.by_name and path == own:
            raise InputError(path, line, f"{attribute!r} is not an attribute in attributes.csv")
        match role:
            case "sense":
                found.senses.setdefault(attribute, {}).update(firsts)
            case "process":
                found.processes.add(attribute)
            case "same noun":
                found.nouns.update(firsts)
            case "same country":
                found.countries.update(firsts)
            case "single marker":
                found.single_markers.update(words)
            case "variant marker":
                found.variant_markers.update(words)
            case "partial":
                found.partials.update(words)
    return found
