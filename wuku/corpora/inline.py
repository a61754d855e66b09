"""Corpora whose labels stand in the text, a text a line: 青石市/ns, or markup such as YEDDA's [@青石市#地名*]."""

import re
from itertools import islice
from pathlib import Path

from wuku.corpora.reading import Place, Reading, files_in
from wuku.corpora.tags import Sentence, Token, add_sentences, parse_tag
from wuku.errors import InputError
from wuku.io.files import read_lines
from wuku.records import Document, Span

_SLASHED = re.compile(r"(\S+)/([\w.-]+)(?:\]\w+)?")  # the People's Daily corpus closes a compound with ]nt
_SOME_PARTS_OF_SPEECH = {"w", "v", "n", "u", "x", "uj", "PU", "VV", "NN"}
_LABEL = r"[^\s#*\[\]<>{}:/]{1,50}"
# An opening, and a closing; either may hold the label.
_YEDDA = re.compile(rf"(?P<opening>\[[@$](?=.{{0,500}}?\*\]))|#(?P<after>{_LABEL})\*\]")
_BOSON = re.compile(rf"(?P<opening>\{{\{{(?P<before>{_LABEL}):)|\}}\}}")
_XML = re.compile(rf"(?P<opening><(?P<before>{_LABEL})>(?=.{{0,500}}?</(?P=before)>))|</{_LABEL}>")
_SAMPLE_LINES = 200


def has_slash_tags(lines: list[str]) -> bool:
    items = [item for line in lines for item in line.split()]
    slashed = [match for match in map(_SLASHED.fullmatch, items) if match and not match[1].endswith("<")]
    return len(slashed) > 0.8 * len(items)


def read_slash_tags(path: Path, reading: Reading) -> None:
    """Either each token has a tag such as B-PER, or each span is one word with its label, and the rest has `o`."""
    sentences = []
    for number, line in read_lines(path, reading.encoding):
        tokens = []
        for item in line.split():
            if not (match := _SLASHED.fullmatch(item)):
                raise InputError(path, number, f"{item[:40]!r} has no slash and tag after it")
            tokens.append(Token(number, match[1], match[2]))
        sentences += [Sentence(tokens)] if tokens else []
    tags = {token.tag for sentence in sentences for token in sentence.tokens}
    if len(found := sorted(tags & _SOME_PARTS_OF_SPEECH)) > 1:
        raise InputError(path, None, f"is tagged with parts of speech (/{found[0]}, /{found[1]}), not with entities")
    if not any(parse_tag(tag) for tag in tags - {"o", "O"}):
        for tokens, *_ in sentences:
            tokens[:] = [token if parse_tag(token.tag) else token._replace(tag=f"B-{token.tag}") for token in tokens]
    add_sentences(path, sentences, reading)


def _markup(path: Path, encoding: str | None) -> re.Pattern[str] | None:
    for _, line in islice(read_lines(path, encoding), _SAMPLE_LINES):
        for pattern in (_YEDDA, _BOSON, _XML):
            if {bool(match["opening"]) for match in pattern.finditer(line)} == {True, False}:
                return pattern
    return None


def has_markup(path: Path, encoding: str | None) -> bool:
    return _markup(path, encoding) is not None


def is_yedda(path: Path, encoding: str | None) -> bool:
    """Its files end in .ann, as brat's do."""
    return path.is_file() and not path.with_suffix(".txt").exists() and _markup(path, encoding) is _YEDDA


def read_markup(path: Path, reading: Reading) -> None:
    for file in files_in(path, ".ann") if path.is_dir() else [path]:
        pattern = _markup(file, reading.encoding) or _YEDDA
        for number, line in read_lines(file, reading.encoding):
            if line.strip():
                name = f"{file.stem}-{number}" if path.is_dir() else str(number)
                reading.add(_document(Place(file, number), name, line.strip(), pattern), Place(file, number))


def _document(place: Place, name: str, line: str, pattern: re.Pattern[str]) -> Document:
    document, position = Document(name, None, ""), 0
    opened: list[tuple[int, str | None]] = []
    for match in pattern.finditer(line):
        document.text += line[position : match.start()]
        position, labels = match.end(), match.groupdict()
        if match["opening"]:
            opened.append((len(document.text), labels.get("before")))
        elif not opened:
            raise place.error(f"{match[0]!r} closes a span that was not opened on this line")
        else:
            start, label = opened.pop()
            if words := document.text[start:].strip():
                start = document.text.index(words, start)
                document.spans.append(Span(start, start + len(words), words, label or labels["after"]))
    if opened:
        raise place.error("has a span that is not closed on this line")
    document.text += line[position:]
    return document
