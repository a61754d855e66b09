"""wuku show"""

from pathlib import Path

import click

from wuku.commands.cli import PATH, overwrite_option

_SOURCES_IN_A_TERMINAL = 2

output_option = click.option("-o", "--output", type=PATH, help="Write a .csv, .tsv, .xlsx or .parquet table, or JSON.")


@click.command()
@click.argument("store", type=PATH)
@click.argument("name")
@click.option("--variants", is_flag=True, help="Show the records of its variants and ships too.")
@click.option(
    "--sources", type=click.IntRange(0), help="Give at most so many sources for a value.  [default: 2; in JSON, all]"
)
@click.option("--json", "as_json", is_flag=True, help="Print the record as JSON, and each variant on a further line.")
@output_option
@overwrite_option
def show(
    store: Path, name: str, variants: bool, sources: int | None, as_json: bool, output: Path | None, overwrite: bool
) -> None:
    """Show all that STORE knows of NAME: its values with their sources, and its relations in both directions."""
    from wuku.knowledge import KnowledgeBase
    from wuku.knowledge.views import record_lines
    from wuku.outputs.streams import write_json_lines, write_lines
    from wuku.text.arguments import argument_text

    base = KnowledgeBase(store)
    most = _SOURCES_IN_A_TERMINAL if sources is None and not (as_json or output) else sources
    records = [base.show(argument_text(name), most)]
    records += [base.show(variant["id"], most) for variant in records[0]["variants"] if variants]
    if output:
        from wuku.knowledge.exports import write_values
        from wuku.outputs.formats import format_for, guard_output

        form = "records" if as_json else format_for(output, "records")
        with guard_output("wuku show", output, form, overwrite, [store]):
            write_json_lines(output, records) if form == "records" else write_values(output, records)
    elif as_json:
        write_json_lines(None, records)
    else:
        write_lines(None, (line for record in records for line in record_lines(record)))
