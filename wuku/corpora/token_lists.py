"""Texts with a list of tags, one for each character or token, as Hugging Face's data sets have them."""

import re
from pathlib import Path
from typing import Any

from wuku.corpora.json_records import Record, read_records
from wuku.corpora.reading import Place, Reading
from wuku.corpora.tags import Sentence, Token, add_sentences, parse_tag

_TEXT_FIELDS = ("tokens", "words", "chars", "text", "sentence")
_TAG_FIELDS = ("ner_tags", "tags", "labels", "label", "ner", "tag")
_ITEM = re.compile(r"[^ \t\x02]+")  # PaddleNLP parts items with \x02
_LISTED_ITEM = re.compile(r"""(['"])(.+?)\1(?=\s*[,\]]|\s+['"])""")


def items_in(field: str | list[Any]) -> list[str]:
    if isinstance(field, list):
        return list(map(str, field))
    if field.startswith(("['", '["')):  # as pandas saves a list
        return [item for _, item in _LISTED_ITEM.findall(field)]
    return _ITEM.findall(field)


def tokens_of(place: Place, text: str | list[Any], tag_field: str | list[Any]) -> list[Token]:
    tags = items_in(tag_field)
    words = list(text) if isinstance(text, str) and len(text) == len(tags) else items_in(text)
    if not tags or len(words) != len(tags):
        characters = f"{len(text)} characters in " if isinstance(text, str) else ""
        raise place.error(f"has {len(tags)} tags for {characters}{len(words)} words")
    return [Token(place.line or 0, word, tag) for word, tag in zip(words, tags, strict=True)]


def _first(record: Record, fields: tuple[str, ...]) -> str | list[Any]:
    return next((record[field] for field in fields if isinstance(record.get(field), str | list)), "")


def fits(record: Record) -> bool:
    text, tags = _first(record, _TEXT_FIELDS), _first(record, _TAG_FIELDS)
    if not text or not tags or "spans" in record or "entities" in record:
        return False
    if isinstance(tags, list) and not isinstance(tags[0], str | int):
        return not isinstance(record.get("text"), str) and isinstance(text, list)  # for the reader to name the cause
    items = items_in(tags)
    return isinstance(text, list) or len(items) == len(text) or bool(items and parse_tag(items[0]))


def read_token_lists(path: Path, reading: Reading) -> None:
    sentences = []
    for place, record in read_records(path, reading.encoding):
        text, tags = _first(record, _TEXT_FIELDS), _first(record, _TAG_FIELDS)
        if not text and not tags and record.keys() & _TEXT_FIELDS:
            reading.note("empty texts left out", place)
            continue
        if not text:
            raise place.error(f'needs its tokens in "tokens" or "text"; its fields are {list(record)}')
        if any(isinstance(tag, list | dict) for tag in tags):
            raise place.error("has spans that count tokens, which tools do in several ways; give each token a tag")
        title = record["title"] if isinstance(record.get("title"), str) else None
        sentences.append(Sentence(tokens_of(place, text, tags), str(record.get("id", "")), title))
    add_sentences(path, sentences, reading)
