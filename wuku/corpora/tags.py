"""Between spans and tags, in the schemes BIO, BIOES, BMES and BILOU."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from wuku.corpora.reading import Place, Reading
from wuku.corpora.tsv import STRAY, escape, unescape
from wuku.errors import InputError
from wuku.records import Document, Span
from wuku.text.characters import HAN

UNCLOSED = "spans without their E- tag, kept"
SCHEMES = {"bio": "BIIB", "bioes": "BIES", "bmes": "BMES"}  # first, middle, last, only

_TAG = re.compile(r"([BIMELSU])[-_](\S.*)|O", re.IGNORECASE | re.ASCII)
_REVERSED_TAG = re.compile(r"(\S.*)[-_]([BIMELSU])", re.ASCII)
_PLAIN_PREFIXES = str.maketrans("MLU", "IES")
CHINESE = re.compile(f"[{HAN}]")
_TWO_LETTERS = re.compile("[A-Za-z]{2}")


class Token(NamedTuple):
    line: int
    text: str
    tag: str


class Sentence(NamedTuple):
    tokens: list[Token]
    id: str | None = None
    title: str | None = None


def _turned(tag: str) -> str:
    """PER-B as B-PER."""
    match = _REVERSED_TAG.fullmatch(tag.strip())
    return f"{match[2]}-{match[1]}" if match else tag


def _prefixes_first(sentences: Sequence[Sentence]) -> Sequence[Sentence]:
    """Which way round L-B is meant shows only in the file's other tags."""
    tags = {token.tag.strip() for sentence in sentences for token in sentence.tokens} - {"O", "o"}
    reads_as_it_is = all(map(_TAG.fullmatch, tags)) and any(tag[0] in "BSU" for tag in tags)
    if reads_as_it_is or not all(map(_REVERSED_TAG.fullmatch, tags)) or not any(tag[-1] == "B" for tag in tags):
        return sentences
    return [s._replace(tokens=[token._replace(tag=_turned(token.tag)) for token in s.tokens]) for s in sentences]


@lru_cache(maxsize=4096)
def parse_tag(tag: str) -> tuple[str, str] | None:
    """The prefix, as one of BIESO, and the label; None for what is no tag."""
    match = _TAG.fullmatch(tag.strip()) or _TAG.fullmatch(_turned(tag))
    return ((match[1] or "O").upper().translate(_PLAIN_PREFIXES), match[2] or "") if match else None


def tagged(document: Document, scheme: str = "bio") -> Iterator[tuple[str, str]]:
    """Each character, made printable, with its tag."""
    first, middle, last, only = tuple(SCHEMES[scheme])
    tags = ["O"] * len(document.text)
    for span in document.spans:
        length = span.end - span.start
        prefixes = only if length == 1 else first + middle * (length - 2) + last
        tags[span.start : span.end] = [f"{prefix}-{span.label}" for prefix in prefixes]
    return zip(escape(document.text), tags, strict=True)


def add_sentences(path: Path, sentences: Sequence[Sentence], reading: Reading) -> None:
    """Add a document for each sentence of a file."""
    sentences = _prefixes_first(sentences)
    prefixes = {parsed[0] for tag in {t.tag for s in sentences for t in s.tokens} if (parsed := parse_tag(tag))}
    if len(sentences) > 1 and prefixes & {"I", "E"} and all(len(sentence.tokens) == 1 for sentence in sentences):
        raise InputError(path, sentences[0].tokens[0].line, "every token stands alone; only sentences end in a blank")
    words = {unescape(token.text) for sentence in sentences for token in sentence.tokens}
    spaced = any(len(word) > 1 for word in words) and not any(map(CHINESE.search, words))
    for number, (tokens, name, title) in enumerate(sentences, 1):
        text, ranges = _joined(tokens, spaced)
        document = Document(name or str(number), title, text)
        for first, last, label in _chunks(path, tokens, "E" in prefixes, reading):
            start, end = ranges[first][0], ranges[last][1]
            document.spans.append(Span(start, end, text[start:end], label))
        reading.add(document, Place(path, tokens[0].line))


def _joined(tokens: list[Token], spaced: bool) -> tuple[str, list[tuple[int, int]]]:
    """The text, and each token's range. Spaces part Latin words, and all tokens of a corpus that is `spaced`."""
    parts, ranges, end, previous = [], [], 0, ""
    for token in tokens:
        word = unescape(token.text) or " "
        if previous and (spaced or len(previous) + len(word) > 2 and _TWO_LETTERS.match(previous[-1] + word[0])):
            parts.append(" ")
            end += 1
        parts.append(word)
        ranges.append((end, end + len(word)))
        end, previous = end + len(word), word
    return "".join(parts), ranges


def _chunks(path: Path, tokens: list[Token], marks_ends: bool, reading: Reading) -> Iterator[tuple[int, int, str]]:
    """(first token, last token, label). A tag that continues no span opens one, as in seqeval."""
    first, open_label = 0, ""
    for index, (line, _, tag) in enumerate([*tokens, Token(0, "", "O")]):
        if not (parsed := parse_tag(tag)):
            hint = "; replace the numbers with the tags that they stand for" if tag.strip().isdecimal() else ""
            raise InputError(path, line, f"{tag[:40]!r} is not a tag such as O, B-PER or I-PER{hint}")
        prefix, label = parsed
        if open_label and (prefix not in "IE" or label != open_label):
            if marks_ends:
                reading.note(UNCLOSED, Place(path, tokens[index - 1].line))
            yield first, index - 1, open_label
            open_label = ""
        if label and not open_label:
            first, open_label = index, label
            if prefix in "IE":
                reading.note(STRAY, Place(path, line))
        if prefix in "ES":
            yield first, index, label
            open_label = ""
