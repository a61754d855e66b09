"""What `extract` and `merge` share about their output."""

from pathlib import Path

from wuku.commands.cli import refuse_replacing

FORMATS_BY_SUFFIX = {".csv": "csv", ".xlsx": "xlsx", ".parquet": "parquet", ".nt": "ntriples", ".ttl": "turtle"}


def guard_output(output: Path, form: str, overwrite: bool, read_files: list[Path]) -> None:
    from wuku.io.files import refuse_overwriting_input
    from wuku.io.sheets import SHEET_SUFFIXES
    from wuku.outputs.neo4j import NODES, RELATIONSHIPS

    for path in (output / NODES, output / RELATIONSHIPS) if form == "neo4j" else (output,):
        refuse_overwriting_input(path, *read_files)
        if form in ("csv", "xlsx") or path.suffix.lower() in SHEET_SUFFIXES:
            refuse_replacing(path, overwrite)
