"""annotate convert"""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import click

from annotate.commands.options import table_option
from wuku.commands.cli import PATH, overwrite_option, refuse_replacing
from wuku.commands.corpus_options import commas_option, from_option, rename_option, to_option
from wuku.errors import InputError

_WITHOUT_EMPTY_TEXTS = ("bio", "bioes", "bmes", "conll", "csv", "tsv")


def settle_output(output: Path, target_format: str | None, overwrite: bool, inputs: Iterable[Path]) -> str:
    """The format to write, once it is clear that writing loses neither an input nor someone's edits."""
    from wuku.corpora.detection import format_for_output
    from wuku.corpora.tsv import places_path

    target_format = target_format or format_for_output(output)
    for path in inputs:
        is_brat = path.is_dir() or path.with_suffix(".ann").exists()
        parts = [path, path.parent, path.with_suffix(".ann"), path.with_suffix(".txt")] if is_brat else [path]
        if output.exists() and any(part.exists() and output.samefile(part) for part in parts):
            raise InputError(output, None, "is both input and output; choose another -o")
    refuse_replacing(output, overwrite)
    if target_format == "tsv":
        refuse_replacing(places_path(output), overwrite)
    return target_format


@click.command()
@click.argument("corpus", type=PATH)
@click.option("-o", "--output", type=PATH, required=True, help="The file to write; for brat, the folder.")
@from_option
@to_option
@rename_option
@click.option("--sentences", is_flag=True, help="Cut each text into sentences.")
@commas_option
@table_option
@overwrite_option
def convert(
    corpus: Path,
    output: Path,
    source_format: str | None,
    target_format: str | None,
    renames: dict[str, str],
    sentences: bool,
    commas: bool,
    table: str | None,
    overwrite: bool,
) -> None:
    """Write a labelled CORPUS in another format. --table gives the tag codes of wuku's TSV."""
    from wuku.corpora import write_corpus
    from wuku.corpora.cutting import into_sentences
    from wuku.corpora.formats import read_with_repairs
    from wuku.table import load_table

    target_format = settle_output(output, target_format, overwrite, [corpus])
    codes = load_table(table).names_by_code if table else None
    reading = read_with_repairs(corpus, source_format, renames, codes)
    reading.require_documents(corpus)
    if unknown := [label for label in renames if label not in reading.labels]:
        labels = ", ".join(map(repr, sorted(reading.labels))) or "none"
        click.echo(f"No span has the label {unknown[0]!r} to rename; the labels are {labels}.", err=True)
    counts = Counter(reason for reason, _ in reading.repairs)
    documents = reading.documents
    if sentences or commas:
        documents = [sentence for document in documents for sentence in into_sentences(document, commas)]
    if target_format in _WITHOUT_EMPTY_TEXTS:
        counts["empty texts left out"] = sum(not document.text for document in documents)
        documents = [document for document in documents if document.text]
    if target_format != "tsv":
        counts["doubts left unlabelled; only wuku's TSV holds them"] = sum(len(d.doubts) for d in documents)
    write_corpus(output, documents, target_format, codes)
    spans = sum(len(document.spans) for document in documents)
    click.echo(f"Wrote {len(documents):,} texts with {spans:,} spans to {output} as {target_format}.")
    for reason, count in (+counts).most_common():
        click.echo(f"{count:>8,} {reason}")
