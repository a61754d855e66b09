"""train distill"""

from itertools import chain
from pathlib import Path
from typing import Any

import click

from train.commands.shared import check_model_output
from train.settings import DistillSettings
from wuku.commands.cli import PATH, overwrite_option
from wuku.commands.settings import resolve_settings, setting_options


@click.command()
@click.argument("model", type=PATH, default="model")
@click.option(
    "--text",
    multiple=True,
    default=["entries.jsonl"],
    help="Unlabelled text: any file that `wuku extract` reads; repeatable.",
)
@click.option("-o", "--output", type=PATH, default="small-model", help="The model folder to write.")
@overwrite_option
@setting_options(DistillSettings)
def distill(
    model: Path, text: tuple[str, ...], output: Path, overwrite: bool, config: Path | None, **flags: Any
) -> None:
    """Make a small, fast model that learns from MODEL's reading of unlabelled text."""
    from wuku.io.inputs import read_input

    settings = resolve_settings(DistillSettings, "distill", config, flags)
    check_model_output(output, overwrite)

    from train.distillation.distilling import distil

    distil(model, chain.from_iterable(map(read_input, text)), settings, output)
    click.echo(f"Saved {output}. Next: wuku extract {output} TEXT")
