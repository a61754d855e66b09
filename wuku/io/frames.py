"""The rows of a pandas DataFrame or Series as records."""

import math
import sys
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from wuku.errors import WukuError
from wuku.io.fields import Columns, as_keywords, field_names

if TYPE_CHECKING:
    import pandas


def _is(item: object, kind: str) -> bool:
    pandas = sys.modules.get("pandas")  # whoever has a DataFrame has imported it
    return pandas is not None and isinstance(item, getattr(pandas, kind))


def _is_row(series: "pandas.Series", columns: Columns) -> bool:
    """A title such as 红松简介 looks like the name of a column, but a row has more in it than sentences."""
    if series.index.dtype.kind != "O" or not columns.holding_text(map(str, series.index)):
        return False
    return bool(columns.text) or series.count() < 2 or not all("。" in str(cell) for cell in series.dropna())


def as_frame(texts: Any, columns: Columns) -> "pandas.DataFrame | None":
    """A DataFrame, a Series of texts or one row as a DataFrame with a column of texts, and anything else as None."""
    if _is(texts, "Series"):
        is_row = _is_row(texts, columns)
        texts = texts.to_frame().T.infer_objects() if is_row else texts.to_frame(columns.text or "text")
    if not _is(texts, "DataFrame"):
        return None
    if texts.columns.nlevels > 1:
        raise WukuError("the DataFrame has several levels of columns; give it one, as with droplevel(0, axis=1)")
    frame = texts.rename(columns=str)
    try:
        columns.check(list(_with_index(frame).columns))
    except ValueError as error:
        raise WukuError(f"the DataFrame {as_keywords(error)}") from error
    if repeated := list(frame.columns[frame.columns.duplicated()]):
        raise WukuError(f"the DataFrame has several columns called {repeated[0]!r}; give each its own name")
    return frame


def _with_index(frame: "pandas.DataFrame") -> "pandas.DataFrame":
    """A named index is read like a column, since set_index("标题") leaves a title there."""
    named = [name for name in frame.index.names if isinstance(name, str) and name not in frame.columns]
    return frame.assign(**{name: frame.index.get_level_values(name) for name in named})


def as_record(item: Any) -> Mapping[Any, Any] | None:
    """The cells of a dict, or of a row that iterrows or itertuples gave. A missing cell is None."""
    cells = item.to_dict() if _is(item, "Series") else item._asdict() if hasattr(item, "_asdict") else item
    if not isinstance(cells, Mapping):
        return None
    return {str(name): None if _is_missing(cell) else cell for name, cell in cells.items()}


def _is_missing(cell: object) -> bool:
    pandas = sys.modules.get("pandas")
    return math.isnan(cell) if isinstance(cell, float) else pandas is not None and pandas.isna(cell) is True


def frame_records(frame: "pandas.DataFrame", columns: Columns) -> Iterator[tuple[str | int, dict[str, Any]]]:
    """Each row's label, as an id, and its cells."""
    cells = _with_index(frame).astype(object)
    names = list(cells.columns)
    fields = field_names(names, columns)
    worded = [*columns.holding_text(names), fields.get("title")]
    for label, row in zip(frame.index.tolist(), cells.itertuples(index=False, name=None), strict=True):
        record = {name: _words(cell) if name in worded else cell for name, cell in zip(names, row, strict=True)}
        if isinstance(number := record.get(fields.get("id", "")), float) and number.is_integer():
            record[fields["id"]] = int(number)  # one empty cell makes floats of a column of whole numbers
        yield label if isinstance(label, str | int) else str(label), record


def _words(cell: Any) -> Any:
    """A list that has been through Parquet comes back as an array."""
    if isinstance(cell, str | bytes | list | None) or _is_missing(cell):
        return cell
    return cell.tolist() if getattr(cell, "ndim", 0) else str(cell)


def other_columns(frame: "pandas.DataFrame", columns: Columns) -> "pandas.DataFrame":
    """All but the texts, which each fact quotes, and a column `title`, which each fact has."""
    names = list(frame.columns)
    title = ["title"] if field_names(names, columns).get("title") == "title" else []
    return frame.drop(columns=[*columns.holding_text(names), *title])
