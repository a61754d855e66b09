"""Arguments that several commands take."""

from pathlib import Path

import click

from wuku.commands.cli import PATH

entries_argument = click.argument(
    "entries", type=PATH, nargs=-1, callback=lambda _, __, paths: list(paths) or [Path("entries.jsonl")]
)
table_option = click.option(
    "--table", help="A table folder, or a bundled table: equipment, crops, films.  [default: ./table, else equipment]"
)
rule_option = click.option(
    "--rule",
    type=click.Choice(["context", "paper"]),
    default="context",
    help="`paper` is the baseline: exact values, in sentences that also hold the title.",
)
