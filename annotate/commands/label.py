"""annotate label"""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path

import click

from annotate.commands.options import entries_argument, rule_option, table_option
from wuku.commands.cli import PATH
from wuku.records import Document, Entry


@click.command()
@entries_argument
@click.option("-o", "--output", type=PATH, default="labels.jsonl", help="The file of documents with spans to write.")
@table_option
@rule_option
@click.option("--overwrite", is_flag=True, help="Replace the output even if it was edited, or made elsewhere.")
def label(entries: list[Path], output: Path, table: str | None, rule: str, overwrite: bool) -> None:
    """Label ENTRIES (default: entries.jsonl) as build-dataset does, and write each span with its evidence."""
    from wuku.io.edits import EditGuard
    from wuku.io.files import refuse_overwriting_input
    from wuku.io.jsonl import write_records

    refuse_overwriting_input(output, *entries)
    is_file = output.is_file() or not output.exists()  # and not a pipe or a device
    is_empty = output.is_file() and not output.stat().st_size
    record = output.parent / f".{output.name}.sha256"
    with EditGuard([output], record, overwrite or is_empty).writing() if is_file else nullcontext():
        count = write_records(output, _labelled(entries, table, rule))
    click.echo(f"Labelled {count:,} entries into {output}.")


def _labelled(entries: list[Path], table: str | None, rule: str) -> Iterator[Document]:
    from annotate.corpus import Corpus
    from wuku.linking.subjects import SubjectFinder
    from wuku.parallel import map_chunks
    from wuku.table import load_table
    from wuku.values.reader import ValueReader

    corpus = Corpus(entries, load_table(table), rule)
    subjects = SubjectFinder(corpus.table, ValueReader(corpus.table))

    def documents(chunk: Sequence[Entry]) -> list[Document]:
        markings = [corpus.labeller.label(entry) for entry in chunk]
        for annotation in markings:
            subjects.assign(annotation.entry.title, annotation.text, annotation.spans)
        return [
            Document(annotation.entry.id, annotation.entry.title, annotation.source, annotation.spans)
            for annotation in markings
        ]

    for chunk in map_chunks(documents, corpus.entries):
        yield from chunk
