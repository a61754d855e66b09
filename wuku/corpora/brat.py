"""brat's stand-off files: NAME.txt holds a text, and NAME.ann its spans."""

import re
import sys
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from urllib.parse import quote, unquote

from wuku.corpora.offsets import Mark, after_bom, code_points, locate, utf16_units, with_crlf
from wuku.corpora.reading import Place, Reading, files_in
from wuku.corpora.things import (
    OWN_RELATIONS,
    TITLE_MARK,
    Arrow,
    add_with_arrows,
    arrows_between,
    has_things,
    with_arrows,
)
from wuku.errors import InputError
from wuku.io.files import read_lines, read_text, write_folder
from wuku.records import Document, Span
from wuku.text.arguments import argument_text

_TEXT_BOUND = re.compile(r"(T\S*)\s+(\S+)\s+(\d{1,9} \d{1,9}(?:;\d{1,9} \d{1,9})*)(?:\s(.*))?")
_RELATION = re.compile(r"R\S*\s+(\S+)\s+[^\s:]+:(\S+)\s+[^\s:]+:(\S+)\s*")
_OTHER_KIND = re.compile(r"(?:[REAMN#]\d\S*|\*)\s")
_UNSAFE_IN_NAME = re.compile(r"^\.|[^\w .-]", 0 if sys.getfilesystemencoding() == "utf-8" else re.ASCII)
# brat allows a type only these characters. Any other is written as _x56FD_, and visual.conf shows the label itself.
_UNSAFE_IN_TYPE = re.compile(r"[^a-zA-Z0-9_-]|^-|_(?=x[0-9A-F]{4})")
_ESCAPED = re.compile(r"_x(?!D[89A-F].._)((?:10|[0-9A-F])?[0-9A-F]{4})_")
_NAME_TYPES = re.compile(r"^<WUKU_NAME>=(\S*)", re.MULTILINE)
_MAX_NAME_BYTES = 200
_COUNTINGS = (code_points, with_crlf, utf16_units, after_bom(code_points), after_bom(with_crlf))


def _type(label: str) -> str:
    return _UNSAFE_IN_TYPE.sub(lambda match: f"_x{ord(match[0]):04X}_", label)


def _label(type: str) -> str:
    return _ESCAPED.sub(lambda match: chr(int(match[1], 16)), type)


def read_brat(path: Path, reading: Reading) -> None:
    """Read a folder, with its subfolders, or one pair of files."""
    files = files_in(path, ".ann") if path.is_dir() else [path.with_suffix(".ann")]
    names = {folder: _name_labels(folder) for folder in {file.parent for file in files}}
    for file in files:
        name = file.relative_to(path if path.is_dir() else path.parent).with_suffix("").as_posix()
        document = Document(
            unquote(argument_text(name, "replace")), None, read_text(file.with_suffix(".txt"), reading.encoding)
        )
        if names[file.parent] is not None and document.text.startswith(TITLE_MARK):
            document.title = document.text.partition("\n")[0].removeprefix(TITLE_MARK)
        groups, relations = _read_annotations(file, reading)
        located = iter(locate(document.text, [mark for _, group in groups for mark in group], *_COUNTINGS))
        ids = []
        for span_id, group in groups:
            spans = _joined(document.text, [next(located) for _ in group])
            reading.note("discontinuous spans read as their pieces", group[0].place, len(spans) > 1)
            document.spans += spans
            ids += [span_id] * len(spans)
        add_with_arrows(reading, document, Place(file, None), arrows_between(ids, relations), names[file.parent])


def _name_labels(folder: Path) -> list[str] | None:
    config = folder / "annotation.conf"
    found = _NAME_TYPES.search(read_text(config)) if config.is_file() else None
    return list(map(_label, found[1].split("|"))) if found else None


def _read_annotations(path: Path, reading: Reading) -> tuple[list[tuple[str, list[Mark]]], list[tuple[str, str, str]]]:
    """Each span's id with its fragments, and each relation's ends and label."""
    groups, relations = [], []
    for number, line in read_lines(path, reading.encoding):
        place = Place(path, number)
        if match := _TEXT_BOUND.fullmatch(line.lstrip()):
            span_id, type, offsets, words = match.groups()
            marks, position = [], 0
            for start, end in (map(int, pair.split()) for pair in offsets.split(";")):
                # The quoted text is the fragments', joined by spaces.
                quoted = words[position : position + end - start] if words and ";" in offsets else words
                marks.append(Mark(place, start, end, _label(type), quoted or None))
                position += end - start + 1
            groups.append((span_id, marks))
        elif match := _RELATION.fullmatch(line.lstrip()):
            relations.append((match[2], match[3], _label(match[1])))
        elif _OTHER_KIND.match(line.lstrip()):
            reading.note("events, attributes and notes left out", place)
        elif line.strip():
            raise place.error(f"is not a brat annotation such as 'T1<tab>Person 0 3<tab>text': {line[:40]!r}")
    return groups, relations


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


def write_brat(path: Path, documents: Iterable[Document], names: Collection[str]) -> None:
    if path.is_file() or path.suffix.lower() == ".ann":
        raise InputError(path, None, "is a file's name, but brat's files go in a folder")
    taken: set[str] = set()
    labels: set[str] = set()
    relations: set[str] = set()
    with write_folder(path) as draft:
        for number, document in enumerate(documents, 1):
            name = _UNSAFE_IN_NAME.sub(lambda match: quote(match[0], safe="").replace(".", "%2E"), str(document.id))
            name = name.encode()[:_MAX_NAME_BYTES].decode(errors="ignore")
            while not name or name.lower() in taken:
                name += f"-{number}"
            taken.add(name.lower())
            shown, arrows = with_arrows(document, names)
            labels.update(span.label for span in shown.spans)
            relations.update(OWN_RELATIONS if has_things(document) else (), (arrow.relation for arrow in arrows))
            text = shown.text.replace("\r", " ")  # reading would take it for a line break
            (draft / f"{name}.txt").write_bytes(f"{text}\n".encode())
            (draft / f"{name}.ann").write_bytes("".join(_annotations(text, shown.spans, arrows)).encode())
        if stale := [file for file in path.glob("*.ann") if not (draft / file.name).exists()]:
            raise InputError(path, None, f"holds other documents, such as {stale[0].name}; choose an empty folder")
        _write_configuration(draft, labels | set(names if relations else ()), relations, names)


def _annotations(text: str, spans: list[Span], arrows: list[Arrow]) -> Iterator[str]:
    written = set()
    for index, span in enumerate(spans):
        if lines := list(re.compile("[^\n]+").finditer(text, span.start, span.end)):
            offsets = ";".join(f"{line.start()} {line.end()}" for line in lines)
            written.add(index)
            yield f"T{index + 1}\t{_type(span.label)} {offsets}\t{' '.join(line[0] for line in lines)}\n"
    for number, (source, target, relation) in enumerate(arrows, 1):
        if source in written and target in written:
            yield f"R{number}\t{_type(relation)} Arg1:T{source + 1} Arg2:T{target + 1}\t\n"


def _write_configuration(folder: Path, labels: set[str], relations: set[str], names: Collection[str]) -> None:
    # brat takes this line for a macro. Reading learns from it which spans are names.
    macro = [f"<WUKU_NAME>={'|'.join(map(_type, sorted(names)))}"] if relations else []
    kinds = [f"{_type(relation)}\tArg1:<ENTITY>, Arg2:<ENTITY>" for relation in sorted(relations)]
    shown = [f"{_type(label)} | {' '.join(label.replace('|', '/').split())}" for label in sorted(labels | relations)]
    entities = map(_type, sorted(labels))
    files = {
        "annotation.conf": ["[entities]", *entities, "[relations]", *macro, *kinds, "[events]", "[attributes]"],
        "visual.conf": ["[labels]", *shown, "[drawing]"],
    }
    for name, lines in files.items():
        (folder / name).write_bytes("".join(f"{line}\n" for line in lines).encode())
