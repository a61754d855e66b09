"""What the crawler knows of a domain: the crawl.csv of a table folder, added to the one that all tables share."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from pathlib import Path

from wuku.errors import InputError
from wuku.io.sheets import read_rows
from wuku.table import find_table
from wuku.table.loading import BUNDLED

_KEYS_THAT_PROVE = 2
_KINDS_WITH_VALUE = ("swap", "parameter", "template", "unit", "flag", "mainland")

Words = dict[str, str]


@dataclass
class Domain:
    """Each field is a `kind` of row, and maps the rows' `word` to their `value`. docs/crawling.md explains them."""

    noun: Words = field(default_factory=dict)
    swap: Words = field(default_factory=dict)
    sense: Words = field(default_factory=dict)
    foreign: Words = field(default_factory=dict)
    key: Words = field(default_factory=dict)
    link: Words = field(default_factory=dict)
    ignore: Words = field(default_factory=dict)
    infobox: Words = field(default_factory=dict)
    parameter: Words = field(default_factory=dict)
    template: Words = field(default_factory=dict)
    unit: Words = field(default_factory=dict)
    flag: Words = field(default_factory=dict)
    mainland: Words = field(default_factory=dict)

    def covers_label(self, label: str) -> bool:
        """Whether the description of a sense, such as 美国第五代战斗机, places it in the domain."""
        if any(word in label for word in self.foreign):
            return False
        return any(word in label for word in (*self.noun, *self.sense))

    def covers_infobox(self, infobox: Iterable[tuple[str, str]]) -> bool:
        return len({key for key, _ in infobox} & self.key.keys()) >= _KEYS_THAT_PROVE

    def is_attribute(self, key: str) -> bool:
        return key in self.key or key in self.parameter.values()

    def is_unit(self, word: str) -> bool:
        return word in self.unit or word in self.unit.values()

    def final_noun(self, name: str) -> str:
        """The longest type noun that ends the name, or an empty string."""
        return max((noun for noun in self.noun if name.endswith(noun)), key=len, default="")


def load_domain(table: str | Path | None) -> Domain:
    """A table needs no crawl.csv of its own. Without one, nothing is filtered."""
    kinds: dict[str, Words] = {kind.name: {} for kind in fields(Domain)}
    for path in filter(Path.exists, (BUNDLED / "common" / "crawl.csv", find_table(table) / "crawl.csv")):
        for line, row in read_rows(path, ("kind", "word", "value")):
            kind = row["kind"].lower()
            if kind not in kinds:
                raise InputError(path, line, f"has the kind {row['kind']!r}; use one of {', '.join(kinds)}")
            words = [word.strip() for word in row["word"].split("、") if word.strip()]
            if not words or (kind in _KINDS_WITH_VALUE and not row["value"]):
                raise InputError(path, line, f"a {kind} row needs a {'value' if words else 'word'}")
            kinds[kind].update(dict.fromkeys(words, row["value"]))
    return Domain(**kinds)
