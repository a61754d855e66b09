"""wuku init"""

import shutil
from pathlib import Path

import click

from wuku.cli import PATH

_TEMPLATES = Path(__file__).parents[1] / "templates"


@click.command()
@click.argument("folder", type=PATH)
@click.option("--table", default="equipment", help="The table to start from: equipment, crops, or a folder.")
def init(folder: Path, table: str) -> None:
    """Make a work folder, with scrapy.cfg, settings and a table to edit. Files that are there already stay."""
    from wuku.table import find_table

    copies = {folder / "table" / path.name: path for path in find_table(table).glob("*.csv")}
    copies |= {folder / name: _TEMPLATES / name for name in ("scrapy.cfg", "wuku.toml")}
    (folder / "table").mkdir(parents=True, exist_ok=True)
    for target, source in sorted(copies.items()):
        click.echo(f"{'kept' if target.exists() else 'made'} {target}")
        if not target.exists():
            shutil.copyfile(source, target)
    click.echo(f"Next, in {folder}: scrapy crawl wikipedia (or baike), annotate build-dataset, train fit")
