"""wuku merge"""

from pathlib import Path

import click

from wuku.commands.cli import PATH, overwrite_option
from wuku.commands.writing import FORMATS_BY_SUFFIX, guard_output
from wuku.errors import InputError

FORMATS = ("records", "csv", "xlsx", "parquet", "neo4j", "ntriples", "turtle")

table_option = click.option("--table", help="The model's table.  [default: ./table, else equipment]")


@click.command()
@click.argument("facts", type=PATH, nargs=-1, required=True)
@click.option("-o", "--output", type=PATH, default="merged.jsonl", help="The file to write.")
@click.option("--format", "form", type=click.Choice(FORMATS), help="What to write, whatever the suffix of -o.")
@click.option("--min-confidence", type=click.FloatRange(0, 1), default=0.0, help="Leave out facts below this.")
@table_option
@overwrite_option
def merge(
    facts: tuple[Path, ...], output: Path, form: str | None, min_confidence: float, table: str | None, overwrite: bool
) -> None:
    """Fold FACTS into one record for each thing, with equal values joined and conflicts kept.

    FACTS are files that `wuku extract` wrote: documents with spans, or a row for each fact in any of its formats.
    An -o that ends in .csv, .xlsx, .parquet, .nt or .ttl gets that format, and any other a JSON record a line.
    """
    from wuku.knowledge.claims import ClaimReader
    from wuku.knowledge.merging import merge_claims
    from wuku.knowledge.reading import read_facts
    from wuku.knowledge.writing import write_merged

    form = form or FORMATS_BY_SUFFIX.get(output.suffix.lower(), "records")
    guard_output(output, form, overwrite, list(facts))
    reader = ClaimReader.of_table(table)
    claims = []
    for path in facts:
        found = list(read_facts(path, reader.table))
        if not found:
            raise InputError(path, None, "has no facts with a subject; `wuku extract` writes them")
        sure = (fact for fact in found if fact.confidence is None or fact.confidence >= min_confidence)
        claims += [reader.read(fact, click.format_filename(path)) for fact in sure]
    records = merge_claims(claims, reader)
    write_merged(output, records, form, reader.table)
    conflicts = sum(bool(record.conflicts) for record in records)
    click.echo(f"Merged {len(claims):,} facts into {len(records):,} records; {conflicts:,} have conflicts.", err=True)
