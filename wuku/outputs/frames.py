"""Facts as a pandas DataFrame whose columns each have one type."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from wuku.outputs.columns import FACT_COLUMNS, fact_row
from wuku.outputs.facts import value_text
from wuku.records import Fact, extra_column

if TYPE_CHECKING:
    import pandas

_DTYPES = {str: "string", int: "Int64", float: "float64"}


def facts_frame(facts: Iterable[Fact], source: "pandas.DataFrame | None" = None) -> "pandas.DataFrame":
    """`source` has a row for each fact, and gives the index and the further columns; or else `Fact.extra` does."""
    import pandas

    facts = list(facts)
    frame = pandas.DataFrame(list(map(fact_row, facts)), columns=list(FACT_COLUMNS), dtype=object)
    frame["value"] = [None if fact.value is None else value_text(fact.value) for fact in facts]
    frame = frame.astype({name: _DTYPES[kind] for name, kind in FACT_COLUMNS.items()})
    if source is None:
        source = pandas.DataFrame([fact.extra or {} for fact in facts], index=frame.index)
    further = source.reset_index(drop=True).rename(columns=lambda name: extra_column(str(name)))
    return pandas.concat([frame, *(_typed(column) for _, column in further.items())], axis=1).set_axis(source.index)


def _typed(column: "pandas.Series") -> "pandas.Series":
    """A column that mixes numbers and words, as one from Excel often does, becomes text, or Parquet would refuse it."""
    kinds = set(map(type, column.dropna())) if column.dtype == object else set()
    return column.astype("string") if len(kinds) > 1 and not kinds <= {int, float} else column
