"""The rows of a pandas DataFrame or Series as records."""

import math
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from wuku.errors import WukuError
from wuku.io.fields import Columns, as_keywords, field_names

if TYPE_CHECKING:
    import pandas


def as_frame(texts: object, columns: Columns) -> "pandas.DataFrame | None":
    """A DataFrame or Series as a DataFrame with a column of texts, and anything else as None."""
    if (pandas := sys.modules.get("pandas")) is None:  # whoever has a DataFrame has imported it
        return None
    if isinstance(texts, pandas.Series):
        return texts.to_frame(columns.text or "text")
    if not isinstance(texts, pandas.DataFrame):
        return None
    frame = texts.rename(columns=str)
    try:
        columns.check(list(frame.columns))
    except ValueError as error:
        raise WukuError(f"the DataFrame {as_keywords(error)}") from error
    if repeated := list(frame.columns[frame.columns.duplicated()]):
        raise WukuError(f"the DataFrame has several columns called {repeated[0]!r}; give each its own name")
    return frame


def is_missing(cell: object) -> bool:
    """Whether this is one of the things that pandas leaves in an empty cell."""
    pandas = sys.modules.get("pandas")
    return math.isnan(cell) if isinstance(cell, float) else pandas is not None and pandas.isna(cell) is True


def frame_records(frame: "pandas.DataFrame", columns: Columns) -> Iterator[tuple[str | int, dict[str, Any]]]:
    """Each row's label, as an id, and its cells. A missing cell is None."""
    names = list(frame.columns)
    worded = [*columns.holding_text(names), field_names(names, columns).get("title")]
    cells = frame.astype(object).where(frame.notna(), None)
    for label, row in zip(frame.index.tolist(), cells.itertuples(index=False, name=None), strict=True):
        record = {name: _words(cell) if name in worded else cell for name, cell in zip(names, row, strict=True)}
        yield label if isinstance(label, str | int) else str(label), record


def _words(cell: Any) -> Any:
    """A list that has been through Parquet comes back as an array."""
    return str(cell) if isinstance(cell, int | float) else cell.tolist() if hasattr(cell, "tolist") else cell


def other_columns(frame: "pandas.DataFrame", columns: Columns) -> "pandas.DataFrame":
    """All but the texts, which each fact quotes, and a column `title`, which each fact has."""
    names = list(frame.columns)
    title = ["title"] if field_names(names, columns).get("title") == "title" else []
    return frame.drop(columns=[*columns.holding_text(names), *title])
