"""train evaluate"""

import json
from pathlib import Path

import click

from wuku.commands.cli import PATH, device_option
from wuku.commands.corpus_options import from_option, rename_option
from wuku.corpora import read_corpus
from wuku.errors import InputError


@click.command()
@click.argument("model", type=PATH, default="model")
@click.argument("file", type=PATH, default="dataset/test.tsv")
@click.option("--json", "as_json", is_flag=True, help="Print JSON in place of a table.")
@from_option
@rename_option
@device_option
def evaluate(
    model: Path, file: Path, as_json: bool, source_format: str | None, renames: dict[str, str], device: str | None
) -> None:
    """Print MODEL's exact-span precision, recall and F1 on FILE, in any corpus format."""
    from train.scoring import format_scores, score_finder
    from wuku.extraction.folder import ModelFolder

    folder = ModelFolder(model)
    documents = read_corpus(file, source_format, renames, folder.table.names_by_code)
    if not any(document.spans for document in documents):
        raise InputError(file, None, "has no labelled span to score against")
    scores = score_finder(folder.span_finder(device), documents)
    click.echo(json.dumps(scores, ensure_ascii=False, indent=2) if as_json else format_scores(scores))
