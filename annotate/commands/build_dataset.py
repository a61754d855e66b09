"""annotate build-dataset"""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from annotate.commands.options import entries_argument, rule_option, table_option
from wuku.commands.cli import PATH, encoding_option, overwrite_option


class _TextsFollow(click.Command):
    """Lets `--text a.txt b.txt` name several files, as a shell's wildcard gives them."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spread, is_open = [], False
        for previous, argument in zip(["", *args], args, strict=False):
            is_open = previous == "--text" or previous.startswith("--text=") or is_open
            is_open = is_open and (argument == "-" or not argument.startswith("-"))
            spread += ["--text", argument] if is_open and previous != "--text" else [argument]
        return super().parse_args(ctx, spread)


@click.command("build-dataset", cls=_TextsFollow)
@entries_argument
@click.option("-o", "--output", type=PATH, default="dataset", help="The dataset folder to write.")
@table_option
@rule_option
@click.option(
    "--text",
    "texts",
    multiple=True,
    metavar="FILE...",
    help="Also learn from unlabelled documents, in any file or folder that `wuku extract` reads.",
)
@click.option(
    "--text-size",
    type=click.IntRange(1),
    default=450_000,
    help="The most characters to keep of those documents. The richest passages are chosen.",
)
@click.option("--lines", is_flag=True, help="Take each line of a --text file that is plain text as a document.")
@click.option("--teacher", metavar="MODEL", help="Label those documents with this model: a folder, or equipment.")
@click.option("--compose/--no-compose", default=True, help="Add documents made of several entries, to teach owners.")
@click.option("--held-out", type=click.FloatRange(0, 0.4), default=0.04, help="The share for dev, and again for test.")
@click.option("--seed", type=int, default=0, help="Seed of the split.")
@encoding_option
@overwrite_option
def build_dataset(entries: list[Path], output: Path, texts: tuple[str, ...], **options: Any) -> None:
    """Label ENTRIES (default: entries.jsonl), and write train, dev and test TSV files and a report."""
    from annotate.corpus import Corpus
    from annotate.dataset import DatasetBuilder, Options, guard_dataset
    from wuku.io.inputs import Inputs
    from wuku.io.layout import Reflowed
    from wuku.io.readers import Reading
    from wuku.parallel import seldom_collecting

    if texts and options["rule"] == "paper":
        raise click.UsageError("--rule paper labels only entries, so it takes no --text")
    if options["teacher"] and not texts:
        raise click.UsageError("--teacher labels the documents of --text, and none is given")
    inputs = Inputs(texts, Reading(lines=options["lines"], encoding=options["encoding"])) if texts else None
    sources = [*entries, *(inputs.files if inputs else ())]
    with seldom_collecting(), guard_dataset(output, options["overwrite"], sources):
        documents = [replace(item, text=Reflowed(item.text, item.may_be_wrapped).text) for item in inputs or ()]
        corpus = Corpus(entries, options["table"], options["rule"], options["encoding"])
        settings = Options(*(options[name] for name in ("held_out", "seed", "text_size", "compose", "teacher")))
        statistics = DatasetBuilder(corpus, settings).build(output, documents)
    click.echo(f"{statistics}\n\nSaved {output}; see {output / 'report.html'}. Next: train fit {output}")
