"""wuku merge"""

from pathlib import Path

import click

from wuku.commands.cli import PATH, encoding_option, overwrite_option

FORMATS = ("store", "records", "csv", "tsv", "xlsx", "parquet", "neo4j", "ntriples", "turtle", "corrections")

table_option = click.option(
    "--table", help="The model's table.  [default: ./table, else a store's own, else equipment]"
)


@click.command()
@click.argument("files", type=PATH, nargs=-1)
@click.option("-o", "--output", type=PATH, default="merged.jsonl", help="The store to add to, or the file to write.")
@click.option("--format", "form", type=click.Choice(FORMATS), help="What to write, whatever the suffix of -o.")
@click.option("--decisions", type=PATH, help="Your decisions.  [default: decisions.csv beside the store]")
@click.option("--min-confidence", type=click.FloatRange(0, 1), default=0.0, help="Leave out facts below this.")
@table_option
@encoding_option
@overwrite_option
def merge(
    files: tuple[Path, ...],
    output: Path,
    form: str | None,
    decisions: Path | None,
    min_confidence: float,
    table: str | None,
    encoding: str | None,
    overwrite: bool,
) -> None:
    """Merge FILES into one record for each thing, with equal values joined and the best supported first.

    FILES are entries with infoboxes, what `wuku extract` wrote in any of its formats, or stores.

    An -o that ends in .sqlite or .db is a store, which is made or added to; --overwrite makes it anew. One that ends
    in .csv, .tsv, .xlsx, .parquet, .nt or .ttl gets that format, and any other a JSON record a line.
    """
    from wuku.knowledge.corrections import write_corrections
    from wuku.knowledge.database import SUFFIXES, is_store
    from wuku.knowledge.exports import export
    from wuku.knowledge.stores import Merge
    from wuku.outputs.formats import format_for, guard_output

    form = form or ("store" if output.suffix.lower() in SUFFIXES or is_store(output) else format_for(output, "records"))
    job = Merge(files, table, decisions, min_confidence, encoding)
    if form == "store":
        totals = job.into(output, overwrite)
        opening = f"Added {totals.new_sources:,} sources. {click.format_filename(output)} has {totals.facts:,} facts in"
    else:
        guard = guard_output("wuku merge", output, form, overwrite, [*files, job.decisions_file(output)])
        with job.opened(output) as (database, totals), guard:
            if form == "corrections":
                click.echo(f"Wrote {write_corrections(database, output):,} corrected documents.", err=True)
                return
            export(database, output, form)
        opening = f"Merged {totals.facts:,} facts into"
    click.echo(f"{opening} {totals.records:,} records; {totals.conflicting:,} have conflicts.", err=True)
