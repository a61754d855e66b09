"""annotate convert"""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path

import click

from annotate.commands.options import table_option
from wuku.commands.cli import PATH, encoding_option, overwrite_option
from wuku.commands.corpus_options import commas_option, from_option, rename_option, to_option

_WITHOUT_EMPTY_TEXTS = ("bio", "bioes", "bmes", "conll", "csv", "tsv")


def guard_corpus(
    command: str, output: Path, target_format: str | None, overwrite: bool, inputs: Iterable[Path]
) -> tuple[str, AbstractContextManager[None]]:
    """The format to write and the block to write it in, once it is clear that no input and no edit will be lost."""
    from wuku.corpora.detection import format_for_output
    from wuku.corpora.tsv import places_path
    from wuku.io.guard import OutputGuard

    target_format = target_format or format_for_output(output)
    read = []
    for path in inputs:
        is_brat_pair = path.is_file() and path.with_suffix(".ann").exists()
        read += [path.parent, path.with_suffix(".ann"), path.with_suffix(".txt"), path] if is_brat_pair else [path]
    outputs = [output, places_path(output)] if target_format == "tsv" else [output]
    return target_format, _inside_all([OutputGuard(command, path, overwrite, read) for path in outputs])


@contextmanager
def _inside_all(guards: Iterable[AbstractContextManager[None]]) -> Iterator[None]:
    with ExitStack() as stack:
        for guard in guards:
            stack.enter_context(guard)
        yield


@click.command()
@click.argument("corpus", type=PATH)
@click.option("-o", "--output", type=PATH, required=True, help="The file to write; for brat, the folder.")
@from_option
@to_option
@rename_option
@click.option("--sentences", is_flag=True, help="Cut each text into sentences.")
@commas_option
@table_option
@encoding_option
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
    encoding: str | None,
    overwrite: bool,
) -> None:
    """Write a labelled CORPUS in another format.

    --table gives the tag codes of wuku's TSV, and says which labels are names.
    """
    from wuku.corpora import write_corpus
    from wuku.corpora.cutting import into_sentences
    from wuku.corpora.formats import WITH_RELATIONS, read_with_repairs
    from wuku.corpora.things import count_unnamed, has_things
    from wuku.table import load_table
    from wuku.values.types import NAME

    target_format, guard = guard_corpus("annotate convert", output, target_format, overwrite, [corpus])
    codes = load_table(table).names_by_code if table else None
    reading = read_with_repairs(corpus, source_format, renames, codes, encoding)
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
    names = {renames.get(x, x) for x in reading.names or (row.name for row in NAME.attributes(load_table(table)))} - {
        ""
    }
    if target_format in WITH_RELATIONS:
        unnamed = sum(count_unnamed(document, names) for document in documents)
        counts["owners and links left out, since their thing has no name in the text"] = unnamed
    elif target_format not in ("jsonl", "tsv"):
        counts[f"texts without their owners and links; {target_format} has no room"] = sum(map(has_things, documents))
    with guard:
        write_corpus(output, documents, target_format, codes, names)
    spans = sum(len(document.spans) for document in documents)
    click.echo(f"Wrote {len(documents):,} texts with {spans:,} spans to {output} as {target_format}.")
    for reason, count in (+counts).most_common():
        click.echo(f"{count:>8,} {reason}")
