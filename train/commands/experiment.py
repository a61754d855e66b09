"""train experiment"""

from pathlib import Path
from typing import Any

import click

from train.architectures import ARCHITECTURES
from train.commands.shared import load_dataset
from train.settings import FitSettings
from wuku.commands.cli import PATH, overwrite_option
from wuku.commands.corpus_options import from_option, rename_option
from wuku.commands.settings import resolve_settings, setting_options

_COUNT = click.IntRange(1)


def _model_names(_: click.Context, __: click.Parameter, names: str | None) -> list[str]:
    choice = click.Choice(list(ARCHITECTURES), case_sensitive=False)
    return list(dict.fromkeys(choice(name) for name in (names or "").replace(",", " ").split()))


@click.command()
@click.argument("kind", type=click.Choice(["kfold", "size", "cross", "models"]))
@click.argument("corpora", metavar="CORPUS...", type=PATH, nargs=-1, required=True)
@click.option("-o", "--output", type=PATH, default="experiments", help="The folder for results.")
@click.option(
    "--models", callback=_model_names, help="Names for --model, joined by commas.  [default: all, or --model]"
)
@click.option("--seeds", type=_COUNT, help="Runs of each kind.  [default: 3; for kfold, 1]")
@click.option("--folds", type=click.IntRange(2), default=5, help="For kfold.")
@click.option("--characters", type=_COUNT, help="Train on a stratified subset of about this size.")
@click.option("--test-characters", type=_COUNT, help="Likewise for the test split, and for the dev split.")
@click.option("--jobs", type=_COUNT, default=1, help="Runs at a time, which share the cores.")
@from_option
@rename_option
@overwrite_option
@setting_options(FitSettings)
def experiment(
    kind: str,
    corpora: tuple[Path, ...],
    output: Path,
    models: list[str],
    seeds: int | None,
    folds: int,
    characters: int | None,
    test_characters: int | None,
    jobs: int,
    source_format: str | None,
    renames: dict[str, str],
    overwrite: bool,
    config: Path | None,
    **flags: Any,
) -> None:
    """Fit and score many models, and write a table and a plot. Runs that are done already are not repeated.

    \b
    kfold   stratified cross-validation
    size    one, two and three thirds of the training split
    cross   train on each CORPUS and each pair, and test on all
    models  the models side by side
    """
    from train.experiments.plans import Design, plan

    settings = resolve_settings(FitSettings, "fit", config, flags)
    datasets = {path: load_dataset(path, settings, source_format, renames) for path in corpora}
    models = models or (list(ARCHITECTURES) if kind == "models" else [settings.model])
    design = Design(models, seeds or (1 if kind == "kfold" else 3), folds, characters, test_characters)
    runs = plan(kind, datasets, settings, design)

    from train.experiments.reporting import Report
    from train.experiments.running import run_all

    report = Report(output, kind, overwrite)
    click.echo(report.write(run_all(runs, output / "runs", jobs)), nl=False)
    click.echo(f"Wrote {', '.join(map(str, report.files))}", err=True)
