"""annotate label"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from annotate.commands.options import entries_argument, rule_option, table_option
from wuku.commands.cli import PATH, encoding_option, overwrite_option
from wuku.records import Document, Entry


@click.command()
@entries_argument
@click.option("-o", "--output", type=PATH, default="labels.jsonl", help="The file of documents with spans to write.")
@table_option
@rule_option
@encoding_option
@overwrite_option
def label(
    entries: list[Path], output: Path, table: str | None, rule: str, encoding: str | None, overwrite: bool
) -> None:
    """Label ENTRIES (default: entries.jsonl) as build-dataset does, and write each span with its evidence."""
    from wuku.io.guard import OutputGuard
    from wuku.io.jsonl import write_records
    from wuku.parallel import seldom_collecting

    with seldom_collecting(), OutputGuard("annotate label", output, overwrite, entries):
        count = write_records(output, _labelled(entries, table, rule, encoding))
    click.echo(f"Labelled {count:,} entries into {output}.")


def _labelled(entries: list[Path], table: str | None, rule: str, encoding: str | None) -> Iterator[Document]:
    from annotate.corpus import Corpus
    from wuku.parallel import map_chunks

    corpus = Corpus(entries, table, rule, encoding)

    def documents(chunk: Sequence[Entry]) -> list[Document]:
        annotations = corpus.labeller.label_all(chunk)
        for annotation in annotations:
            corpus.readers.subjects.assign(annotation.entry.title, annotation.text, annotation.spans)
        return [
            Document(annotation.entry.id, annotation.entry.title, annotation.source, annotation.spans)
            for annotation in annotations
        ]

    for chunk in map_chunks(documents, corpus.entries):
        yield from chunk
