"""train evaluate"""

import json
from pathlib import Path

import click

from wuku.cli import PATH, device_option
from wuku.errors import InputError


@click.command()
@click.argument("model", type=PATH, default="model")
@click.argument("file", type=PATH, default="dataset/test.tsv")
@click.option("--json", "as_json", is_flag=True, help="Print JSON in place of a table.")
@device_option
def evaluate(model: Path, file: Path, as_json: bool, device: str | None) -> None:
    """Print MODEL's exact-span precision, recall and F1 on FILE: a TSV, or documents with spans."""
    from train.datasets import read_labelled
    from train.scoring import format_scores, score_spans
    from wuku.extraction.folder import ModelFolder

    folder = ModelFolder(model)
    documents = read_labelled(file, folder.table)
    if not any(document.spans for document in documents):
        raise InputError(file, None, "has no labelled span to score against")
    scores = score_spans(documents, folder.span_finder(device).find([document.text for document in documents]))
    click.echo(json.dumps(scores, ensure_ascii=False, indent=2) if as_json else format_scores(scores))
