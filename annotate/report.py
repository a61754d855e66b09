"""The report of a dataset build: one HTML file with no outside assets."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from annotate.corpus import Corpus
from annotate.sentences import Label, Sentence
from annotate.statistics import Statistics
from wuku.table import Attribute
from wuku.values.types import type_of

_SAMPLES_PER_LABEL = 5
_CONTEXT = 60  # characters shown on either side of a sample's span
_KEYS_SHOWN = 40  # the rest are one click away
FEW_SPANS, LOW_MATCH, _LEAST_INFOBOXES = 50, 0.1, 20


def _labels(span: Label) -> list[str]:
    return [span.label, *(relation for relation, _ in span.links)]


class Sample(NamedTuple):
    id: str | int
    title: str | None
    sentence: Sentence


class Samples(dict[str, list[Sample]]):
    """The first few sentences that show each label or relation, each from another entry."""

    def offer(self, identifier: str | int, title: str | None, sentences: Iterable[Sentence]) -> None:
        for sentence in sentences:
            for span in sentence.spans:
                for label in _labels(span) if span.links else (span.label,):
                    kept = self.setdefault(label, [])
                    if len(kept) < _SAMPLES_PER_LABEL and all(other.id != identifier for other in kept):
                        kept.append(Sample(identifier, title, sentence))


class Row(NamedTuple):
    attribute: Attribute
    spans: int
    doubts: int
    infoboxes: int
    match: float | None

    @property
    def weaknesses(self) -> list[str]:
        signs = {
            "no spans": not self.spans,
            "few spans": 0 < self.spans < FEW_SPANS,
            "mostly doubts": self.doubts > self.spans,
            "low match": self.match is not None and self.match < LOW_MATCH and self.infoboxes >= _LEAST_INFOBOXES,
        }
        return [sign for sign, is_shown in signs.items() if is_shown]


def _rows(attributes: list[Attribute], statistics: Statistics) -> list[Row]:
    """The weak attributes first, and in each group those with the fewest spans."""
    rows = []
    for attribute in attributes:
        name, kind = attribute.name, type_of(attribute)
        stated = statistics.stated[name]
        match = statistics.matched[name] / stated if stated and not (kind.is_subject or kind.is_relation) else None
        rows.append(Row(attribute, statistics.spans[name], statistics.doubts[name], stated, match))
    return sorted(rows, key=lambda row: (not row.weaknesses, row.spans))


def _pieces(sentence: Sentence, label: str) -> Iterator[tuple[str, Label | None]]:
    """The text and spans around the first span that shows a label."""
    shown = next(span for span in sentence.spans if label in _labels(span))
    spans = [span for span in sentence.spans if shown.start - _CONTEXT < span.end and span.start < shown.end + _CONTEXT]
    position, end = max(0, min(spans[0].start, shown.start - _CONTEXT)), max(spans[-1].end, shown.end + _CONTEXT)
    yield "…" * bool(position), None
    for span in spans:
        yield sentence.text[position : span.start], None
        yield sentence.text[span.start : span.end], span
        position = span.end
    yield sentence.text[position:end] + "…" * (end < len(sentence.text)), None


def _infobox_values(corpus: Corpus, wanted: set[str]) -> dict[str, dict[str, str]]:
    """For attributes that no sentence shows, a few of their values by title, so that the reader can see why."""
    values: dict[str, dict[str, str]] = {name: {} for name in wanted}
    for entry in corpus.entries if wanted else ():
        for key, value in entry.infobox:
            row = corpus.table.attribute_for(key)
            if row and row.name in wanted and len(values[row.name]) < _SAMPLES_PER_LABEL:
                values[row.name][entry.title] = f"{key}: {value[:_CONTEXT]}"
    return values


def write_report(path: Path, corpus: Corpus, statistics: Statistics, samples: Samples) -> None:
    import jinja2

    template = jinja2.Template(Path(__file__).with_name("report.html").read_text("utf-8"), autoescape=True)
    keys = statistics.unmapped_keys.most_common()
    page = template.render(
        rows=_rows(corpus.table.attributes, statistics),
        few_spans=FEW_SPANS,
        low_match=LOW_MATCH,
        cues=corpus.cues,
        statistics=statistics,
        common_keys=keys[:_KEYS_SHOWN],
        rare_keys=keys[_KEYS_SHOWN:],
        samples=samples,
        infobox_values=_infobox_values(corpus, corpus.table.by_name.keys() - samples.keys()),
        labels=_labels,
        pieces=_pieces,
    )
    path.write_text(page, "utf-8")
