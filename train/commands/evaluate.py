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
@click.option("--facts", is_flag=True, help="Score whole facts, in place of spans. FILE must give things.")
@click.option("--min-confidence", type=click.FloatRange(0, 1), help="With --facts, a floor in place of the model's.")
@from_option
@rename_option
@device_option
def evaluate(
    model: Path,
    file: Path,
    as_json: bool,
    facts: bool,
    min_confidence: float | None,
    source_format: str | None,
    renames: dict[str, str],
    device: str | None,
) -> None:
    """Print MODEL's precision, recall and F1 on FILE, in any corpus format: of exact spans, or of whole facts."""
    import wuku
    from train.fact_scoring import score_facts
    from train.scoring import format_scores, score_finder
    from wuku.extraction.folder import ModelFolder

    folder = ModelFolder(model)
    documents = read_corpus(file, source_format, renames, folder.table.names_by_code)
    if not any(document.spans for document in documents):
        raise InputError(file, None, "has no labelled span to score against")
    if not facts:
        scores = score_finder(folder.span_finder(device), documents)
    elif all(span.thing is None for document in documents for span in document.spans):
        raise InputError(file, None, "does not say which thing each span belongs to, so it has no facts to score")
    else:
        extracted = wuku.load(model, device).stream(documents, min_confidence)
        scores = score_facts(documents, (document.triples for document in extracted), folder.table)
    click.echo(json.dumps(scores, ensure_ascii=False, indent=2) if as_json else format_scores(scores))
