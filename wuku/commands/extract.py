"""wuku extract"""

import io
import sys
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

import click

import wuku
from wuku.cli import PATH, device_option


@click.command()
@click.argument("model", type=PATH)
@click.argument("source", metavar="INPUT")
@click.option("-o", "--output", type=PATH, help="Write here, in place of standard output.")
@click.option("--title", help="What the texts are about, where they do not say so themselves.")
@click.option("--triples", is_flag=True, help="Write a [subject, attribute, text] a line, in place of documents.")
@device_option
def extract(
    model: Path, source: str, output: Path | None, title: str | None, triples: bool, device: str | None
) -> None:
    """Write the spans that MODEL finds in INPUT, as JSON lines.

    INPUT is a sentence, a text file with a document on each line, - for such lines on standard input, or a .jsonl file
    of entries or of {"id", "text"} with or without "title".
    """
    import orjson

    from wuku.formats.files import refuse_overwriting_input, write_file
    from wuku.formats.inputs import input_path, read_input
    from wuku.formats.jsonl import to_line

    path = input_path(source)
    if output and path:
        refuse_overwriting_input(output, path)
    texts = (replace(text, title=text.title or title) for text in read_input(source))
    documents = wuku.load(model, device).stream(texts)
    if output:
        from tqdm import tqdm

        documents = iter(tqdm(documents, "extracting", unit=" documents", delay=2, disable=None))
    elif isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    with write_file(output) if output else nullcontext(sys.stdout) as file:
        for document in documents:
            if triples:
                file.writelines(orjson.dumps(list(triple)).decode() + "\n" for triple in document.triples)
            else:
                file.write(to_line(document))
