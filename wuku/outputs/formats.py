"""The registry of output formats. An output of None is standard output."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from wuku.errors import WukuError
from wuku.io.guard import OutputGuard
from wuku.outputs.columns import FACT_COLUMNS, extra_cells, fact_row, with_extra_columns, with_first_columns
from wuku.outputs.facts import facts_of
from wuku.outputs.neo4j import NODES, RELATIONSHIPS, write_neo4j
from wuku.outputs.rdf import ntriples_lines, turtle_lines
from wuku.outputs.rows import Header, Rows, write_csv, write_excel, write_parquet
from wuku.outputs.streams import write_json_lines, write_lines
from wuku.outputs.terminal import show
from wuku.records import Document, Fact
from wuku.table import Table


class Format(NamedTuple):
    """A format has one of the three writers. One that takes rows can hold facts, and any other table too."""

    suffix: str | None = None
    documents: Callable[..., None] | None = None  # (output, documents, table, finds_facts)
    facts: Callable[..., None] | None = None  # (output, facts, table)
    rows: Callable[..., None] | None = None  # (output, header, rows)
    needs_output: bool = False
    files: tuple[str, ...] = ()  # if the output is a folder


FORMATS = {
    "view": Format(documents=lambda _, documents, table, finds_facts: show(documents, table, finds_facts)),
    "documents": Format(documents=lambda output, items, *_: write_json_lines(output, map(Document.to_json, items))),
    "facts": Format(facts=lambda output, facts, _: write_json_lines(output, map(Fact.to_json, facts))),
    "triples": Format(facts=lambda output, facts, _: write_json_lines(output, (fact[:3] for fact in facts))),
    "csv": Format(".csv", rows=write_csv),
    "tsv": Format(".tsv", rows=partial(write_csv, separator="\t")),
    "xlsx": Format(".xlsx", rows=write_excel, needs_output=True),
    "parquet": Format(".parquet", rows=write_parquet, needs_output=True),
    "neo4j": Format(facts=write_neo4j, needs_output=True, files=(NODES, RELATIONSHIPS)),
    "ntriples": Format(".nt", facts=lambda output, facts, table: write_lines(output, ntriples_lines(facts, table))),
    "turtle": Format(".ttl", facts=lambda output, facts, table: write_lines(output, turtle_lines(facts, table))),
}
TABLE_FORMATS = tuple(name for name, entry in FORMATS.items() if entry.rows)


def format_for(output: Path, default: str) -> str:
    """The format that a file's suffix names."""
    if (suffix := output.suffix.lower()) == ".xls":
        raise WukuError(f"{output} would be in Excel's old format, which is not written; end its name in .xlsx")
    return next((name for name, entry in FORMATS.items() if entry.suffix == suffix), default)


def guard_output(command: str, output: Path, form: str, overwrite: bool, inputs: Iterable[Path] = ()) -> OutputGuard:
    return OutputGuard(command, output, overwrite, inputs, FORMATS[form].files if form in FORMATS else ())


def write_table(output: Path | None, header: Header, rows: Rows, form: str | None = None) -> None:
    """Write rows in the format that the suffix names, unless `form` does.

    Parquet's columns are text, unless the header maps each name to str, int, float or bool. Past Excel's limits, rows
    go on in a further sheet, and a cell is cut with an ellipsis.
    """
    if not (write := FORMATS[form or (format_for(output, "documents") if output else "csv")].rows):
        raise WukuError(f"{output} must end in one of {', '.join(f'.{name}' for name in TABLE_FORMATS)}")
    write(output, header, rows)


def write_facts(output: Path | None, facts: Iterable[Fact], form: str, table: Table, live: bool = False) -> None:
    """With `live`, no row waits for later facts."""
    if write := FORMATS[form].facts:
        write(output, facts, table)
        return
    with (with_first_columns if live else with_extra_columns)(facts) as (columns, facts):
        rows = ((*fact_row(fact), *map(extra_cells(fact).get, columns)) for fact in facts)
        write_table(output, FACT_COLUMNS | columns, rows, form)


def write_documents(
    output: Path | None, documents: Iterable[Document], form: str, table: Table, finds_facts: bool, live: bool
) -> None:
    """Write documents with spans, or their facts if that is all that the format holds."""
    if write := FORMATS[form].documents:
        write(output, documents, table, finds_facts)
    else:
        facts = (fact for document in documents for fact in facts_of(document, table, finds_facts))
        write_facts(output, facts, form, table, live)
