"""Infobox quantities that are far from those of like things: a slip of the unit or of the decimal point."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from statistics import quantiles

from wuku.knowledge.claims import ClaimReader
from wuku.knowledge.findings import Finding
from wuku.knowledge.infoboxes import Infobox, Pair
from wuku.outputs.facts import amounts, value_text
from wuku.table import Attribute

_LEAST_PEERS = 10
_LEAST_FACTOR = 30
_FENCE = 3  # Tukey's far fence, on a logarithmic scale


def find_outliers(infoboxes: Iterable[Infobox], reader: ClaimReader) -> Iterator[Finding]:
    """Like things are those whose titles end in the same type noun."""
    peers: dict[tuple[str, Attribute, str | None], list[tuple[float, Infobox, Pair]]] = defaultdict(list)
    for infobox in infoboxes:
        noun = reader.profiler.profile(infobox.entry.title).noun
        for attribute, pairs in infobox.pairs.items() if len(noun) > 1 else ():
            for pair in pairs:
                if len(pair.claims) == 1 and (amount := amounts((value := pair.claims[0].value).value)[1]):
                    peers[noun, attribute, value.unit].append((amount, infobox, pair))
    for (noun, attribute, unit), values in peers.items():
        if len(values) < _LEAST_PEERS:
            continue
        low, _, high = quantiles([amount for amount, _, _ in values])
        factor = max(_LEAST_FACTOR, (high / low) ** _FENCE)
        usual = [float(f"{end:.3g}") for end in (low, high)]
        middle = value_text([int(end) if end.is_integer() else end for end in dict.fromkeys(usual)])
        reason = f"the middle half of {len(values)} values for {noun} is {middle} {unit}"
        for amount, infobox, pair in values:
            if not low / factor <= amount <= high * factor:
                entry = infobox.entry
                yield Finding("implausible", entry.id, entry.title, attribute.name, f"{pair.key}: {pair.text}", reason)
