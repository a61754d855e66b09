"""The user's word lists: which words are entities, and of what type."""

import re
import string
from collections.abc import Iterator, Sequence
from pathlib import Path

from wuku.errors import InputError
from wuku.io.files import read_lines
from wuku.io.sheets import NoHeaderError, open_sheet
from wuku.table import Attribute, Table
from wuku.text.arguments import argument_text
from wuku.text.normalising import key_of, normalise

MAX_WORD_CHARACTERS = 200
_SUFFIXES = (".txt", ".csv", ".tsv", ".xlsx")
_WORD_COLUMNS = ("word", "words", "name", "entity", "词", "词语", "名称")
_TYPE_COLUMNS = ("type", "label", "类别", "标签")
_WORD_AND_TYPE = re.compile(r'"?(.*?)"? *[\t,;] *"?([^\t,;"]+)"?')
_LOWER_CASE = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


def matching_form(text: str) -> str:
    """Normalised and in lower case, one character for one."""
    return normalise(text).translate(_LOWER_CASE)


class _Types:
    """A type goes by its name, code, English name or any of its keys."""

    def __init__(self, table: Table) -> None:
        self.names = ", ".join(table.by_name)
        self._by_key = {
            self._key(name): row for row in table.attributes for name in (*row.keys, row.english, row.code, row.name)
        }
        self._by_key.pop("", None)

    @staticmethod
    def _key(name: str) -> str:
        return key_of(normalise(name)).replace("_", "")

    def get(self, name: str) -> Attribute | None:
        return self._by_key.get(self._key(name))


def list_files(arguments: Sequence[str]) -> list[tuple[Path, str]]:
    """The files that FILE, FOLDER and TYPE=FILE name, each with the type given for it."""
    files = []
    for argument in arguments:
        given, _, name = (
            ("", "", argument) if Path(argument).exists() or "=" not in argument else argument.partition("=")
        )
        path = Path(name)
        found = sorted(path.glob("[!.~]*")) if path.is_dir() else [path]
        if not (found := [file for file in found if file == path or file.suffix.lower() in _SUFFIXES]):
            raise InputError(path, None, f"holds no file that ends in {', '.join(_SUFFIXES)}")
        files += [(file, argument_text(given)) for file in found]
    return files


def read_word_lists(files: Sequence[tuple[Path, str]], table: Table) -> dict[str, Attribute]:
    """Each word, in matching form, with its type: that given for its file, else its row's, else its file's name."""
    types = _Types(table)
    words: dict[str, Attribute] = {}
    places: dict[str, str] = {}
    for path, given in files:
        rows = [row for row in _rows(path, types) if any(map(str.isalnum, row[1]))]
        if not rows:
            raise InputError(path, None, "holds no words")
        for line, text, stated in rows:
            word, name = matching_form(text).strip(), given or stated or argument_text(path.stem, "replace")
            if not (attribute := types.get(name)):
                advice = "name the file for a type, pass TYPE=FILE, or give each word a type"
                raise InputError(path, line, f"{name!r} is not one of the types {types.names}; {advice}")
            if len(word) > MAX_WORD_CHARACTERS:
                raise InputError(path, line, f"is longer than the limit of {MAX_WORD_CHARACTERS} characters for a word")
            if words.setdefault(word, attribute) is not attribute:
                raise InputError(path, line, f"{text!r} is {words[word].name} in {places[word]}; keep one type")
            places.setdefault(word, f"{path}, line {line}")
    return words


def _rows(path: Path, types: _Types) -> Iterator[tuple[int, str, str]]:
    """(line, word, the type that the row states)"""
    try:
        header, stream = open_sheet(
            path, lambda names: bool(set(names) & set(_WORD_COLUMNS)), "the column word or name"
        )
    except NoHeaderError:
        if path.suffix.lower() == ".xlsx":
            raise
        yield from _bare_rows(path, types)
        return
    word_column = next(column for column in _WORD_COLUMNS if column in header)
    rows = list(stream)
    holding_types = (
        name for name in header if name != word_column and any(types.get(row.get(name, "")) for _, row in rows)
    )
    type_column = next((column for column in _TYPE_COLUMNS if column in header), "") or next(holding_types, "")
    yield from ((line, row[word_column], row.get(type_column, "")) for line, row in rows)


def _bare_rows(path: Path, types: _Types) -> Iterator[tuple[int, str, str]]:
    is_sheet = path.suffix.lower() in (".csv", ".tsv")
    for number, line in read_lines(path):
        if (line := line.strip().rstrip(",;\t")).startswith("#"):
            continue
        pair = _WORD_AND_TYPE.fullmatch(line) if len(line) <= MAX_WORD_CHARACTERS else None
        if pair and (is_sheet or "\t" in line or types.get(pair[2])):
            yield number, pair[1], pair[2]
        else:
            yield number, line.strip('"') if is_sheet else line, ""
