"""Labelled corpora in other tools' formats."""

from wuku.corpora.formats import FORMATS, read_corpus, write_corpus
from wuku.corpora.label_studio import label_studio_config
from wuku.corpora.splits import find_splits

__all__ = ["FORMATS", "find_splits", "label_studio_config", "read_corpus", "write_corpus"]
