"""wuku extract"""

import sys
from pathlib import Path
from typing import Any

import click

from wuku.commands.cli import PATH, device_option, overwrite_option
from wuku.commands.writing import FORMATS_BY_SUFFIX, guard_output
from wuku.text.arguments import argument_text

FORMATS = ("view", "documents", "facts", "triples", "csv", "xlsx", "parquet", "neo4j", "ntriples", "turtle")


@click.command()
@click.argument("model", type=PATH)
@click.argument("sources", metavar="INPUT...", nargs=-1, required=True)
@click.option("-o", "--output", type=PATH, help="Write here, in place of standard output.")
@click.option("--format", "form", type=click.Choice(FORMATS), help="What to write, whatever the suffix of -o.")
@click.option("--triples", is_flag=True, help="Short for --format triples: a [subject, attribute, text] a line.")
@click.option("--min-confidence", type=click.FloatRange(0, 1), default=0.0, help="Leave out spans below this.")
@click.option("--title", help="What the texts are about, where they do not say so themselves.")
@click.option("--column", help="The column of a CSV or Excel sheet that holds the texts.")
@click.option("--id-column", help="The column that holds their ids.")
@click.option("--title-column", help="The column that holds their titles.")
@click.option("--whole-files", is_flag=True, help="Read each text file as one document, not one a line.")
@click.option("--line-by-line", is_flag=True, help="Answer each line before reading the next, as at a terminal.")
@click.option("--ray", is_flag=True, help="Run on Ray Data, in a Ray instance on this machine.")
@click.option("--ray-address", metavar="ADDRESS", help="Run on Ray Data, in this cluster.")
@device_option
@overwrite_option
def extract(model: Path, sources: tuple[str, ...], output: Path | None, form: str | None, **options: Any) -> None:
    """Write the facts that MODEL finds in each INPUT.

    INPUT is a sentence; a text file with a document on each line; JSON lines of entries or of {"id", "text"} with or
    without "title"; a CSV or Excel sheet; a folder of such files; or - for standard input.

    A terminal gets a coloured view, and anything else documents with spans as JSON lines. An -o that ends in .csv,
    .xlsx, .parquet, .nt or .ttl gets that format. A run with -o that was stopped resumes when it is started again.
    """
    from wuku.commands.job import Job
    from wuku.io.columns import Columns
    from wuku.io.inputs import Inputs

    form = _format(form, options["triples"], output)
    ray = options["ray"] or options["ray_address"] is not None
    line_by_line = options["line_by_line"] or ("-" in sources and sys.stdin.isatty())
    if ray and (options["device"] or line_by_line):
        raise click.UsageError("Ray runs batches on CPUs, so it takes neither --device nor input line by line")
    names = (argument_text(options[name] or "") or None for name in ("title", "column", "id_column", "title_column"))
    title, *columns = names
    inputs = Inputs(sources, Columns(*columns), options["whole_files"])
    if output:
        guard_output(output, form, options["overwrite"], [*inputs.files, *model.glob("*")])
    if others := inputs.passed_over:
        click.echo(f"Passing over {len(others):,} files of other kinds, such as {others[0].name!r}.", err=True)
    job = Job(
        model, inputs, title, options["min_confidence"], options["device"], line_by_line, ray, options["ray_address"]
    )
    job.run(form, output)


def _format(form: str | None, triples: bool, output: Path | None) -> str:
    if triples and form not in (None, "triples"):
        raise click.UsageError(f"--triples and --format {form} ask for different things")
    if form in ("xlsx", "parquet", "neo4j") and not output:
        raise click.UsageError(f"--format {form} needs -o")
    if form == "view" and output:
        raise click.UsageError("--format view is for the terminal, and takes no -o")
    if form or triples:
        return form or "triples"
    if output:
        return FORMATS_BY_SUFFIX.get(output.suffix.lower(), "documents")
    return "view" if sys.stdout.isatty() else "documents"
