"""Reading and writing a corpus in any format. Readers and writers are imported on use, to keep --help quick."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from wuku.corpora.reading import Reading, without_overlaps
from wuku.errors import InputError, WukuError
from wuku.records import Document

_COLUMNS = ("bio", "bioes", "bmes", "conll")
_DOCCANO = ("doccano", "doccano-entities")
_LABEL_STUDIO = ("label-studio", "label-studio-predictions")
FORMATS = ("jsonl", *_COLUMNS, "csv", "tsv", *_DOCCANO, *_LABEL_STUDIO, "brat", "cluener")


def read_corpus(
    path: Path,
    format: str | None = None,
    renames: Mapping[str, str] | None = None,
    codes: Mapping[str, str] | None = None,
    counts: Counter[str] | None = None,
) -> list[Document]:
    """Read documents whose spans are in order and do not overlap. Without `format`, the content tells it.

    `renames` maps labels to new ones, or to "" to drop them. `codes` maps the tag codes of wuku's TSV to labels.
    Each repair or drop is added to `counts` under its reason.
    """
    reading = read_with_repairs(path, format, renames, codes)
    if counts is not None:
        counts.update(reason for reason, _ in reading.repairs)
    return reading.documents


def read_with_repairs(
    path: Path, format: str | None, renames: Mapping[str, str] | None, codes: Mapping[str, str] | None
) -> Reading:
    from wuku.corpora import brat, cells, cluener, conll, detection, doccano, label_studio, native, spreadsheets

    if not path.exists():
        raise InputError(path, None, "does not exist")
    if not path.is_file() and not path.is_dir():
        raise InputError(path, None, "is a pipe or device; a corpus must be a file")
    if path.is_dir() and (format not in (None, "brat") or not any(path.rglob("*.ann"))):
        raise InputError(path, None, "is a folder, and not one of brat's .ann files; name a file in it")
    if path.is_file() and path.suffix.lower() == ".zip":
        from wuku.corpora.archives import read_archive

        return read_archive(path, lambda file: read_with_repairs(file, format, renames, codes))
    format = _known(format or detection.detect_format(path))
    if format == "tsv" and not detection.is_training_tsv(path):
        format = "csv" if cells.find_header(path) else "conll"
    readers = {
        "jsonl": native.read_jsonl,
        **dict.fromkeys(_COLUMNS, conll.read_conll),
        "csv": spreadsheets.read_spreadsheet,
        "tsv": native.read_training_tsv,
        **dict.fromkeys(_DOCCANO, doccano.read_doccano),
        **dict.fromkeys(_LABEL_STUDIO, label_studio.read_label_studio),
        "brat": brat.read_brat,
        "cluener": cluener.read_cluener,
    }
    reading = Reading(renames or {}, codes)
    readers[format](path, reading)
    return reading


def write_corpus(
    path: Path, documents: Iterable[Document], format: str | None = None, codes: Mapping[str, str] | None = None
) -> None:
    """Write documents, whole or not at all. Without `format`, the file's ending tells it."""
    from wuku.corpora import brat, cluener, conll, detection, doccano, label_studio, native, spreadsheets
    from wuku.io.jsonl import write_records

    format = _known(format or detection.format_for_output(path))
    if format != "brat" and path.is_dir():
        raise InputError(path, None, f"is a folder, but {format} is one file")
    documents = _writable(documents, format)
    if format in _COLUMNS:
        conll.write_conll(path, documents, "bio" if format == "conll" else format)
    elif format in _DOCCANO:
        doccano.write_doccano(path, documents, entities=format == "doccano-entities")
    elif format in _LABEL_STUDIO:
        label_studio.write_label_studio(path, documents, "annotations" if format == "label-studio" else "predictions")
    elif format == "tsv":
        native.write_training_tsv(path, documents, codes)
    elif format == "jsonl":
        write_records(path, documents)
    else:
        writers = {"csv": spreadsheets.write_csv, "brat": brat.write_brat, "cluener": cluener.write_cluener}
        writers[format](path, documents)


def _known(format: str) -> str:
    if format not in FORMATS:
        raise WukuError(f"the format {format!r} is not one of {', '.join(FORMATS)}")
    return format


def _writable(documents: Iterable[Document], format: str) -> Iterator[Document]:
    parts_at_spaces = format in (*_COLUMNS, "csv", "tsv", "brat")
    for document in documents:
        for span in document.spans if parts_at_spaces else ():
            if span.label.split() != [span.label]:
                raise WukuError(f"{format} has no room for the space in the label {span.label!r}; use --rename")
        yield replace(document, spans=without_overlaps(document.spans))
