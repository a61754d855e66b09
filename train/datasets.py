"""Reading labelled data: a folder of splits or one file, in any corpus format."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from wuku.corpora import find_splits, read_corpus
from wuku.errors import InputError
from wuku.records import Document, Doubt, Span
from wuku.table import Attribute, Table, load_table
from wuku.table.manifest import DATASET, read_manifest
from wuku.values.types import NAME, RELATION


@dataclass
class Dataset:
    table: Table
    train: list[Document]
    dev: list[Document] = field(default_factory=list)
    test: list[Document] = field(default_factory=list)
    augment: list[Document] = field(default_factory=list)
    corrected: list[Document] = field(default_factory=list)
    is_distant: bool = False  # rules labelled the splits

    def _taught(self) -> list[Span]:
        return [span for document in (*self.train, *self.augment, *self.corrected) for span in document.spans]

    def _in_order(self, used: set[str]) -> list[str]:
        """The table's, and then any others."""
        return [name for name in self.table.by_name if name in used] + sorted(used - self.table.by_name.keys())

    @property
    def labels(self) -> list[str]:
        """Those that there is something to learn of."""
        return self._in_order({span.label for span in self._taught()})

    @property
    def states_facts(self) -> bool:
        """Whether the spans are attributes of something, rather than the entities of an NER corpus."""
        labels = self.labels
        listed = [self.table.by_name[label] for label in labels if label in self.table.by_name]
        is_of_table = bool(NAME.attributes(self.table)) and 2 * len(listed) >= len(labels)
        return is_of_table or any(span.subject or span.thing is not None for span in self._taught())

    @property
    def has_owners(self) -> bool:
        """Whether any value says which thing it belongs to."""
        names = {attribute.name for attribute in NAME.attributes(self.table)}
        return bool(names) and any(span.thing is not None and span.label not in names for span in self._taught())

    @property
    def relations(self) -> list[str]:
        return self._in_order({link.relation for span in self._taught() for link in span.links})

    def table_with_labels(self) -> Table:
        unlisted = [Attribute(label, label) for label in self.labels if label not in self.table.by_name]
        unlisted += [
            Attribute(name, name, type=RELATION.name) for name in self.relations if name not in self.table.by_name
        ]
        return replace(self.table, attributes=self.table.attributes + unlisted)

    def sizes(self) -> dict[str, tuple[int, int, int]]:
        """The documents, characters and spans of each split."""
        return {
            name: (len(split), sum(len(item.text) for item in split), sum(len(item.spans) for item in split))
            for name, split in vars(self).items()
            if isinstance(split, list) and split
        }


def labels_in(documents: Iterable[Document]) -> set[str]:
    """Those of spans, and the relations."""
    spans = [span for document in documents for span in document.spans]
    return {span.label for span in spans} | {link.relation for span in spans for link in span.links}


def leaving_open(labels: set[str], documents: list[Document]) -> list[Document]:
    """The documents, saying nothing for or against these labels anywhere."""
    if not labels:
        return documents
    open_labels = tuple(sorted(labels))
    return [replace(item, doubts=[*item.doubts, Doubt(0, len(item.text), open_labels)]) for item in documents]


def read_dataset(
    path: Path,
    corrected: Sequence[Path] = (),
    table: Table | None = None,
    format: str | None = None,
    renames: Mapping[str, str] | None = None,
    repairs: Counter[str] | None = None,
) -> Dataset:
    """`table` serves where the data has none of its own. Each repair is counted in `repairs`."""
    if not path.exists():
        raise InputError(path, None, "does not exist; `annotate build-dataset` makes a dataset")
    manifest = (path if path.is_dir() else path.parent) / DATASET
    own_table = read_manifest(manifest)[0] if manifest.exists() else table or load_table()
    files = find_splits(path) or {"train": path}
    if "train" not in files:
        raise InputError(path, None, "has no file named for training, such as train.tsv or train.txt")
    if (path / "augment.tsv").exists():
        files["augment"] = path / "augment.tsv"
    codes = own_table.names_by_code
    splits = {name: read_corpus(file, format, renames, codes, repairs) for name, file in files.items()}
    corrections = {file: read_corpus(file, None, renames, codes, repairs) for file in corrected}
    for file, documents in ({files["train"]: splits["train"] + splits.get("augment", [])} | corrections).items():
        if not any(span.text.strip() for document in documents for span in document.spans):
            raise InputError(file, None, "has no labelled span to learn from")
    # Of two corrections of one text, the later holds.
    splits["corrected"] = list({item.text: item for documents in corrections.values() for item in documents}.values())
    if table:  # a fitted model keeps its labels, whatever the data's table lacks
        kept = [row for row in table.attributes if row.name not in own_table.by_name]
        own_table = replace(own_table, attributes=own_table.attributes + kept)
        # Corrections can bring attributes that the work folder's table has, and the model's had not yet.
        used = labels_in(document for split in splits.values() for document in split) - own_table.by_name.keys()
        newer = [row for row in load_table().attributes if row.name in used] if used else []
        own_table = replace(own_table, attributes=own_table.attributes + newer)
    return Dataset(own_table, **splits, is_distant=manifest.exists())
