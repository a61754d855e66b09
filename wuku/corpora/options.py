"""The option of every command that reads a corpus."""

import click


def _renames(_: click.Context, __: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    renames: dict[str, str] = {}
    for pair in pairs:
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
