"""Telling a corpus's format from its content, and an output's from its name."""

import re
from itertools import islice
from pathlib import Path

from wuku.corpora import inline, span_lists, token_lists
from wuku.corpora.cells import find_header, headless_separator
from wuku.corpora.doccano import SPAN_FIELDS
from wuku.corpora.json_records import read_records
from wuku.corpora.reading import files_in
from wuku.corpora.tsv import unquoted
from wuku.errors import InputError
from wuku.io.files import read_lines

_BY_SUFFIX = {
    **{f".{name}": name for name in ("jsonl", "bio", "bioes", "bmes", "conll", "csv", "tsv")},
    ".txt": "bio",
    ".json": "label-studio",
}
_TRAINING_ROW = re.compile(r"[^\t]*\t *(?:O|[BI]-\S+) *\t *[01] *\t *[01] *(?:\t|$)")
_JSON_START = re.compile(r'\s*(?:\{\s*(?:["}]|$)|\[\s*(?:[{\[]|\]\s*$|$))')


def _first_lines(path: Path, encoding: str | None) -> list[str]:
    return list(islice((line for _, line in read_lines(path, encoding) if line.strip()), 20))


def is_training_tsv(path: Path, encoding: str | None) -> bool:
    return any(_TRAINING_ROW.match(unquoted(line)) for line in _first_lines(path, encoding)) and not find_header(
        path, encoding
    )


def detect_format(path: Path, encoding: str | None) -> str:
    suffix = path.suffix.lower()
    if path.is_dir():
        return _folder_format(path, encoding)
    if suffix == ".ann" or suffix == ".txt" and path.with_suffix(".ann").exists():
        return "inline" if inline.is_yedda(path, encoding) else "brat"
    if suffix in (".xlsx", ".xls"):
        raise InputError(path, None, "is an Excel workbook; save the corpus as CSV")
    lines = _first_lines(path, encoding)
    if suffix in (".json", ".jsonl") or lines and _JSON_START.match(lines[0]):
        return _json_format(path, encoding)
    if is_training_tsv(path, encoding):
        return "tsv"
    if find_header(path, encoding):
        return "csv"
    if inline.has_slash_tags(lines):
        return "slash"
    if headless_separator(path, encoding):
        return "csv"
    return "inline" if inline.has_markup(path, encoding) else "conll"


def _folder_format(path: Path, encoding: str | None) -> str:
    if annotations := files_in(path, ".ann"):
        return "inline" if any(inline.is_yedda(file, encoding) for file in annotations[:5]) else "brat"
    if (files := files_in(path, ".json")) and _json_format(files[0], encoding) == "span-lists":
        return "span-lists"
    raise InputError(path, None, "is a folder, and not one of brat's .ann files; name a file in it")


def _json_format(path: Path, encoding: str | None) -> str:
    """Settled by the first record that shows it: one without spans may not."""
    undecided = "jsonl"  # whose reader says what is missing
    for _, record in read_records(path, encoding):
        lists = [field for field in record.values() if isinstance(field, list) and field]
        if isinstance(record.get("data"), dict) or any(isinstance(f[0], dict) and "labels" in f[0] for f in lists):
            return "label-studio"
        if token_lists.fits(record):
            return "token-lists"
        if span_lists.fits(record):
            return "span-lists"
        if "spans" in record:
            return "jsonl"
        if isinstance(record.get("label"), dict):
            return "cluener"
        if any(record.get(field) for field in SPAN_FIELDS):
            return "doccano"
        if any(field in record for field in SPAN_FIELDS):
            undecided = "doccano"
    return undecided


def format_for_output(path: Path) -> str:
    if path.suffix.lower() not in _BY_SUFFIX:
        raise InputError(path, None, f"names no format; pass --to, or end it in one of {' '.join(_BY_SUFFIX)}")
    return _BY_SUFFIX[path.suffix.lower()]
