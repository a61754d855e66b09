"""train evaluate"""

import json
from collections import Counter
from collections.abc import Collection
from functools import partial
from pathlib import Path
from typing import Any

import click

from wuku.commands.cli import PATH, device_option, encoding_option, read_all_option
from wuku.commands.corpus_options import from_option, rename_option
from wuku.corpora import read_corpus
from wuku.errors import InputError
from wuku.records import Document
from wuku.text.arguments import argument_text


@click.command()
@click.argument("model", type=PATH, default="model")
@click.argument("file", type=PATH, default="dataset/test.tsv")
@click.option("--facts", is_flag=True, help="Score whole facts: thing, attribute and value. FILE must give things.")
@click.option("--summaries", is_flag=True, help="Score the spans that extraction gives, and those about the title.")
@click.option(
    "--min-confidence",
    type=click.FloatRange(0, 1),
    help="With --facts or --summaries, a floor in place of the model's.",
)
@click.option("--by-confidence", is_flag=True, help="With --facts, print the scores at each floor, to choose one.")
@click.option(
    "--group", "groups", multiple=True, metavar="NAME=LABEL,...", help="With --facts, add a row that sums these labels."
)
@click.option("--rest", metavar="NAME", help="With --group, add a row that sums the labels of no group.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON in place of a table.")
@from_option
@rename_option
@encoding_option
@read_all_option
@device_option
def evaluate(model: Path, file: Path, facts: bool, summaries: bool, as_json: bool, **options: Any) -> None:
    """Print MODEL's precision, recall and F1 on FILE, in any corpus format: of exact spans, or of whole facts."""
    import wuku
    from train.fact_scoring import format_floors, score_facts, score_floors
    from train.scoring import format_scores, score_finder
    from train.summary_scoring import is_about_title, score_summaries
    from wuku.extraction.folder import ModelFolder

    _check_usage(facts, summaries, options)
    folder, floor = ModelFolder(model), options["min_confidence"]
    documents = _read(file, folder.table.names_by_code, options)
    load = partial(wuku.load, model, options["device"], options["read_all"])
    if summaries:
        if not any(is_about_title(document, span) for document in documents for span in document.spans):
            raise InputError(file, None, "does not say which spans are about a title, as --summaries needs")
        extracted = load().stream(documents, floor)
        scores = score_summaries(documents, (document.spans for document in extracted), folder.table)
    elif not facts:
        scores = score_finder(folder.span_finder(options["device"]), documents)
    elif all(span.thing is None for document in documents for span in document.spans):
        raise InputError(file, None, "does not say which thing each span belongs to, so it has no facts to score")
    elif options["by_confidence"]:
        extracted = load().stream(documents, 0)
        rows = score_floors(documents, (document.facts for document in extracted), folder.table)
        click.echo(json.dumps([row._asdict() for row in rows], indent=2) if as_json else format_floors(rows))
        return
    else:
        groups = _groups(options["groups"], options["rest"], {*folder.table.by_name, *_labels(documents)})
        extracted = load().stream(documents, floor)
        scores = score_facts(documents, (document.triples for document in extracted), folder.table, groups)
    click.echo(json.dumps(scores, ensure_ascii=False, indent=2) if as_json else format_scores(scores))


def _check_usage(facts: bool, summaries: bool, options: dict[str, Any]) -> None:
    has_floor, by_confidence, groups = (
        options["min_confidence"] is not None,
        options["by_confidence"],
        options["groups"],
    )
    if facts and summaries:
        raise click.UsageError("--facts and --summaries ask for different scores; choose one")
    if (by_confidence or groups) and not facts:
        raise click.UsageError("--by-confidence and --group need --facts")
    if has_floor and not (facts or summaries):
        raise click.UsageError("--min-confidence needs --facts or --summaries")
    if by_confidence and (has_floor or groups):
        raise click.UsageError(
            "--by-confidence scores all labels at every floor: leave out --min-confidence and --group"
        )
    if options["rest"] and not groups:
        raise click.UsageError("--rest needs --group")


def _read(file: Path, codes: dict[str, str], options: dict[str, Any]) -> list[Document]:
    repairs: Counter[str] = Counter()
    documents = read_corpus(file, options["source_format"], options["renames"], codes, repairs, options["encoding"])
    for reason, count in repairs.most_common():
        click.echo(f"Note: {file}: {count:,} {reason}", err=True)
    if not any(document.spans for document in documents):
        raise InputError(file, None, "has no labelled span to score against")
    return documents


def _labels(documents: list[Document]) -> set[str]:
    spans = [span for document in documents for span in document.spans]
    return {span.label for span in spans} | {link.relation for span in spans for link in span.links}


def _groups(arguments: tuple[str, ...], rest: str | None, labels: Collection[str]) -> dict[str, set[str]]:
    from train.scoring import OVERALL

    groups = []
    for argument in map(argument_text, arguments):
        name, _, listed = argument.partition("=")
        members = set(listed.replace("，", ",").replace("、", ",").replace(",", " ").split())
        if not name.strip() or not members:
            raise click.UsageError(f"--group {argument!r} is not NAME=LABEL,...")
        if unknown := sorted(members.difference(labels)):
            raise click.UsageError(f"--group {name}: neither the model nor the file has the label {unknown[0]!r}")
        groups.append((name.strip(), members))
    if rest:
        groups.insert(0, (argument_text(rest), set(labels).difference(*(members for _, members in groups))))
    rows = Counter([OVERALL, *labels, *(name for name, _ in groups)])
    if taken := [name for name, _ in groups if rows[name] > 1]:
        raise click.UsageError(f"the table already has a row called {taken[0]!r}; give the group another name")
    return dict(groups)
