"""annotate synonyms"""

import shutil
from pathlib import Path

import click

from annotate.commands.options import entries_argument, table_option
from wuku.commands.cli import PATH, encoding_option, overwrite_option
from wuku.errors import WukuError

_SHOWN = 40
_TABLE_FILES = ("attributes.csv", "countries.csv", "crawl.csv", "keys.csv", "knowledge.csv", "units.csv", "words.csv")


@click.command()
@entries_argument
@click.option("-o", "--output", type=PATH, default="proposed-table", help="The table folder to write.")
@table_option
@click.option("--draft", is_flag=True, help="Start from no table, for a new domain.")
@click.option("--least", type=click.IntRange(1), default=10, help="Consider keys that this many entries have.")
@encoding_option
@overwrite_option
def synonyms(
    entries: list[Path], output: Path, table: str | None, draft: bool, least: int, encoding: str | None, overwrite: bool
) -> None:
    """Rank the infobox keys of ENTRIES, and propose merges and new attributes as a table to accept or edit."""
    from annotate.matching.gazetteer_builder import GazetteerBuilder
    from annotate.readers import Readers
    from annotate.synonyms import SynonymMiner, format_keys, proposal_frame
    from wuku.io.entries import read_all_entries
    from wuku.io.files import write_folder
    from wuku.io.guard import OutputGuard
    from wuku.io.sheets import write_rows
    from wuku.table import find_table, load_table
    from wuku.table.loading import common_table, write_attributes

    copied = [] if draft else list(find_table(table).glob("*.csv"))
    guard = OutputGuard("annotate synonyms", output, overwrite, [*entries, *copied], names=_TABLE_FILES)
    start = common_table() if draft else load_table(table)
    corpus = read_all_entries(*entries, encoding=encoding)
    corpus = corpus if draft else list(filter(GazetteerBuilder(Readers(start)).is_in_domain, corpus))
    miner = SynonymMiner(start, corpus)
    if not miner.profiles:
        raise WukuError(f"no entry in {entries[0]} has an infobox")
    proposals, proposed = miner.propose(least)
    keys = proposal_frame(proposals)
    with guard, write_folder(output, stale=_TABLE_FILES) as folder:
        for path in copied:
            shutil.copyfile(path, folder / path.name)
        write_attributes(folder / "attributes.csv", proposed.attributes)
        write_rows(folder / "keys.csv", list(keys.columns), keys.itertuples(index=False))
    click.echo(format_keys(keys.head(_SHOWN)))
    now, then = miner.coverage(start), miner.coverage(proposed)
    click.echo(f"\nThe table covers {now:.1%} of the infobox pairs; with the proposals, {then:.1%}.")
    click.echo(
        f"Every proposal is in {output / 'keys.csv'}. Edit {output / 'attributes.csv'}, then use --table {output}"
    )
