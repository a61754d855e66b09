"""Reading and writing a corpus in any format. Readers and writers are imported on use, to keep --help quick."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from wuku.corpora.reading import Reading, without_overlaps
from wuku.errors import InputError, WukuError
from wuku.records import Document

_COLUMNS = ("bio", "bioes", "bmes", "conll")
_DOCCANO = ("doccano", "doccano-entities")
_LABEL_STUDIO = ("label-studio", "label-studio-predictions")
FORMATS = ("jsonl", *_COLUMNS, "csv", "tsv", *_DOCCANO, *_LABEL_STUDIO, "brat", "cluener")
INPUT_FORMATS = (*FORMATS, "token-lists", "span-lists", "slash", "inline")
WITH_RELATIONS = (*_DOCCANO, *_LABEL_STUDIO, "brat")


def read_corpus(
    path: Path,
    format: str | None = None,
    renames: Mapping[str, str] | None = None,
    codes: Mapping[str, str] | None = None,
    counts: Counter[str] | None = None,
    encoding: str | None = None,
) -> list[Document]:
    """Read documents whose spans are in order and do not overlap. Without `format`, the content tells it.

    `renames` maps labels to new ones, or to "" to drop them. `codes` maps the tag codes of wuku's TSV to labels.
    Each repair or drop is added to `counts` under its reason.
    """
    reading = read_with_repairs(path, format, renames, codes, encoding)
    if counts is not None:
        counts.update(reason for reason, _ in reading.repairs)
    return reading.documents


def read_with_repairs(
    path: Path,
    format: str | None,
    renames: Mapping[str, str] | None,
    codes: Mapping[str, str] | None,
    encoding: str | None = None,
) -> Reading:
    from wuku.corpora import (
        brat,
        cells,
        cluener,
        conll,
        detection,
        doccano,
        inline,
        label_studio,
        native,
        span_lists,
        spreadsheets,
        token_lists,
    )

    if not path.exists():
        raise InputError(path, None, "does not exist")
    if not path.is_file() and not path.is_dir():
        raise InputError(path, None, "is a pipe or device; a corpus must be a file")
    if path.is_dir() and format not in (None, found := detection.detect_format(path, encoding)):
        raise InputError(path, None, f"is a folder of {found} files, not of {format}")
    if path.is_file() and path.suffix.lower() == ".zip":
        from wuku.corpora.archives import read_archive

        return read_archive(path, lambda file: read_with_repairs(file, format, renames, codes, encoding))
    format = _known(format or detection.detect_format(path, encoding), INPUT_FORMATS)
    if format == "tsv" and not detection.is_training_tsv(path, encoding):
        format = "csv" if cells.find_header(path, encoding) else "conll"
    readers = {
        "jsonl": native.read_jsonl,
        **dict.fromkeys(_COLUMNS, conll.read_conll),
        "csv": spreadsheets.read_spreadsheet,
        "tsv": native.read_training_tsv,
        **dict.fromkeys(_DOCCANO, doccano.read_doccano),
        **dict.fromkeys(_LABEL_STUDIO, label_studio.read_label_studio),
        "brat": brat.read_brat,
        "cluener": cluener.read_cluener,
        "token-lists": token_lists.read_token_lists,
        "span-lists": span_lists.read_span_lists,
        "slash": inline.read_slash_tags,
        "inline": inline.read_markup,
    }
    reading = Reading(renames or {}, codes, encoding)
    readers[format](path, reading)
    return reading


def write_corpus(
    path: Path,
    documents: Iterable[Document],
    format: str | None = None,
    codes: Mapping[str, str] | None = None,
    names: Collection[str] | None = None,
) -> None:
    """Write documents, whole or not at all. Without `format`, the file's ending tells it.

    `names` are the labels of the spans that name things, by default those of the default table.
    """
    from wuku.corpora import brat, cluener, conll, detection, doccano, label_studio, native, spreadsheets
    from wuku.io.jsonl import write_records
    from wuku.table import load_table

    format = _known(format or detection.format_for_output(path), FORMATS)
    if format != "brat" and path.is_dir():
        raise InputError(path, None, f"is a folder, but {format} is one file")
    documents = _writable(documents, format)
    if names is None:
        names = [row.name for row in load_table().of_type("name")] if format in WITH_RELATIONS else ()
    if format in _COLUMNS:
        conll.write_conll(path, documents, "bio" if format == "conll" else format)
    elif format in _DOCCANO:
        doccano.write_doccano(path, documents, names, entities=format == "doccano-entities")
    elif format in _LABEL_STUDIO:
        field = "annotations" if format == "label-studio" else "predictions"
        label_studio.write_label_studio(path, documents, names, field)
    elif format == "brat":
        brat.write_brat(path, documents, names)
    elif format == "tsv":
        native.write_training_tsv(path, documents, codes)
    elif format == "jsonl":
        write_records(path, documents)
    else:
        writers = {"csv": spreadsheets.write_csv, "cluener": cluener.write_cluener}
        writers[format](path, documents)


def _known(format: str, formats: tuple[str, ...]) -> str:
    if format not in formats:
        raise WukuError(f"the format {format!r} is not one of {', '.join(formats)}")
    return format


def _writable(documents: Iterable[Document], format: str) -> Iterator[Document]:
    parts_at_spaces = format in (*_COLUMNS, "csv", "tsv")
    for document in documents:
        for span in document.spans if parts_at_spaces else ():
            if span.label.split() != [span.label]:
                raise WukuError(f"{format} has no room for the space in the label {span.label!r}; use --rename")
        yield replace(document, spans=without_overlaps(document.spans))
