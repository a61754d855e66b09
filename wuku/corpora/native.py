"""wuku's own labelled files: documents with spans, and the training TSV."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from wuku.corpora.json_records import document_of, read_records
from wuku.corpora.places import SentencePlace, places_path
from wuku.corpora.reading import Place, Reading
from wuku.corpora.tsv import STRAY, format_sentence, read_tsv
from wuku.io.files import write_file
from wuku.records import Document
from wuku.table import load_table
from wuku.table.manifest import DATASET, read_manifest


def read_jsonl(path: Path, reading: Reading) -> None:
    for place, record in read_records(path, reading.encoding):
        reading.add(document_of(place, record, labelled=True), place)


def _default_codes(path: Path) -> dict[str, str]:
    """As training takes them: those of the dataset that the file is in, else of the default table."""
    manifest = path.with_name(DATASET)
    return (read_manifest(manifest)[0] if manifest.exists() else load_table()).names_by_code


def read_training_tsv(path: Path, reading: Reading) -> None:
    codes = _default_codes(path) if reading.codes is None else reading.codes
    for document in read_tsv(path, codes, lambda line: reading.note(STRAY, Place(path, line)), reading.encoding):
        reading.add(document, Place(path, None))


def write_training_tsv(path: Path, documents: Iterable[Document], codes: Mapping[str, str] | None) -> None:
    known = {label: code for code, label in (_default_codes(path) if codes is None else codes).items()}
    with write_file(path) as rows, write_file(places_path(path)) as places:
        for number, document in enumerate(documents, 1):
            if document.text:
                labels = [span.label for span in document.spans]
                labels += [label for doubt in document.doubts for label in doubt.labels]
                rows.write(format_sentence(document, {label: known.get(label, label) for label in labels}))
                places.write(SentencePlace.of(document, number).format())
