"""annotate review"""

from pathlib import Path

import click

from wuku.commands.cli import PATH, device_option, overwrite_option, refuse_replacing
from wuku.errors import InputError


@click.command()
@click.argument("model", type=PATH, default="model")
@click.argument("entries", type=PATH, default="entries.jsonl")
@click.option("-o", "--output", type=PATH, default="review", help="The folder to write.")
@click.option("--count", type=click.IntRange(1), default=150, help="How many documents to pick.")
@click.option("--corrected", type=PATH, multiple=True, help="Pass over the documents in this corpus, and their like.")
@click.option("--table", help="[default: the model's; for a file, ./table, else equipment]")
@device_option
@overwrite_option
def review(
    model: Path,
    entries: Path,
    output: Path,
    count: int,
    corrected: tuple[Path, ...],
    table: str | None,
    device: str | None,
    overwrite: bool,
) -> None:
    """Pick the ENTRIES most worth correcting, and export them pre-labelled for Label Studio and doccano.

    MODEL (default: model) is a model folder, or the file that `wuku extract` wrote of ENTRIES (default: entries.jsonl).
    """
    from annotate.review import rank_for_review
    from wuku.corpora import label_studio_config, read_corpus, write_corpus
    from wuku.extraction.folder import ModelFolder
    from wuku.io.files import refuse_overwriting_input, write_folder
    from wuku.io.sheets import write_rows
    from wuku.knowledge.reading import extractions, read_all_entries
    from wuku.table import load_table

    tasks, config, doccano, reasons = names = "label-studio.json", "label-studio.xml", "doccano.jsonl", "reasons.csv"
    if output.is_file():
        raise InputError(output, None, "is a file; name a folder")
    refuse_replacing(output, overwrite)
    for name in names:
        refuse_overwriting_input(output / name, model, entries, *corrected)
    domain = load_table(table) if table or model.is_file() else ModelFolder(model).table
    done = [document for path in corrected for document in read_corpus(path)]
    read = read_all_entries(entries)
    picks = rank_for_review(read, extractions(model, read, domain, device), domain, done)[:count]
    if not picks:
        raise InputError(entries, None, "has no entry left to review: none has text, is in the domain and is new")
    documents = [pick.document for pick in picks]
    with write_folder(output) as draft:
        write_corpus(draft / tasks, documents, "label-studio-predictions")
        write_corpus(draft / doccano, documents, "doccano")
        (draft / config).write_text(label_studio_config(domain.by_name), "utf-8")
        rows = ((item.id, item.title, round(score, 2), len(item.text), "; ".join(why)) for item, score, why in picks)
        write_rows(draft / reasons, ("id", "title", "score", "characters", "reasons"), rows)
    characters = sum(len(document.text) for document in documents)
    click.echo(f"Picked {len(picks):,} of {len(read):,} entries ({characters:,} characters); {reasons} says why.")
