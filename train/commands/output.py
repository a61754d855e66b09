"""Guarding the folder that a model is written to."""

import os
from pathlib import Path

import click

from wuku.errors import WukuError

overwrite_option = click.option("--overwrite", is_flag=True, help="Replace a model that is already there.")


def check_model_output(output: Path, overwrite: bool) -> None:
    """Fail now, rather than after an hour of training."""
    if output.is_file():
        raise WukuError(f"{output} is a file; -o takes a folder")
    if output.is_dir() and any(output.iterdir()) and not overwrite:
        raise WukuError(f"{output} is not empty; choose another -o, or pass --overwrite")
    parent = next(folder for folder in output.resolve().parents if folder.exists())
    if not parent.is_dir() or not os.access(parent, os.W_OK):
        raise WukuError(f"cannot write in {parent}; choose another -o")
