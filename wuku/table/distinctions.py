"""What the knowledge base knows of a domain beyond its table: the knowledge.csv of a table folder."""

from dataclasses import dataclass, field
from pathlib import Path

from wuku.errors import InputError
from wuku.io.sheets import read_rows
from wuku.table import Table, find_table
from wuku.table.loading import BUNDLED
from wuku.text.normalising import normalise

_FILE = "knowledge.csv"
_ATTRIBUTE_ROLES = ("sense", "process", "single", "serial", "membership")
_NAME_ROLES = (
    "same noun",
    "same country",
    "same prefix",
    "same sound",
    "single marker",
    "variant marker",
    "batch marker",
    "variant suffix",
    "name filler",
    "purpose",
)
_MAKER_ROLES = (
    "maker noun",
    "site noun",
    "branch noun",
    "maker filler",
    "maker lead",
    "maker title",
    "parent marker",
    "trade",
    "usual trade",
    "place",
    "place marker",
)
ROLES = (*_ATTRIBUTE_ROLES, *_NAME_ROLES, *_MAKER_ROLES, "partial")


@dataclass
class Distinctions:
    """docs/knowledge.md explains the roles."""

    rows: dict[str, dict[str, dict[str, str]]] = field(default_factory=dict)  # role → attribute → word → first word

    def words(self, role: str, attribute: str = "") -> dict[str, str]:
        """The words of a role, each with the first word of its row."""
        return self.rows.get(role, {}).get(attribute, {})

    def sound_of(self, name: str, shortest: int = 3) -> str:
        """One spelling for the ways to write a foreign name: 格鲁曼, 格鲁门. Short names are too easily alike."""
        sounds = self.words("same sound")
        return "".join(sounds.get(character, character) for character in name) if len(name) >= shortest else name

    def attributes(self, role: str) -> list[str]:
        return list(self.rows.get(role, ()))


def load_distinctions(table: Table, name_or_path: str | Path | None = None) -> Distinctions:
    """A table's own rows, if it has any, add to those that all domains share."""
    found = Distinctions()
    for path in filter(Path.exists, (BUNDLED / "common" / _FILE, find_table(name_or_path) / _FILE)):
        for line, row in read_rows(path, ("role", "for", "words")):
            role = row["role"].lower()
            if role not in ROLES:
                raise InputError(path, line, f"the role {row['role']!r} is not one of {', '.join(ROLES)}")
            attribute = row["for"] if role in _ATTRIBUTE_ROLES else ""
            if role in _ATTRIBUTE_ROLES and attribute not in table.by_name:
                raise InputError(path, line, f"{attribute!r} is not an attribute in attributes.csv")
            words = normalise(row["words"]).replace("、", " ").replace(",", " ").split()
            firsts = dict.fromkeys(words, words[0]) if words else {}
            found.rows.setdefault(role, {}).setdefault(attribute, {}).update(firsts)
    return found
