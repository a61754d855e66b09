"""`crawler import`."""

from collections import Counter
from pathlib import Path

import click

from wuku.commands.cli import PATH, encoding_option
from wuku.errors import WukuError

_NO_TEXT = (
    "No entry has any text. Their infoboxes can be merged into a knowledge base, but a model cannot learn from them."
    " If a column or key holds the text, name it 正文 or text."
)


@click.command("import")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
@click.option("-o", "--output", type=PATH, default="entries.jsonl", help="The file to add to. Its entries stay.")
@click.option("--table", help="A table's name or folder.  [default: ./table, else equipment]")
@encoding_option
def import_(paths: tuple[Path, ...], output: Path, table: str | None, encoding: str | None) -> None:
    """Add saved pages, dumps and tables to a file of entries.

    PATH is a file or a folder: pages of Baike, Wikipedia, Huanqiu or any news site (.html), Wikipedia dumps (.xml,
    .bz2, .gz), card API and OwnThink answers, flat records and other files of entries (.json, .jsonl), and tables
    with a name column or a triple in each row (.csv, .tsv, .xlsx).
    """
    from crawler.domain import load_domain
    from crawler.imports.importing import ALREADY_THERE, OTHER_VERSION, import_files

    tally = import_files(paths, output, load_domain(table), lambda fault: click.echo(fault, err=True), encoding)
    sources = f" ({_listed(tally.added)})" if tally.added else ""
    click.echo(f"Added {tally.added.total():,} entries to {output}{sources}.", err=True)
    if tally.left_out:
        click.echo(f"Left out: {_listed(tally.left_out)}.", err=True)
    if tally.renumbered:
        click.echo(f"Ids that a different entry had taken became ID#2, ID#3 and so on: {tally.renumbered:,}.", err=True)
    if tally.added and not tally.with_text:
        click.echo(_NO_TEXT, err=True)
    if tally.faults:
        raise WukuError(f"{tally.faults:,} of the files or records could not be read; see above")
    if not tally.added and tally.left_out.keys().isdisjoint({ALREADY_THERE, OTHER_VERSION}):
        raise WukuError("the input holds no entries")


def _listed(counts: Counter[str]) -> str:
    return ", ".join(f"{count:,} {what}" for what, count in counts.most_common())
