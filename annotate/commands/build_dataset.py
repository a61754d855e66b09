"""annotate build-dataset"""

from pathlib import Path

import click

from annotate.commands.options import entries_argument, rule_option, table_option
from wuku.commands.cli import PATH


@click.command("build-dataset")
@entries_argument
@click.option("-o", "--output", type=PATH, default="dataset", help="The dataset folder to write.")
@table_option
@rule_option
@click.option("--held-out", type=click.FloatRange(0, 0.4), default=0.04, help="The share for dev, and again for test.")
@click.option("--seed", type=int, default=0, help="Seed of the split.")
@click.option("--overwrite", is_flag=True, help="Replace TSV files even if they were edited, or made elsewhere.")
def build_dataset(
    entries: list[Path], output: Path, table: str | None, rule: str, held_out: float, seed: int, overwrite: bool
) -> None:
    """Label ENTRIES (default: entries.jsonl), and write train, dev and test TSV files and a report."""
    from annotate.corpus import Corpus
    from annotate.dataset import DatasetBuilder
    from annotate.edits import refuse_edited
    from wuku.table import load_table

    if not overwrite:
        refuse_edited(output)
    statistics = DatasetBuilder(Corpus(entries, load_table(table), rule), held_out, seed).build(output)
    click.echo(f"{statistics}\n\nSaved {output}; see {output / 'report.html'}. Next: train fit {output}")
