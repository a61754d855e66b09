"""Guarding the folder that a model is written to."""

import os
from pathlib import Path

from wuku.cli import refuse_replacing
from wuku.errors import WukuError


def check_model_output(output: Path, overwrite: bool) -> None:
    """Fail now, rather than after an hour of training."""
    if output.is_file():
        raise WukuError(f"{output} is a file; -o takes a folder")
    refuse_replacing(output, overwrite)
    parent = next(folder for folder in output.resolve().parents if folder.exists())
    if not parent.is_dir() or not os.access(parent, os.W_OK):
        raise WukuError(f"cannot write in {parent}; choose another -o")
