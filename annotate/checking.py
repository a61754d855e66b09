"""The report on a corpus: sizes, labels, repairs, and what its parts share."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import combinations
from pathlib import Path

from wuku.corpora.reading import Place, Reading
from wuku.corpora.tsv import escape
from wuku.text.normalising import normalise
from wuku.text.sentences import split_sentences


def describe(parts: Mapping[Path, Reading], examples: int) -> Iterator[str]:
    """The report's lines, with at most `examples` of each finding."""
    sentences = {path: _sentences(reading) for path, reading in parts.items()}
    yield f"{'':4}{'texts':>10}{'sentences':>11}{'characters':>12}{'spans':>10}{'longest':>9}"
    for number, (path, reading) in enumerate(parts.items(), 1):
        lengths = [len(document.text) for document in reading.documents]
        spans = sum(len(document.spans) for document in reading.documents)
        sizes = f"{len(lengths):>10,}{len(sentences[path]):>11,}{sum(lengths):>12,}{spans:>10,}"
        yield f"{f'[{number}]':4}{sizes}{max(lengths, default=0):>9,}  {path}"
    yield from _labels(parts)
    yield from _things(parts)
    yield from _repairs(parts, examples)
    yield from _shared(sentences, examples)


def _sentences(reading: Reading) -> list[str]:
    texts = (document.text for document in reading.documents)
    return [text[start:end] for text in texts for start, end in split_sentences(text)]


def _labels(parts: Mapping[Path, Reading]) -> Iterator[str]:
    counts = [Counter(span.label for text in reading.documents for span in text.spans) for reading in parts.values()]
    yield "\n" + "".join(f"{f'[{number}]':>9}" for number in range(1, len(counts) + 1)) + "  label"
    for label, _ in sum(counts, Counter[str]()).most_common():
        yield "".join(f"{count[label]:>9,}" for count in counts) + f"  {''.join(escape(label))}"


def _things(parts: Mapping[Path, Reading]) -> Iterator[str]:
    spans = [[span for text in reading.documents for span in text.spans] for reading in parts.values()]
    owned = [sum(span.thing is not None for span in part) for part in spans]
    if any(owned):
        yield "\n" + "".join(f"{count:>9,}" for count in owned) + "  spans with a thing"
    links = [Counter(link.relation for span in part for link in span.links) for part in spans]
    for relation, _ in sum(links, Counter[str]()).most_common():
        yield "".join(f"{count[relation]:>9,}" for count in links) + f"  links {''.join(escape(relation))}"


def _repairs(parts: Mapping[Path, Reading], examples: int) -> Iterator[str]:
    places: dict[str, list[Place]] = {}
    for reading in parts.values():
        for reason, place in reading.repairs:
            places.setdefault(reason, []).append(place)
    if not places:
        yield "\nNo bad sequences and no overlapping spans."
    for reason, found in places.items():
        yield f"\n{len(found):,} {reason}"
        yield from _listed(list(dict.fromkeys(map(str, found))), examples)


def _shared(sentences: Mapping[Path, list[str]], examples: int) -> Iterator[str]:
    keyed = {path: [(_key(sentence), sentence) for sentence in found] for path, found in sentences.items()}
    for earlier, later in combinations(keyed, 2):
        known = {key for key, _ in keyed[earlier] if key}
        shared = [sentence for key, sentence in keyed[later] if key in known]
        yield f"\n{len(shared):,} of the {len(keyed[later]):,} sentences of {later} are in {earlier} too"
        yield from _listed([sentence[:60] for sentence in dict.fromkeys(shared)], examples)


def _key(sentence: str) -> str:
    """Spacing, punctuation, width, case and script do not make a sentence new."""
    return "".join(filter(str.isalnum, normalise(sentence))).lower()


def _listed(items: list[str], limit: int) -> Iterator[str]:
    yield from (f"    {''.join(escape(item))}" for item in items[:limit])
    if len(items) > limit:
        yield f"    and {len(items) - limit:,} more"
