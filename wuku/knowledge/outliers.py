"""Infobox quantities that are far from those of like things: a slip of the unit or of the decimal point."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from statistics import quantiles

from wuku.knowledge.claims import ClaimReader
from wuku.knowledge.findings import Finding
from wuku.knowledge.infoboxes import Infobox, Pair
from wuku.knowledge.profiles import Profiler
from wuku.linking.names import without_sense
from wuku.outputs.facts import value_text
from wuku.table import Attribute
from wuku.text.normalising import normalise
from wuku.values.quantities import Quantity

_LEAST_PEERS = 10
_LEAST_FACTOR = 30
_FENCE = 3  # Tukey's far fence, on a logarithmic scale


def find_outliers(infoboxes: Iterable[Infobox], reader: ClaimReader) -> Iterator[Finding]:
    """Like things are those whose titles end in the same type noun."""
    profiler = Profiler(reader)
    peers: dict[tuple[str, Attribute], list[tuple[Quantity, Infobox, Pair]]] = defaultdict(list)
    for infobox in infoboxes:
        noun = profiler.noun_of(without_sense(normalise(infobox.entry.title)))
        for attribute, pairs in infobox.pairs.items() if len(noun) > 1 else ():
            for pair in pairs:
                if len(pair.items) == 1 and isinstance(quantity := pair.items[0], Quantity) and quantity.high:
                    peers[noun, attribute].append((quantity, infobox, pair))
    for (noun, attribute), values in peers.items():
        if len(values) < _LEAST_PEERS:
            continue
        low, _, high = quantiles([quantity.high for quantity, _, _ in values])
        factor = max(_LEAST_FACTOR, (high / low) ** _FENCE)
        unit = attribute.units[0]
        usual = [float(f"{end / reader.table.units[unit.lower()].factor:.3g}") for end in (low, high)]
        middle = value_text([int(end) if end.is_integer() else end for end in dict.fromkeys(usual)])
        reason = f"the middle half of {len(values)} values for {noun} is {middle} {unit}"
        for quantity, infobox, pair in values:
            if not low / factor <= quantity.high <= high * factor:
                entry = infobox.entry
                yield Finding("implausible", entry.id, entry.title, attribute.name, f"{pair.key}: {pair.text}", reason)
