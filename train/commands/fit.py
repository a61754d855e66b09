"""train fit"""

from pathlib import Path
from typing import Any

import click

from train.commands.output import check_model_output
from train.settings import FitSettings
from wuku.cli import PATH, overwrite_option
from wuku.settings import resolve_settings, setting_options


@click.command()
@click.argument("dataset", type=PATH, default="dataset")
@click.option("-o", "--output", type=PATH, default="model", help="The model folder to write.")
@overwrite_option
@setting_options(FitSettings)
def fit(dataset: Path, output: Path, overwrite: bool, config: Path | None, **flags: Any) -> None:
    """Fit a model to DATASET: a folder from `annotate build-dataset` (default: dataset), or one labelled file."""
    from train.datasets import read_dataset
    from train.scoring import format_scores

    settings = resolve_settings(FitSettings, "fit", config, flags)
    check_model_output(output, overwrite)
    data = read_dataset(dataset)

    from train import fitting  # torch takes seconds to import, so the checks come first

    scores = fitting.fit(data, settings, output)
    if "test" in scores:
        click.echo(f"On the test split:\n{format_scores(scores['test'])}")
    click.echo(f"Saved {output}. Next: wuku extract {output} TEXT")
