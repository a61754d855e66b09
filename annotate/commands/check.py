"""annotate check"""

from pathlib import Path

import click

from wuku.commands.cli import PATH, encoding_option
from wuku.commands.corpus_options import from_option, rename_option


@click.command()
@click.argument("corpora", type=PATH, nargs=-1, required=True)
@from_option
@rename_option
@encoding_option
@click.option("--examples", type=click.IntRange(0), default=5, help="How many to list of each finding.")
def check(
    corpora: tuple[Path, ...], source_format: str | None, renames: dict[str, str], encoding: str | None, examples: int
) -> None:
    """Show the sizes, labels and bad sequences of CORPORA, and the sentences that they share.

    Each is a file, a brat folder, or a folder with train, dev and test files.
    """
    from annotate.checking import describe
    from wuku.corpora import find_splits
    from wuku.corpora.formats import read_with_repairs

    parts = {}
    for path in (path for corpus in corpora for path in find_splits(corpus).values() or [corpus]):
        reading = read_with_repairs(path, source_format, renames, None, encoding)
        if path in corpora:  # in a folder, a split may be empty
            reading.require_documents(path)
        parts[path] = reading
    if not any(reading.documents for reading in parts.values()):
        reading.require_documents(path)
    for line in describe(parts, examples):
        click.echo(line)
