"""What a whole corpus of entries knows about names."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from wuku.linking.names import ParsedName

_LEAST_TITLES = 2


@dataclass
class Gazetteer:
    """Counts of the parts of titles, and the organisations and people in infoboxes."""

    titles: set[str] = field(default_factory=set)
    cores: Counter[str] = field(default_factory=Counter)
    prefixes: Counter[str] = field(default_factory=Counter)
    brands: set[str] = field(default_factory=set)
    organisations: Counter[str] = field(default_factory=Counter)
    people: Counter[str] = field(default_factory=Counter)

    def add_title(self, title: str, parsed: ParsedName) -> None:
        self.titles.add(title)
        self.cores.update(parsed.cores.keys())
        self.prefixes.update(parsed.prefixes)
        self.brands |= parsed.brands

    def usual_prefixes(self) -> Iterable[str]:
        """One character is a prefix only if several titles use it so."""
        return (prefix for prefix, count in self.prefixes.items() if len(prefix) > 1 or count >= _LEAST_TITLES)
