"""What the commands of `train` share: reading data, and guarding the folder that a model is written to."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from train.settings import FitSettings
from wuku.errors import WukuError
from wuku.io.guard import OutputGuard

if TYPE_CHECKING:
    from train.datasets import Dataset


def load_dataset(
    path: Path, settings: FitSettings, format: str | None, renames: dict[str, str], corrected: Sequence[Path] = ()
) -> "Dataset":
    from train.datasets import read_dataset
    from wuku.extraction.folder import ModelFolder

    table = ModelFolder(Path(settings.start_from)).table if settings.start_from else None
    repairs: Counter[str] = Counter()
    dataset = read_dataset(path, corrected, table, format, renames, repairs)
    for reason, count in repairs.items():
        click.echo(f"{path}: {count:,} {reason}", err=True)
    return dataset


def check_model_output(output: Path, overwrite: bool) -> None:
    """Fail now, rather than after an hour of training."""
    if output.is_file():
        raise WukuError(f"{output} is a file; -o takes a folder")
    OutputGuard("train", output, overwrite)  # never entered, so that a model always needs --overwrite
    parent = next(folder for folder in output.resolve().parents if folder.exists())
    if not parent.is_dir() or not os.access(parent, os.W_OK):
        raise WukuError(f"cannot write in {parent}; choose another -o")
