"""Reading and checking a table folder."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import astuple
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any

import wuku_synonyms

from wuku.errors import InputError, WukuError, warn
from wuku.io.sheets import Row, read_rows, write_rows
from wuku.table.roles import ROLES
from wuku.table.schema import CALIBRE, TYPES, Attribute, Table, Unit
from wuku.text.normalising import key_of, normalise

BUNDLED = Path(wuku_synonyms.__file__).parent
_COMMON = BUNDLED / "common"
_FILES = ("attributes", "words", "units", "countries", "crawl")
_SHEET_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".et", ".numbers")
_ATTRIBUTE_COLUMNS = ("name", "code", "english", "type", "unit", "keys", "before", "after")


def find_table(name_or_path: str | Path | None = None) -> Path:
    """The folder of a table: the one given, else the work folder's, else the bundled one for equipment."""
    if name_or_path is None:
        return _checked(Path("table")) if Path("table").is_dir() else BUNDLED / "equipment"
    bundled = sorted(path.parent.name for path in BUNDLED.glob("*/attributes.csv"))
    if Path(name_or_path, "attributes.csv").is_file():
        return _checked(Path(name_or_path))
    if str(name_or_path) in bundled:
        return BUNDLED / name_or_path
    if Path(name_or_path).is_dir():
        _checked(Path(name_or_path))
    raise WukuError(
        f"no table {str(name_or_path)!r}: give a folder with attributes.csv, or one of {', '.join(bundled)}"
    )


def _checked(folder: Path) -> Path:
    """Refuse a table whose words.csv has become words.xlsx or Words.csv.txt, and would go unread."""
    for path in sorted(folder.iterdir()):
        expected = folder / f"{path.name.lower().partition('.')[0]}.csv"
        if expected.stem in _FILES and path.suffix.lower() in _SHEET_SUFFIXES and not expected.exists():
            raise InputError(path, None, f"is not read; save it as CSV, named {expected.name}")
    return folder


def _read(path: Path, required: Sequence[str], optional: Sequence[str] = ()) -> list[tuple[int, Row]]:
    rows = read_rows(path, required)
    columns = rows[0][1] if rows else {}
    for column in (column for column in optional if column not in columns):
        if misspelt := get_close_matches(column, columns.keys() - {*required, *optional}, 1, 0.75):
            raise InputError(path, None, f"has the column {misspelt[0]!r}; it must be spelt {column!r}")
    return rows


def load_table(name_or_path: str | Path | None = None) -> Table:
    """Read a table. Its words, units and countries add to the bundled common ones."""
    folder = find_table(name_or_path)
    units = _units(folder)
    attributes = _attributes(folder / "attributes.csv", units)
    return Table(attributes, _words(folder, attributes), units, _countries(folder))


def common_table() -> Table:
    """What every domain shares, with no attributes."""
    return Table([], _words(_COMMON, []), _units(_COMMON), _countries(_COMMON))


def write_attributes(path: Path, attributes: list[Attribute]) -> None:
    rows = ([" ".join(cell) if isinstance(cell, list) else cell for cell in astuple(row)] for row in attributes)
    write_rows(path, _ATTRIBUTE_COLUMNS, rows)


def _countries(folder: Path) -> dict[str, str]:
    countries = {}
    for path, line, row in _rows(folder, "countries.csv", "name", "spellings"):
        if not row["name"]:
            raise InputError(path, line, "the country has no name")
        countries.update(dict.fromkeys((normalise(row["name"]), *_items(row["spellings"])), row["name"]))
    return countries


def _items(cell: str) -> list[str]:
    return re.findall(r"[^\s、,;|]+", normalise(cell))


def _rows(folder: Path, name: str, *required: str, optional: Sequence[str] = ()) -> Iterator[tuple[Path, int, Row]]:
    for path in dict.fromkeys((_COMMON / name, folder / name)):
        if path.exists():
            yield from ((path, line, row) for line, row in _read(path, required, optional))


@cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry()


def _units(folder: Path) -> dict[str, Unit]:
    units = {}
    for path, line, row in _rows(folder, "units.csv", "unit", "spellings"):
        definition = row["unit"]
        if definition.startswith("["):  # something counted, such as [people]
            unit = Unit(definition, 1.0)
        else:
            try:
                quantity: Any = _registry().Quantity(definition).to_base_units()
            except Exception as error:  # pint passes on whatever its expression parser raises
                raise InputError(path, line, f"{definition!r} is not a unit that pint knows") from error
            unit = Unit(str(quantity.dimensionality), float(quantity.magnitude))
            if not unit.factor > 0:
                raise InputError(path, line, f"the unit {definition!r} must be greater than nothing")
        units.update(dict.fromkeys(_items(row["spellings"].lower()), unit))
    return units


def _attributes(path: Path, units: dict[str, Unit]) -> list[Attribute]:
    attributes = []
    names: dict[int, str] = {}
    lines_of: dict[tuple[str, str], int] = {}
    for line, row in _read(path, ("name", "code", "type", "keys"), ("english", "unit", "before", "after")):
        lists = (_items(row.get(column, "")) for column in ("unit", "keys", "before", "after"))
        code, kind = normalise(row["code"]).upper(), normalise(row["type"]).lower()
        attribute = Attribute(row["name"], code, row.get("english", ""), kind, *lists)
        if problem := _fault_in(attribute, units):
            raise InputError(path, line, problem)
        keys = (("infobox key", key_of(normalise(key))) for key in (attribute.name, *attribute.keys))
        for what, word in (("code", attribute.code), *keys):
            if lines_of.setdefault((what, word), line) != line:
                other = lines_of[what, word]
                problem = f"the {what} {word!r} is on line {other} too, under both {names[other]} and {attribute.name}"
                raise InputError(path, line, f"{problem}; keep one")
        names[line] = attribute.name
        attributes.append(attribute)
    if not attributes:
        raise InputError(path, None, "has no attributes")
    return attributes


def _fault_in(attribute: Attribute, units: dict[str, Unit]) -> str | None:
    if not attribute.name:
        return "the attribute has no name"
    if re.search(r"[\x00-\x1f]", attribute.name):
        return f"the name {attribute.name!r} has a line break, tab or control character"
    if not re.fullmatch(r"[A-Z][A-Z0-9_]*", attribute.code):
        return f"the code {attribute.code!r} must be Latin letters and digits, such as FY"
    if attribute.type not in TYPES:
        return f"the type {attribute.type!r} is not one of {', '.join(TYPES)}"
    if attribute.type == "quantity" and not attribute.units:
        return f"the quantity {attribute.name} needs a unit, such as kg"
    unknown = [unit for unit in attribute.units if unit.lower() not in units]
    return f"the unit {unknown[0]!r} is not a spelling in units.csv" if unknown else None


def _words(folder: Path, attributes: list[Attribute]) -> dict[str, dict[str, list[str]]]:
    words: dict[str, dict[str, list[str]]] = {}
    types = dict(zip(TYPES, TYPES, strict=True)) | {attribute.name: attribute.type for attribute in attributes}
    for path, line, row in _rows(folder, "words.csv", "role", "words", optional=["for"]):
        role, scope, items = normalise(row["role"]).lower(), row.get("for", ""), _items(row["words"])
        scope = scope if scope in types else normalise(scope).lower()
        if problem := _fault_in_words(role, scope, items, types):
            raise InputError(path, line, problem)
        if scope and role != "era":
            narrows, serves = ROLES[role]
            if narrows is not None and types[scope] not in narrows:
                if types[scope] not in serves:  # 0.2.0 took such a row, so it is no error
                    warn(f"{path}, line {line}", _unread_scope(role, scope))
                    continue
                scope = ""
        words.setdefault(role, {}).setdefault(scope, []).extend(items)
    # Designations hold a calibre unless the table says otherwise, as tables written for 0.2.0 expect.
    return {"in name": {"": [CALIBRE]} if "marker" in words else {}} | words


def _fault_in_words(role: str, scope: str, items: list[str], types: dict[str, str]) -> str | None:
    if role not in ROLES:
        return f"the role {role!r} is not one of {', '.join(ROLES)}"
    if role == "era":
        is_years = re.fullmatch(r"\d{4}/\d{4}", scope)
        return None if is_years else f"an era is for a span of years such as 1939/1945, not {scope!r}"
    if scope and scope not in types:
        return f"{scope!r} is neither a type nor an attribute in attributes.csv"
    if role == "quote" and any(len(marks) != 2 for marks in items):
        return "a quote is an opening and a closing mark with nothing between them, such as 《》"
    return None


def _unread_scope(role: str, scope: str) -> str:
    narrows, serves = ROLES[role]
    choices = "".join(f", or {kind}" for kind in (*(narrows or ()), *serves))
    return f"the row has no effect, since no {role!r} is read for {scope}; make `for` empty{choices}"
