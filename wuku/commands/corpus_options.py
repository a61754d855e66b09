"""Options of the commands that read or write a corpus."""

import click

from wuku.corpora.formats import FORMATS, INPUT_FORMATS
from wuku.text.arguments import argument_text


def _renames(_: click.Context, __: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    renames: dict[str, str] = {}
    for pair in map(argument_text, pairs):
        old, equals, new = map(str.strip, pair.partition("="))
        if not old or not equals:
            raise click.BadParameter(f"{pair!r} is not OLD=NEW")
        if renames.setdefault(old, new) != new:
            raise click.BadParameter(f"{old} is given two new names")
    return renames


rename_option = click.option(
    "--rename",
    "renames",
    multiple=True,
    metavar="OLD=NEW",
    callback=_renames,
    help="Rename a label; repeat for more. Several to one name merges them, and OLD= drops a label.",
)
from_option = click.option(
    "--from",
    "source_format",
    type=click.Choice(INPUT_FORMATS),
    help="The input's format.  [default: told from its content]",
)
to_option = click.option(
    "--to", "target_format", type=click.Choice(FORMATS), help="The output's format.  [default: told from its ending]"
)
commas_option = click.option("--commas", is_flag=True, help="Cut into sentences, and at commas and semicolons too.")
