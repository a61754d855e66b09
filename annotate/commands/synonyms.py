"""annotate synonyms"""

import shutil
from pathlib import Path

import click

from annotate.commands.options import entries_argument, table_option
from wuku.cli import PATH
from wuku.errors import WukuError

_SHOWN = 40
_KEY_COLUMNS = ("key", "entries", "type", "stated", "action", "attribute", "reason", "examples")


@click.command()
@entries_argument
@click.option("-o", "--output", type=PATH, default="proposed-table", help="The table folder to write.")
@table_option
@click.option("--draft", is_flag=True, help="Start from no table, for a new domain.")
@click.option("--least", type=click.IntRange(1), default=10, help="Consider keys that this many entries have.")
def synonyms(entries: list[Path], output: Path, table: str | None, draft: bool, least: int) -> None:
    """Rank the infobox keys of ENTRIES, and propose merges and new attributes as a table to accept or edit."""
    from annotate.survey import Surveyor
    from annotate.synonyms import SynonymMiner
    from wuku.formats.files import write_folder
    from wuku.formats.jsonl import read_entries
    from wuku.formats.sheets import write_rows
    from wuku.table import find_table, load_table
    from wuku.table.loading import common_table, write_attributes

    if output.exists():
        raise WukuError(f"{output} is there already, and may hold your edits; choose another -o")
    start = common_table() if draft else load_table(table)
    corpus = [entry for path in entries for entry in read_entries(path)]
    miner = SynonymMiner(start, corpus if draft else list(filter(Surveyor(start).is_in_domain, corpus)))
    if not miner.profiles:
        raise WukuError(f"no entry in {entries[0]} has an infobox")
    proposals, proposed = miner.propose(least)
    rows = [
        (
            p.profile.key,
            len(p.profile.entries),
            p.profile.typed[0],
            f"{p.profile.stated_share:.0%}",
            p.action,
            p.attribute,
            p.reason,
            " ".join(item[:20] for item, _ in p.profile.items.most_common(3)),
        )
        for p in proposals
    ]
    with write_folder(output) as folder:
        for path in () if draft else find_table(table).glob("*.csv"):
            shutil.copyfile(path, folder / path.name)
        write_attributes(folder / "attributes.csv", proposed.attributes)
        write_rows(folder / "keys.csv", _KEY_COLUMNS, rows)
    click.echo("entries  stated  action  key → attribute")
    for key, count, _, stated, action, attribute, *_ in rows[:_SHOWN]:
        click.echo(f"{count:7,}  {stated:>6}  {action:6}  {key}{' → ' if attribute else ''}{attribute}")
    pairs = sum(len(profile.entries) for profile in miner.profiles.values())
    now, then = (
        sum(len(p.entries) for p in miner.profiles.values() if t.attribute_for(p.key)) / pairs
        for t in (start, proposed)
    )
    click.echo(f"\nThe table covers {now:.1%} of {pairs:,} infobox pairs; with the proposals, {then:.1%}.")
    click.echo(
        f"Every proposal is in {output / 'keys.csv'}. Edit {output / 'attributes.csv'}, then use --table {output}"
    )
