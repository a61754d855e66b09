"""wuku audit"""

import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any, NamedTuple

import click

from wuku.commands.cli import PATH, device_option, encoding_option, overwrite_option
from wuku.commands.merge import table_option
from wuku.errors import InputError, warn

_SURE = 0.9  # in the audit of entries, which prefers precision to recall


class _Report(NamedTuple):
    findings: Sequence[Any]
    columns: dict[str, type]
    kinds: Sequence[str]
    audited: str


@click.command()
@click.argument("facts", type=PATH, default="model")
@click.argument("known", type=PATH, default="entries.jsonl")
@click.option("-o", "--output", type=PATH, help="Write JSON lines, .csv, .tsv, .xlsx or .parquet here.")
@click.option("--since", metavar="DATE", help="Against a store: take only the documents dated so or later.")
@click.option(
    "--min-confidence", type=click.FloatRange(0, 1), help="Report no value below this.  [default: 0.9 for entries]"
)
@table_option
@device_option
@encoding_option
@overwrite_option
def audit(
    facts: Path,
    known: Path,
    output: Path | None,
    since: str | None,
    min_confidence: float | None,
    table: str | None,
    device: str | None,
    encoding: str | None,
    overwrite: bool,
) -> None:
    """Compare FACTS with what is KNOWN, which is a store or a file of entries.

    Against a store, FACTS is what `wuku extract` wrote of some news. The audit lists what is new, confirmed and
    contradicted.

    Against entries (default: entries.jsonl), FACTS is a model folder (default: model) or what `wuku extract` wrote of
    those entries. The audit lists the values that their infoboxes lack, contradict, or cannot mean.

    Without -o, a terminal gets a list, and anything else JSON lines.
    """
    from wuku.knowledge.database import SUFFIXES, is_store
    from wuku.outputs.formats import format_for, guard_output, write_table
    from wuku.outputs.streams import write_json_lines, write_lines

    form = format_for(output, "records") if output else "records"
    inputs = [known, facts, *facts.glob("*")]
    guard = guard_output("wuku audit", output, form, overwrite, inputs) if output else nullcontext()
    if is_store(known) or known.suffix.lower() in SUFFIXES:
        report = _audit_news(facts, known, since, min_confidence or 0, encoding)
    elif since:
        raise click.UsageError("--since is for comparing news with a store: wuku audit facts.jsonl kb.sqlite")
    else:
        report = _audit_entries(
            facts, known, _SURE if min_confidence is None else min_confidence, table, device, encoding
        )
    rows = (finding.row() for finding in report.findings)
    with guard:
        if form != "records":
            write_table(output, report.columns, rows)
        elif not output and sys.stdout.isatty():
            write_lines(None, map(str, report.findings))
        else:
            write_json_lines(output, (dict(zip(report.columns, row, strict=True)) for row in rows))
    counts = Counter(finding.kind for finding in report.findings)
    click.echo(f"Audited {report.audited}: {', '.join(f'{counts[kind]:,} {kind}' for kind in report.kinds)}.", err=True)


def _audit_news(facts: Path, store: Path, since: str | None, least_confidence: float, encoding: str | None) -> _Report:
    from wuku.knowledge import KnowledgeBase
    from wuku.knowledge.news import COLUMNS, KINDS, NewsAuditor
    from wuku.knowledge.sources import day_of, read_sources

    first_day = since and (day_of(since) or day_of(f"{since}-1") or day_of(f"{since}-1-1"))
    if since and not first_day:
        raise click.BadParameter(f"{since!r} is not a date such as 2021-04-06", param_hint="--since")
    if facts.is_dir():
        raise InputError(facts, None, "is a folder; against a store, name the file that `wuku extract` wrote")
    with KnowledgeBase(store).opened() as (database, reader):
        sources, undated = [], 0
        for source in read_sources(facts, reader.table, least_confidence, encoding):
            day = day_of(source.record["date"] or "")
            undated += not day
            sources += [source] if not first_day or day and day >= first_day else []
        if first_day and undated:
            warn(facts, f"{undated:,} documents have no `date` such as 2021-04-06, so --since leaves them out")
        found = NewsAuditor(database, reader, sources).audit()
    return _Report(found, COLUMNS, KINDS, f"{len({source.document for source in sources}):,} documents")


def _audit_entries(
    model: Path, entries: Path, least_confidence: float, table: str | None, device: str | None, encoding: str | None
) -> _Report:
    from wuku.io.entries import read_all_entries
    from wuku.knowledge.auditing import Auditor
    from wuku.knowledge.claims import ClaimReader
    from wuku.knowledge.extractions import extractions
    from wuku.knowledge.findings import COLUMNS, KINDS

    reader = ClaimReader.of_table(table)
    read = read_all_entries(entries, encoding=encoding)
    boxed = [entry for entry in read if entry.infobox]
    findings = Auditor(reader, least_confidence).audit(boxed, extractions(model, boxed, reader.table, device))
    return _Report(findings, COLUMNS, KINDS, f"the {len(boxed):,} of {len(read):,} entries that have an infobox")
