"""wuku examples"""

import shutil
from pathlib import Path

import click

from wuku.commands.cli import PATH


@click.command()
@click.argument("folder", type=PATH, default="examples")
def examples(folder: Path) -> None:
    """Copy the files that the manual's examples use into FOLDER. Files that are there already stay."""
    import wuku_examples

    from wuku.io.files import draft_of

    bundled = Path(wuku_examples.__file__).parent
    names = [path.relative_to(bundled) for path in sorted(bundled.rglob("*")) if path.is_file()]
    names = [name for name in names if not any(part.startswith(("_", ".")) for part in name.parts)]
    missing = [name for name in names if not (folder / name).exists()]
    for name in missing:
        with draft_of(folder / name) as draft:
            shutil.copyfile(bundled / name, draft)
    kept = f"; {len(names) - len(missing)} were there already" if missing != names else ""
    click.echo(f"Copied {len(missing)} files to {folder}{kept}")
