"""Building a dataset folder from a corpus of entries and from unlabelled texts."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from itertools import chain, compress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from annotate.augmentation import Augmenter
from annotate.corpus import Corpus
from annotate.distant.labeller import DistantLabeller
from annotate.distant.selection import LabelledText, Selector
from annotate.distant.teacher import read_with_teacher
from annotate.duplicates import SPLITS, assign_splits, group_entries, text_bands
from annotate.report import Samples, write_report
from annotate.sentences import DocumentFormatter, Sentence, pack_sentences
from annotate.statistics import Statistics
from wuku.corpora.places import places_path
from wuku.errors import WukuError
from wuku.io.files import write_folder
from wuku.io.guard import OutputGuard, digest
from wuku.linking.names import without_sense
from wuku.parallel import map_chunks
from wuku.records import Document, Entry
from wuku.table.manifest import DATASET, read_manifest, write_manifest
from wuku.text.normalising import key_of, normalise
from wuku.values.types import NAME

_LEAST_REPEAT = 12  # characters; shorter sentences recur by chance
_AUGMENT = "augment"
_EDITABLE = [f"{split}.tsv" for split in (*SPLITS, _AUGMENT)]


@dataclass(frozen=True)
class Options:
    held_out: float
    seed: int
    text_characters: int  # to keep of the unlabelled texts
    compose: bool = True
    teacher: str | None = None  # a model that labels those texts


class _Labelled(NamedTuple):
    """An entry or a text, with the sentences that are kept of it."""

    id: str | int
    title: str | None
    sentences: list[Sentence]
    entry: Entry | None = None


def guard_dataset(output: Path, overwrite: bool, inputs: Iterable[Path]) -> OutputGuard:
    """Guard the files that people edit. A dataset of format 1 has digests in its manifest, of the TSV files alone."""
    manifest = read_manifest(output / DATASET)[1] if not overwrite and (output / DATASET).exists() else {}
    known, places = list(manifest.get("digests", {}).values()), [places_path(output / name) for name in _EDITABLE]
    known += [digest(path) for path in places if known and path.exists()]
    names = [*_EDITABLE, *(path.name for path in places)]
    return OutputGuard("annotate build-dataset", output, overwrite, inputs, names, known)


class DatasetBuilder:
    def __init__(self, corpus: Corpus, options: Options) -> None:
        self._corpus, self._options = corpus, options
        self._name_labels = {row.name for row in NAME.attributes(corpus.table)}
        self._formatter = DocumentFormatter({row.name: row.code for row in corpus.table.attributes}, self._name_labels)
        self._statistics = Statistics(sentences=Counter(dict.fromkeys(SPLITS, 0)))
        self._samples = Samples()
        self._is_in_domain = list(map(corpus.gazetteer_builder.is_in_domain, corpus.entries))
        self._distant = DistantLabeller(corpus.readers, compress(corpus.entries, self._is_in_domain), corpus.labeller)
        self._seen: set[str] = set()
        self._train_counts: Counter[str] = Counter()

    def build(self, output: Path, texts: Sequence[Document] = ()) -> Statistics:
        entries, chosen = self._usable_entries(), self._chosen_texts(texts)
        splits = self._splits(entries, chosen)
        with write_folder(output) as folder:
            augmenter = Augmenter(self._corpus.readers, self._options.seed)
            self._write_splits(folder, zip(self._all_labelled(entries, chosen), splits, strict=True), augmenter)
            if not self._train_counts:
                raise WukuError(
                    f"nothing was labelled for training. Does the table fit these entries?\n{self._statistics}"
                )
            self._write_augmentation(folder, augmenter)
            write_report(folder / "report.html", self._corpus, self._statistics, self._samples)
            write_manifest(folder / DATASET, self._corpus.table, seed=self._options.seed)
        return self._statistics

    def _usable_entries(self) -> list[Entry]:
        usable, attribute_for = [], self._corpus.table.attribute_for
        keys = Counter(key for entry in compress(self._corpus.entries, self._is_in_domain) for key, _ in entry.infobox)
        self._statistics.unmapped_keys.update({key: count for key, count in keys.items() if not attribute_for(key)})
        for entry, is_in_domain in zip(self._corpus.entries, self._is_in_domain, strict=True):
            if not any(map(str.strip, entry.paragraphs)):
                self._statistics.dropped_entries["no text"] += 1
            elif not is_in_domain:
                self._statistics.dropped_entries["outside the table's domain"] += 1
            else:
                usable.append(entry)
        return usable

    def _chosen_texts(self, texts: Sequence[Document]) -> list[_Labelled]:
        label: Callable[[Sequence[Document]], list[Document]] = self._distant.label_texts
        if self._options.teacher:
            outputs = read_with_teacher(self._options.teacher, self._corpus.table, texts)
            texts, label = outputs.documents, partial(self._distant.label_taught, known=outputs.labels)
        titles, labelled = [], []
        for title, text in chain.from_iterable(map_chunks(lambda chunk: self._packed(label(chunk)), texts)):
            is_fresh = [self._is_fresh(sentence) for sentence in text.sentences]
            titles.append(title)
            labelled.append(text.only(is_fresh))
        self._seen.clear()  # an entry keeps a sentence that a text repeats
        kept = Selector(self._name_labels, self._options.seed).select(labelled, self._options.text_characters)
        if left_out := sum(len(text.sentences) for text in labelled) - sum(map(len, kept)):
            self._statistics.dropped_sentences["of --text, and not among the richest (see --text-size)"] = left_out
        chosen = zip(texts, titles, kept, strict=True)
        return [_Labelled(text.id, title, sentences) for text, title, sentences in chosen if sentences]

    def _packed(self, documents: Iterable[Document]) -> list[tuple[str | None, LabelledText]]:
        return [(document.title, LabelledText.of(document, self._corpus.readers.values)) for document in documents]

    def _splits(self, entries: list[Entry], texts: list[_Labelled]) -> list[str]:
        keys = [key_of(without_sense(normalise(entry.title))) for entry in entries]
        keys += [key_of(normalise(text.title)) if text.title else text.sentences[0].key for text in texts]
        bands = [band for chunk in map_chunks(_bands, entries) for band in chunk]
        bands += [text_bands("".join(sentence.key for sentence in text.sentences)) for text in texts]
        return assign_splits(keys, group_entries(keys, bands), self._options.held_out, self._options.seed)

    def _label_entries(self, entries: Sequence[Entry]) -> tuple[list[list[Sentence]], Statistics]:
        annotations, statistics = self._corpus.labeller.label_all(entries), Statistics()
        statistics.rejected_matches.update(reason for annotation in annotations for reason in annotation.rejections)
        statistics.stated.update(name for annotation in annotations for name in annotation.stated)
        statistics.matched.update(name for annotation in annotations for name in annotation.matched)
        labelled = list(map(pack_sentences, self._distant.with_owners(annotations, not self._corpus.is_paper)))
        if self._corpus.is_paper:
            unlabelled = (sentence for sentences in labelled for sentence in sentences if not sentence.spans)
            statistics.dropped_sentences.update("lacks the title or a value" for _ in unlabelled)
            labelled = [[sentence for sentence in sentences if sentence.spans] for sentences in labelled]
        return labelled, statistics

    def _all_labelled(self, entries: list[Entry], texts: list[_Labelled]) -> Iterator[_Labelled]:
        remaining = iter(entries)
        for labelled, statistics in map_chunks(self._label_entries, entries):
            self._statistics.merge(statistics)
            for sentences, entry in zip(labelled, remaining, strict=False):
                self._samples.offer(entry.id, entry.title, sentences)
                yield _Labelled(entry.id, entry.title, sentences, entry)
        yield from texts

    def _is_fresh(self, sentence: Sentence) -> bool:
        if len(sentence.key) >= _LEAST_REPEAT and sentence.key in self._seen:
            self._statistics.dropped_sentences["repeats an earlier one"] += 1
            return False
        self._seen.add(sentence.key)
        return True

    def _write_splits(self, folder: Path, items: Iterable[tuple[_Labelled, str]], augmenter: Augmenter) -> None:
        with ExitStack() as stack:
            paths = {split: (folder / f"{split}.tsv", places_path(folder / f"{split}.tsv")) for split in SPLITS}
            files = {
                s: [stack.enter_context(p.open("w", encoding="utf-8", newline="")) for p in paths[s]] for s in SPLITS
            }
            for item, split in items:
                fresh = list(filter(self._is_fresh, item.sentences))
                for file, lines in zip(files[split], self._formatter.format(item.id, item.title, fresh), strict=True):
                    file.write(lines)
                labels = [span.label for sentence in fresh for span in sentence.spans]
                self._count(split, fresh)
                self._statistics.spans.update(labels)
                self._statistics.spans.update(link[0] for item in fresh for span in item.spans for link in span.links)
                self._statistics.doubts.update(doubt.labels[0] for sentence in fresh for doubt in sentence.doubts)
                if split == "train":
                    self._train_counts.update(labels)
                    augmenter.offer(item.entry, fresh)

    def _count(self, split: str, sentences: Sequence[Sentence]) -> None:
        self._statistics.entries[split] += bool(sentences)
        self._statistics.sentences[split] += len(sentences)
        self._statistics.characters[split] += sum(len(sentence.text) for sentence in sentences)

    def _write_augmentation(self, folder: Path, augmenter: Augmenter) -> None:
        documents = [] if self._corpus.is_paper else augmenter.documents(self._corpus.labeller, self._options.compose)
        lines = []
        self._count(_AUGMENT, [])
        for document, sentences in [(document, pack_sentences(document)) for document in documents]:
            self._samples.offer(document.id, document.title, sentences)
            lines.append(self._formatter.format(document.id, document.title, sentences))
            self._count(_AUGMENT, sentences)
        path = folder / f"{_AUGMENT}.tsv"
        path.write_text("".join(rows for rows, _ in lines), "utf-8", newline="")
        places_path(path).write_text("".join(places for _, places in lines), "utf-8", newline="")


def _bands(entries: Sequence[Entry]) -> list[np.ndarray]:
    return [text_bands(key_of(normalise(entry.text))) for entry in entries]
