"""wuku audit"""

import sys
from collections import Counter
from pathlib import Path

import click

from wuku.commands.cli import PATH, device_option, overwrite_option, refuse_replacing
from wuku.commands.merge import table_option


@click.command()
@click.argument("model", type=PATH, default="model")
@click.argument("entries", type=PATH, default="entries.jsonl")
@click.option("-o", "--output", type=PATH, help="Write JSON lines, .csv, .xlsx or .parquet here.")
@click.option("--min-confidence", type=click.FloatRange(0, 1), default=0.9, help="Report no value below this.")
@table_option
@device_option
@overwrite_option
def audit(
    model: Path,
    entries: Path,
    output: Path | None,
    min_confidence: float,
    table: str | None,
    device: str | None,
    overwrite: bool,
) -> None:
    """List the values that the infoboxes of ENTRIES lack, contradict, or cannot mean.

    MODEL (default: model) is a model folder, or the file that `wuku extract` wrote of ENTRIES (default: entries.jsonl).
    Without -o, a terminal gets a list, and anything else JSON lines.
    """
    from wuku.io.files import refuse_overwriting_input
    from wuku.knowledge.auditing import Auditor
    from wuku.knowledge.claims import ClaimReader
    from wuku.knowledge.findings import KINDS
    from wuku.knowledge.reading import extractions, read_all_entries
    from wuku.knowledge.writing import finding_line, write_findings
    from wuku.outputs.terminal import inert

    if output:
        refuse_overwriting_input(output, entries, model, *model.glob("*"))
        refuse_replacing(output, overwrite)  # people tick findings off
    reader = ClaimReader.of_table(table)
    read = read_all_entries(entries)
    boxed = [entry for entry in read if entry.infobox]
    findings = Auditor(reader, min_confidence).audit(boxed, extractions(model, boxed, reader.table, device))
    if output:
        write_findings(output, findings)
    else:
        is_terminal = sys.stdout.isatty()
        sys.stdout.writelines(inert(str(finding)) if is_terminal else finding_line(finding) for finding in findings)
    counts = Counter(finding.kind for finding in findings)
    summary = ", ".join(f"{counts[kind]:,} {kind}" for kind in KINDS)
    click.echo(f"Audited the {len(boxed):,} of {len(read):,} entries that have an infobox: {summary}.", err=True)
