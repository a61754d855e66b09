"""annotate label"""

from collections.abc import Sequence
from pathlib import Path

import click

from annotate.commands.options import entries_argument, rule_option, table_option
from wuku.cli import PATH
from wuku.records import Document, Entry


@click.command()
@entries_argument
@click.option("-o", "--output", type=PATH, default="labels.jsonl", help="The file of documents with spans to write.")
@table_option
@rule_option
def label(entries: list[Path], output: Path, table: str | None, rule: str) -> None:
    """Label ENTRIES (default: entries.jsonl) as build-dataset does, and write each span with its evidence."""
    from annotate.corpus import Corpus
    from wuku.formats.files import refuse_overwriting_input
    from wuku.formats.jsonl import write_records
    from wuku.matching.subjects import SubjectFinder
    from wuku.parallel import map_chunks
    from wuku.table import load_table
    from wuku.values.reader import ValueReader

    refuse_overwriting_input(output, *entries)
    corpus = Corpus(entries, load_table(table), rule)
    subjects = SubjectFinder(corpus.table, ValueReader(corpus.table))

    def documents(chunk: Sequence[Entry]) -> list[Document]:
        markings = [corpus.labeller.label(entry) for entry in chunk]
        for marking in markings:
            subjects.assign(marking.entry.title, marking.text, marking.spans)
        return [Document(marking.entry.id, marking.entry.title, marking.source, marking.spans) for marking in markings]

    count = write_records(output, (document for chunk in map_chunks(documents, corpus.entries) for document in chunk))
    click.echo(f"Labelled {count:,} entries into {output}.")
