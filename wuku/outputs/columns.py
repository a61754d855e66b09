"""A fact as a row of typed cells: its own columns, and then the other fields of its document."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any

import orjson

from wuku.errors import warn
from wuku.outputs.facts import amounts, value_text
from wuku.records import Fact, extra_column

FACT_COLUMNS: dict[str, type] = {
    **dict.fromkeys(("subject", "attribute", "text", "value", "unit"), str),
    **dict.fromkeys(("low", "high", "confidence"), float),
    **dict.fromkeys(("document", "sentence"), str),
    **dict.fromkeys(("start", "end", "sentence_start"), int),
    "qualifier": str,
    "page": int,
    "title": str,
}
_LARGEST_EXACT = 2**53  # a spreadsheet would round a longer id


def fact_row(fact: Fact) -> tuple[Any, ...]:
    """The cells under FACT_COLUMNS."""
    value = value_text(fact.value) if isinstance(fact.value, list | tuple) else fact.value
    statement = fact.subject, fact.attribute, fact.text, value, fact.unit, *amounts(fact.value), fact.confidence
    place = value_text(fact.document), fact.sentence, fact.start, fact.end, fact.sentence_start
    return *statement, *place, fact.qualifier, fact.page, fact.title


def extra_cells(fact: Fact) -> dict[str, Any]:
    return {extra_column(name): _cell(item) for name, item in (fact.extra or {}).items()}


def _cell(item: Any) -> Any:
    if isinstance(item, list | dict):
        return orjson.dumps(item, default=str).decode()
    is_plain = isinstance(item, str | float | None) or isinstance(item, int) and abs(item) < _LARGEST_EXACT
    return item if is_plain else str(item)


@contextmanager
def with_extra_columns(facts: Iterable[Fact]) -> Iterator[tuple[dict[str, type], Iterator[Fact]]]:
    """The type of each extra column, and the facts again. The last may bring a column, so they wait on disk."""
    kinds: dict[str, set[type]] = {}
    count = 0
    with tempfile.TemporaryFile() as waiting:
        for fact in facts:
            for name, cell in extra_cells(fact).items():
                kinds.setdefault(name, set()).update(() if cell is None else [type(cell)])
            pickle.dump(fact, waiting)
            count += 1
        waiting.seek(0)
        yield {name: _common_type(found) for name, found in kinds.items()}, (pickle.load(waiting) for _ in range(count))


@contextmanager
def with_first_columns(facts: Iterable[Fact]) -> Iterator[tuple[dict[str, type], Iterator[Fact]]]:
    """As `with_extra_columns`, for facts that cannot wait: the first settles the columns."""
    facts = iter(facts)
    first = list(islice(facts, 1))
    columns: dict[str, type] = {name: str for fact in first for name in extra_cells(fact)}

    def checked() -> Iterator[Fact]:
        for fact in chain(first, facts):
            for name in extra_cells(fact).keys() - columns.keys():
                warn("the output", f"has no column for {name!r}, which the first document with a fact did not have")
            yield fact

    yield columns, checked()


def _common_type(kinds: set[type]) -> type:
    return next(iter(kinds)) if len(kinds) == 1 else float if kinds == {int, float} else str
