"""A model's reading of unlabelled texts, to be taken as their labels."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import wuku
from wuku.errors import InputError
from wuku.records import Document
from wuku.table import Table

SURE = 0.6  # the confidence from which a span or a link is a label
POSSIBLE = 0.15  # and that from which it is in doubt


@dataclass(frozen=True)
class TeacherOutputs:
    documents: list[Document]
    labels: frozenset[str]  # the table's attributes and relations that the teacher knows


def read_with_teacher(model: str, table: Table, texts: Iterable[Document]) -> TeacherOutputs:
    extractor = wuku.load(model, read_all=True)
    labels = table.by_name.keys() & extractor.labels
    if not extractor.finds_facts or not labels:
        raise InputError(Path(model), None, "finds none of the table's attributes as facts, so it cannot teach them")
    documents = extractor.extract(texts, POSSIBLE)
    for document in documents:
        document.spans = [span for span in document.spans if span.label in labels]
        for span in document.spans:
            span.links = [link for link in span.links if link.relation in table.by_name]
    relations = {link.relation for document in documents for span in document.spans for link in span.links}
    return TeacherOutputs(documents, frozenset(labels | relations))
