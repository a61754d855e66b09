"""wuku init"""

import shutil
from pathlib import Path

import click

from wuku.commands.cli import PATH

_TEMPLATES = Path(__file__).parents[1] / "templates"


@click.command()
@click.argument("folder", type=PATH)
@click.option(
    "--table", default="equipment", help="The table to start from: equipment, crops, films, entities, or a folder."
)
def init(folder: Path, table: str) -> None:
    """Make a work folder, with scrapy.cfg, settings and a table to edit. Files that are there already stay."""
    from wuku.io.files import draft_of
    from wuku.table import find_table

    copies = {folder / "table" / path.name: path for path in find_table(table).glob("*.csv")}
    copies |= {folder / name: _TEMPLATES / name for name in ("scrapy.cfg", "wuku.toml")}
    for target, source in sorted(copies.items()):
        if not (kept := target.exists()):
            with draft_of(target) as draft:
                shutil.copyfile(source, draft)
        click.echo(f"{'kept' if kept else 'made'} {target}")
    click.echo(f"Next, in {folder}: scrapy crawl wikipedia (or baike), annotate build-dataset, train fit")
