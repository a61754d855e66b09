"""The report of a dataset build: one HTML file with no outside assets."""

from collections.abc import Iterator
from pathlib import Path

from annotate.corpus import Corpus
from annotate.statistics import Statistics
from wuku.records import Document, Span

_SAMPLES_PER_LABEL = 5
_LONGEST_SAMPLE = 160
_KEYS_SHOWN = 60


class Samples(dict[str, list[Document]]):
    """The first few sentences that show each label, each from another entry."""

    def offer(self, sentence: Document, *labels: str) -> None:
        for label in labels or (span.label for span in sentence.spans):
            kept = self.setdefault(label, [])
            has_room = len(kept) < _SAMPLES_PER_LABEL and len(sentence.text) <= _LONGEST_SAMPLE
            if has_room and all(other.id != sentence.id for other in kept):
                kept.append(sentence)

    def merge(self, other: "Samples") -> None:
        for label, sentences in other.items():
            for sentence in sentences:
                self.offer(sentence, label)


def _pieces(sentence: Document) -> Iterator[tuple[str, Span | None]]:
    position = 0
    for span in sentence.spans:
        yield sentence.text[position : span.start], None
        yield span.text, span
        position = span.end
    yield sentence.text[position:], None


def write_report(path: Path, corpus: Corpus, statistics: Statistics, samples: Samples) -> None:
    import jinja2

    template = jinja2.Template(Path(__file__).with_name("report.html").read_text("utf-8"), autoescape=True)
    page = template.render(
        attributes=corpus.table.attributes,
        cues=corpus.cues,
        statistics=statistics,
        unmapped=statistics.unmapped_keys.most_common(_KEYS_SHOWN),
        samples=samples,
        pieces=_pieces,
    )
    path.write_text(page, "utf-8")
