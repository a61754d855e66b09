"""Building a dataset folder from a corpus."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import numpy as np

from annotate.annotation import Annotation
from annotate.augmentation import MOST_ENOUGH, Augmenter
from annotate.corpus import Corpus
from annotate.duplicates import SPLITS, assign_splits, group_entries, text_bands
from annotate.edits import digests
from annotate.report import Samples, write_report
from annotate.statistics import Statistics
from wuku.corpora.tsv import format_place, format_sentence, places_path
from wuku.errors import WukuError
from wuku.io.files import write_folder
from wuku.linking.names import without_sense
from wuku.parallel import map_chunks
from wuku.records import Document, Doubt, Entry, Span
from wuku.table.manifest import DATASET, write_manifest
from wuku.text.normalising import key_of, normalise
from wuku.text.sentences import split_sentences

_LEAST_REPEAT = 12  # characters; shorter sentences recur by chance


class _Sentence(NamedTuple):
    """Plain tuples and strings, which pass quickly between processes."""

    key: str
    text: str
    spans: list[tuple[int, int, str]]
    doubts: list[Doubt]
    rows: str
    place: str

    def document(self, entry: Entry) -> Document:
        spans = [Span(start, end, self.text[start:end], label) for start, end, label in self.spans]
        return Document(entry.id, None, self.text, spans, self.doubts)


def sentences_of(annotation: Annotation) -> Iterator[tuple[int, Document]]:
    """Each sentence with its offset. A stop inside a span ends no sentence."""
    spans, doubts = annotation.spans, sorted(annotation.doubts)
    span_starts, doubt_starts = [span.start for span in spans], [doubt.start for doubt in doubts]
    start = None
    for opening, end in split_sentences(annotation.source):
        start = opening if start is None else start
        inside = spans[bisect_left(span_starts, start) : bisect_left(span_starts, end)]
        if inside and inside[-1].end > end:
            continue
        open_here = doubts[bisect_left(doubt_starts, start) : bisect_left(doubt_starts, end)]
        yield (
            start,
            Document(
                annotation.entry.id,
                annotation.entry.title,
                annotation.source[start:end],
                [Span(s.start - start, s.end - start, s.text, s.label, evidence=s.evidence) for s in inside],
                [Doubt(doubt.start - start, min(doubt.end, end) - start, doubt.labels) for doubt in open_here],
            ),
        )
        start = None


class DatasetBuilder:
    def __init__(self, corpus: Corpus, held_out: float, seed: int) -> None:
        self._corpus = corpus
        self._held_out, self._seed = held_out, seed
        self._codes = {attribute.name: attribute.code for attribute in corpus.table.attributes}
        self._statistics = Statistics(sentences=Counter(dict.fromkeys(SPLITS, 0)))
        self._samples = Samples()
        self._train_counts: Counter[str] = Counter()
        self._maybe_rare: list[Document] = []  # train sentences, kept while one of their labels can still be rare

    def build(self, output: Path) -> Statistics:
        entries = self._usable_entries()
        titles = [key_of(without_sense(normalise(entry.title))) for entry in entries]
        bands = [band for chunk in map_chunks(_bands, entries) for band in chunk]
        splits = assign_splits(titles, group_entries(titles, bands), self._held_out, self._seed)
        with write_folder(output) as folder:
            self._write_splits(folder, entries, splits)
            if not self._train_counts:
                raise WukuError(
                    f"nothing was labelled for training. Does the table fit these entries?\n{self._statistics}"
                )
            train = [entry for entry, split in zip(entries, splits, strict=True) if split == "train"]
            self._write_augmentation(folder / "augment.tsv", train)
            write_report(folder / "report.html", self._corpus, self._statistics, self._samples)
            write_manifest(folder / DATASET, self._corpus.table, seed=self._seed, digests=digests(folder))
        return self._statistics

    def _usable_entries(self) -> list[Entry]:
        usable = []
        for entry in self._corpus.entries:
            keys = (key for key, _ in entry.infobox)
            self._statistics.unmapped_keys.update(key for key in keys if not self._corpus.table.attribute_for(key))
            if not any(map(str.strip, entry.paragraphs)):
                self._statistics.dropped_entries["no text"] += 1
            elif not self._corpus.gazetteer_builder.is_in_domain(entry):
                self._statistics.dropped_entries["outside the table's domain"] += 1
            else:
                usable.append(entry)
        return usable

    def _label(self, entries: Sequence[Entry]) -> tuple[list[list[_Sentence]], Statistics, Samples]:
        labeller, statistics, samples = self._corpus.labeller, Statistics(), Samples()
        labelled: list[list[_Sentence]] = []
        for entry in entries:
            annotation = labeller.label(entry)
            statistics.rejected_matches.update(annotation.rejections)
            statistics.doubts.update(doubt.labels[0] for doubt in annotation.doubts)
            statistics.stated.update({fact.attribute.name for fact in annotation.facts})
            statistics.matched.update(_matched(annotation))
            labelled.append([])
            for start, sentence in sentences_of(annotation):
                if not sentence.spans and not labeller.keeps_unlabelled_sentences:
                    statistics.dropped_sentences["lacks the title or a value"] += 1
                    continue
                samples.offer(sentence)
                text, spans = sentence.text, [(span.start, span.end, span.label) for span in sentence.spans]
                rows, place = format_sentence(sentence, self._codes), format_place(entry.id, start, text)
                key = key_of(annotation.text[start : start + len(text)])
                labelled[-1].append(_Sentence(key, text, spans, sentence.doubts, rows, place))
        return labelled, statistics, samples

    def _labelled(self, entries: list[Entry]) -> Iterator[list[_Sentence]]:
        for labelled, statistics, samples in map_chunks(self._label, entries):
            self._statistics.merge(statistics)
            self._samples.merge(samples)
            yield from labelled

    def _write_splits(self, folder: Path, entries: list[Entry], splits: list[str]) -> None:
        statistics, seen = self._statistics, set()
        with ExitStack() as stack:
            paths = {split: (folder / f"{split}.tsv", places_path(folder / f"{split}.tsv")) for split in SPLITS}
            files = {
                s: [stack.enter_context(p.open("w", encoding="utf-8", newline="")) for p in paths[s]] for s in SPLITS
            }
            for entry, sentences, split in zip(entries, self._labelled(entries), splits, strict=True):
                fresh = []
                for sentence in sentences:
                    if len(sentence.key) < _LEAST_REPEAT or sentence.key not in seen:
                        seen.add(sentence.key)
                        fresh.append(sentence)
                    else:
                        statistics.dropped_sentences["repeats an earlier one"] += 1
                labels = [label for sentence in fresh for _, _, label in sentence.spans]
                files[split][0].writelines(sentence.rows for sentence in fresh)
                files[split][1].writelines(sentence.place for sentence in fresh)
                statistics.entries[split] += bool(fresh)
                statistics.sentences[split] += len(fresh)
                statistics.characters[split] += sum(len(sentence.text) for sentence in fresh)
                statistics.spans.update(labels)
                if split == "train":
                    self._train_counts.update(labels)
                    self._maybe_rare += (sentence.document(entry) for sentence in fresh if self._may_be_rare(sentence))

    def _may_be_rare(self, sentence: _Sentence) -> bool:
        return any(self._train_counts[label] < MOST_ENOUGH for _, _, label in sentence.spans)

    def _write_augmentation(self, path: Path, train: list[Entry]) -> None:
        extra: list[Document] = []
        if self._corpus.labeller.keeps_unlabelled_sentences:
            augmenter = Augmenter(self._corpus.table, self._train_counts, self._seed)
            entries = augmenter.sample(train)
            extra = [
                *augmenter.rebalanced(self._maybe_rare, entries),
                *augmenter.recited(entries),
                *augmenter.parts(entries, self._corpus.labeller.label),
            ]
        path.write_text("".join(format_sentence(sentence, self._codes) for sentence in extra), "utf-8", newline="")
        self._statistics.sentences["augment"] = len(extra)
        self._statistics.characters["augment"] = sum(len(sentence.text) for sentence in extra)


def _matched(annotation: Annotation) -> set[str]:
    """The attributes whose infobox value was labelled. Other names are found by their cues, so are compared here."""
    names = {(f.attribute.name, key_of(item)) for f in annotation.facts_of("alias", "foreign") for item in f.items}
    return {
        span.label
        for span in annotation.spans
        if str(span.evidence).startswith("infobox") or (names and (span.label, key_of(normalise(span.text))) in names)
    }


def _bands(entries: Sequence[Entry]) -> list[np.ndarray]:
    return [text_bands(key_of(normalise(entry.text))) for entry in entries]
