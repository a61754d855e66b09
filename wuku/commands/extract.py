"""wuku extract"""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from wuku.commands.cli import PATH, device_option, encoding_option, overwrite_option, read_all_option
from wuku.outputs.formats import FORMATS, format_for, guard_output
from wuku.text.arguments import argument_text


@click.command()
@click.argument("model", type=PATH)
@click.argument("sources", metavar="INPUT...", nargs=-1, required=True)
@click.option("-o", "--output", type=PATH, help="Write here, in place of standard output.")
@click.option("--format", "form", type=click.Choice(list(FORMATS)), help="What to write, whatever the suffix of -o.")
@click.option("--triples", is_flag=True, help="Short for --format triples: a [subject, attribute, text] a line.")
@click.option(
    "--min-confidence",
    type=click.FloatRange(0, 1),
    help="Leave out facts below this; 0 gives everything.  [default: the model's own]",
)
@read_all_option
@click.option("--title", help="What the texts are about, where they do not say so themselves.")
@click.option("--column", help="The column of a sheet, or the JSON key, that holds the texts.")
@click.option("--id-column", help="The one that holds their ids.")
@click.option("--title-column", help="The one that holds their titles.")
@click.option(
    "--lines/--whole-files",
    default=None,
    help="Read a document from each line of plain text, or from all of it.  [default: files whole, - by lines]",
)
@encoding_option
@click.option("--line-by-line", is_flag=True, help="Answer each line before reading the next, as at a terminal.")
@click.option("--ray", is_flag=True, help="Run on Ray Data, in a Ray instance on this machine.")
@click.option("--ray-address", metavar="ADDRESS", help="Run on Ray Data, in this cluster.")
@device_option
@overwrite_option
def extract(model: Path, sources: tuple[str, ...], output: Path | None, form: str | None, **options: Any) -> None:
    """Write the facts that MODEL finds in each INPUT.

    MODEL is a model folder, or `equipment` for the model that comes with wuku. INPUT is a sentence; a text, Markdown,
    Word, PDF or HTML file; JSON lines or a CSV or Excel sheet of texts; a folder of them; or - for standard input.

    A terminal gets a coloured view, and anything else documents with spans as JSON lines. An -o that ends in .csv,
    .tsv, .xlsx, .parquet, .nt or .ttl gets that format. A run with -o that was stopped resumes when started again.
    """
    from wuku.commands.job import Job
    from wuku.extraction.extractor import Extractor
    from wuku.io.fields import Columns
    from wuku.io.inputs import Inputs
    from wuku.io.readers import Reading

    form = _format(form, options["triples"], output)
    ray = options["ray"] or options["ray_address"] is not None
    line_by_line = options["line_by_line"] or ("-" in sources and sys.stdin.isatty())
    if ray and (options["device"] or line_by_line):
        raise click.UsageError("Ray runs batches on CPUs, so it takes neither --device nor input line by line")
    names = (argument_text(options[name] or "") or None for name in ("title", "column", "id_column", "title_column"))
    title, *columns = names
    inputs = Inputs(sources, Reading(Columns(*columns), options["lines"], options["encoding"]))
    extractor = Extractor(model, options["device"], read_all=options["read_all"])
    read = [*inputs.files, *extractor.path.glob("*")]
    settings = options["min_confidence"], options["device"], line_by_line, ray, options["ray_address"]
    with guard_output("wuku extract", output, form, options["overwrite"], read) if output else nullcontext():
        Job(extractor, inputs, title, *settings).run(form, output)


def _format(form: str | None, triples: bool, output: Path | None) -> str:
    if triples and form not in (None, "triples"):
        raise click.UsageError(f"--triples and --format {form} ask for different things")
    if form and FORMATS[form].needs_output and not output:
        raise click.UsageError(f"--format {form} needs -o")
    if form == "view" and output:
        raise click.UsageError("--format view is for the terminal, and takes no -o")
    if form or triples:
        return form or "triples"
    if output:
        return format_for(output, "documents")
    return "view" if sys.stdout.isatty() else "documents"
