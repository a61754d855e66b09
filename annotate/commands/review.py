"""annotate review"""

from pathlib import Path

import click

from wuku.commands.cli import PATH, device_option, encoding_option, overwrite_option
from wuku.errors import InputError
from wuku.records import Document, Entry


@click.command()
@click.argument("model", type=PATH, default="model")
@click.argument("entries", type=PATH, default="entries.jsonl")
@click.option("-o", "--output", type=PATH, default="review", help="The folder to write.")
@click.option("--count", type=click.IntRange(1), default=150, help="How many documents to pick.")
@click.option("--corrected", type=PATH, multiple=True, help="Pass over the documents in this corpus, and their like.")
@click.option("--table", help="[default: the model's; for a file, ./table, else equipment]")
@device_option
@encoding_option
@overwrite_option
def review(
    model: Path,
    entries: Path,
    output: Path,
    count: int,
    corrected: tuple[Path, ...],
    table: str | None,
    device: str | None,
    encoding: str | None,
    overwrite: bool,
) -> None:
    """Pick the ENTRIES most worth correcting, and export them pre-labelled for Label Studio and doccano.

    MODEL (default: model) is a model folder, or the file that `wuku extract` wrote of ENTRIES (default: entries.jsonl).
    In place of entries, it takes texts with no infobox, such as news, in any form that `wuku extract` reads.
    """
    from annotate.review import rank_for_review
    from wuku.corpora import label_studio_config, read_corpus, write_corpus
    from wuku.extraction.folder import ModelFolder
    from wuku.io.files import write_folder
    from wuku.io.guard import OutputGuard
    from wuku.io.sheets import write_rows
    from wuku.knowledge.extractions import extractions
    from wuku.table import load_table
    from wuku.values.types import NAME, RELATION

    tasks, config, doccano, reasons = files = "label-studio.json", "label-studio.xml", "doccano.jsonl", "reasons.csv"
    if output.is_file():
        raise InputError(output, None, "is a file; name a folder")
    guard = OutputGuard("annotate review", output, overwrite, [model, entries, *corrected], files)
    domain = load_table(table) if table or model.is_file() else ModelFolder(model).table
    done = [document for path in corrected for document in read_corpus(path, encoding=encoding)]
    read = _read(entries, encoding)
    with_infoboxes = [item for item in read if isinstance(item, Entry)]
    # What lies below the model's floor is just what is most worth a look.
    predictions = extractions(model, read, domain, device, min_confidence=0)
    picks = rank_for_review(with_infoboxes, predictions, domain, done)[:count]
    if not picks:
        raise InputError(entries, None, "has nothing left to review: no entry has text, is in the domain and is new")
    documents = [pick.document for pick in picks]
    names, relations = ([row.name for row in kind.attributes(domain)] for kind in (NAME, RELATION))
    interface = label_studio_config((label for label in domain.by_name if label not in relations), relations)
    with guard, write_folder(output) as draft:
        write_corpus(draft / tasks, documents, "label-studio-predictions", names=names)
        write_corpus(draft / doccano, documents, "doccano", names=names)
        (draft / config).write_text(interface, "utf-8")
        rows = ((item.id, item.title, round(score, 2), len(item.text), "; ".join(why)) for item, score, why in picks)
        write_rows(draft / reasons, ("id", "title", "score", "characters", "reasons"), rows)
    characters = sum(len(document.text) for document in documents)
    click.echo(f"Picked {len(picks):,} of {len(read):,} texts ({characters:,} characters); {reasons} says why.")


def _read(path: Path, encoding: str | None) -> list[Entry] | list[Document]:
    from wuku.io.entries import read_all_entries
    from wuku.io.inputs import Inputs, Reading
    from wuku.io.jsonl import read_objects

    if not path.exists():
        raise InputError(path, None, "does not exist")
    if path.suffix.lower() == ".jsonl" and any("infobox" in record for _, record in read_objects(path, encoding)):
        return read_all_entries(path, encoding=encoding)
    return list(Inputs([str(path)], Reading(encoding=encoding)))
