"""train fit"""

from pathlib import Path
from typing import Any

import click

from train.commands.shared import check_model_output, load_dataset
from train.settings import FitSettings
from wuku.commands.cli import PATH, overwrite_option
from wuku.commands.corpus_options import from_option, rename_option
from wuku.commands.settings import resolve_settings, setting_options


@click.command()
@click.argument("dataset", type=PATH, default="dataset")
@click.option("-o", "--output", type=PATH, default="model", help="The model folder to write.")
@click.option("--corrected", type=PATH, multiple=True, help="Corrected documents, to learn after DATASET; repeatable.")
@from_option
@rename_option
@overwrite_option
@setting_options(FitSettings)
def fit(
    dataset: Path,
    output: Path,
    corrected: tuple[Path, ...],
    source_format: str | None,
    renames: dict[str, str],
    overwrite: bool,
    config: Path | None,
    **flags: Any,
) -> None:
    """Fit a model to DATASET (default: dataset). A run that was stopped goes on from its last checkpoint.

    DATASET is one labelled file, or a folder with train, dev and test files, in any corpus format.
    """
    from train.scoring import format_scores

    settings = resolve_settings(FitSettings, "fit", config, flags)
    for name in settings.unused:
        if flags[name] != getattr(FitSettings, name):
            model = settings.start_from or settings.model
            click.echo(f"--{name.replace('_', '-')} has no effect on {model}.", err=True)
    check_model_output(output, overwrite)
    data = load_dataset(dataset, settings, source_format, renames, corrected)

    from train.job import fit_and_save  # torch takes seconds to import, so the checks come first

    scores = fit_and_save(data, settings, output)
    if scores is None:
        return
    if "test" in scores:
        click.echo(f"On the test split:\n{format_scores(scores['test'])}")
    click.echo(f"Saved {output}. Next: wuku extract {output} TEXT")
