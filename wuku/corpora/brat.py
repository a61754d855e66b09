"""brat's stand-off files: NAME.txt holds a text, and NAME.ann its spans."""

import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import quote, unquote

from wuku.corpora.offsets import Mark, after_bom, code_points, locate, utf16_units, with_crlf
from wuku.corpora.reading import Place, Reading
from wuku.errors import InputError
from wuku.io.files import read_lines, read_text, write_file, write_folder
from wuku.records import Document, Span
from wuku.text.arguments import argument_text

_TEXT_BOUND = re.compile(r"T\S*\s+(\S+)\s+(\d{1,9} \d{1,9}(?:;\d{1,9} \d{1,9})*)(?:\s(.*))?")
_OTHER_KIND = re.compile(r"(?:[REAMN#]\d\S*|\*)\s")
_UNSAFE_IN_NAME = re.compile(r"^\.|[^\w .-]", 0 if sys.getfilesystemencoding() == "utf-8" else re.ASCII)
_MAX_NAME_BYTES = 200
_COUNTINGS = (code_points, with_crlf, utf16_units, after_bom(code_points), after_bom(with_crlf))


def read_brat(path: Path, reading: Reading) -> None:
    """Read a folder, with its subfolders, or one pair of files."""
    if path.is_dir():
        files = sorted((file for file in path.rglob("*.ann") if file.name[0] != "."), key=_natural_order)
    else:
        files = [path.with_suffix(".ann")]
    for file in files:
        name = file.relative_to(path if path.is_dir() else path.parent).with_suffix("").as_posix()
        document = Document(unquote(argument_text(name, "replace")), None, read_text(file.with_suffix(".txt")))
        groups = list(_fragment_groups(file, reading))
        marks = [mark for group in groups for mark in group]
        located = iter(locate(document.text, marks, *_COUNTINGS))
        for group in groups:
            spans = _joined(document.text, [next(located) for _ in group])
            reading.note("discontinuous spans read as their pieces", group[0].place, len(spans) > 1)
            document.spans += spans
        reading.add(document, Place(file, None))


def _natural_order(path: Path) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.as_posix())


def _fragment_groups(path: Path, reading: Reading) -> Iterator[list[Mark]]:
    for number, line in read_lines(path):
        place = Place(path, number)
        if match := _TEXT_BOUND.fullmatch(line.lstrip()):
            marks, position = [], 0
            for start, end in (map(int, pair.split()) for pair in match[2].split(";")):
                # The quoted text is the fragments', joined by spaces.
                quoted = match[3][position : position + end - start] if match[3] and ";" in match[2] else match[3]
                marks.append(Mark(place, start, end, match[1], quoted or None))
                position += end - start + 1
            yield marks
        elif _OTHER_KIND.match(line.lstrip()):
            reading.note("relations, events and notes left out", place)
        elif line.strip():
            raise place.error(f"is not a brat annotation such as 'T1<tab>Person 0 3<tab>text': {line[:40]!r}")


def _joined(text: str, fragments: list[Span]) -> list[Span]:
    """Fragments with only white space between them are one span, which brat has cut at a line break."""
    spans: list[Span] = []
    for fragment in sorted(fragments, key=lambda span: span.start):
        if spans and not text[spans[-1].end : fragment.start].strip():
            spans[-1].end = max(spans[-1].end, fragment.end)
            spans[-1].text = text[spans[-1].start : spans[-1].end]
        else:
            spans.append(fragment)
    return spans


def write_brat(path: Path, documents: Iterable[Document]) -> None:
    if path.is_file() or path.suffix.lower() == ".ann":
        raise InputError(path, None, "is a file's name, but brat's files go in a folder")
    names: set[str] = set()
    labels: set[str] = set()
    with write_folder(path) as draft:
        for number, document in enumerate(documents, 1):
            name = _UNSAFE_IN_NAME.sub(lambda match: quote(match[0], safe="").replace(".", "%2E"), str(document.id))
            name = name.encode()[:_MAX_NAME_BYTES].decode(errors="ignore")
            while not name or name.lower() in names:
                name += f"-{number}"
            names.add(name.lower())
            labels.update(span.label for span in document.spans)
            text = document.text.replace("\r", " ")  # reading would take it for a line break
            (draft / f"{name}.txt").write_bytes(f"{text}\n".encode())
            (draft / f"{name}.ann").write_bytes("".join(_annotations(text, document.spans)).encode())
        if stale := [file for file in path.glob("*.ann") if not (draft / file.name).exists()]:
            raise InputError(path, None, f"holds other documents, such as {stale[0].name}; choose an empty folder")
        with write_file(draft / "annotation.conf") as file:
            file.write("\n".join(["[entities]", *sorted(labels), "[relations]", "[events]", "[attributes]", ""]))


def _annotations(text: str, spans: list[Span]) -> Iterator[str]:
    for number, span in enumerate(spans, 1):
        if lines := list(re.compile("[^\n]+").finditer(text, span.start, span.end)):
            offsets = ";".join(f"{line.start()} {line.end()}" for line in lines)
            yield f"T{number}\t{span.label} {offsets}\t{' '.join(line[0] for line in lines)}\n"
