"""annotate prelabel"""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click

from annotate.commands.convert import guard_corpus
from wuku.commands.cli import PATH, encoding_option, overwrite_option
from wuku.commands.corpus_options import commas_option, to_option
from wuku.records import Document


@click.command()
@click.argument("texts", nargs=-1, required=True)
@click.option(
    "--words", multiple=True, metavar="LISTS", help="A word list, a folder of them, or TYPE=FILE; repeatable."
)
@click.option("-o", "--output", type=PATH, default="corpus.bio", help="The corpus to write.")
@to_option
@commas_option
@click.option("--rules/--no-rules", default=True, help="Apply the five boundary rules.")
@click.option("--table", help="A table of entity types.  [default: ./table if made from entities, else entities]")
@encoding_option
@overwrite_option
def prelabel(
    texts: tuple[str, ...],
    words: tuple[str, ...],
    output: Path,
    target_format: str | None,
    commas: bool,
    rules: bool,
    table: str | None,
    encoding: str | None,
    overwrite: bool,
) -> None:
    """Label the entities in raw TEXTS (files or folders) from word lists, and write a corpus of sentences."""
    from annotate.prelabelling.prelabeller import Prelabeller, entity_table
    from annotate.prelabelling.wordlists import list_files, read_word_lists
    from wuku.corpora import write_corpus
    from wuku.corpora.cutting import into_sentences
    from wuku.io.inputs import Inputs
    from wuku.io.readers import Reading

    inputs, lists = Inputs(texts, Reading(lines=True, encoding=encoding)), list_files(words)
    read = [*inputs.files, *(path for path, _ in lists)]
    output_format, guard = guard_corpus("annotate prelabel", output, target_format, overwrite, read)
    if output_format == "label-studio":  # no person has labelled these yet
        output_format = "label-studio-predictions"
    types = entity_table(table)
    labeller = Prelabeller(types, read_word_lists(lists, types), rules)
    labels: Counter[str] = Counter()
    count = 0

    def sentences() -> Iterator[Document]:
        nonlocal count
        for document in inputs:
            document.spans = labeller.label(document.text)
            labels.update(span.label for span in document.spans)
            for sentence in into_sentences(document, commas):
                count += 1
                yield sentence

    with guard:
        write_corpus(output, sentences(), output_format, types.names_by_code)
    click.echo(f"Wrote {count:,} sentences with {labels.total():,} spans to {output} as {output_format}.")
    for label, spans in labels.most_common():
        click.echo(f"{spans:>8,} {label}")
