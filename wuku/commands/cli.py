"""What the four command-line programs share."""

import io
import sys
from pathlib import Path
from typing import Any

import click

from wuku.errors import WukuError
from wuku.io.files import FOLDER_DRAFT

PATH = click.Path(path_type=Path)
DEVICES = ("auto", "cpu", "cuda", "mps")

device_option = click.option(
    "--device",
    type=click.Choice(DEVICES),
    help="Run on PyTorch there, in place of int8 on ONNX Runtime.",
)
overwrite_option = click.option("--overwrite", is_flag=True, help="Replace what is already at the output.")


def refuse_replacing(output: Path, overwrite: bool) -> None:
    """Guard a file or folder that took long to make, or that people edit."""
    has_files = output.is_dir() and any(path.name != FOLDER_DRAFT for path in output.iterdir())
    if (has_files or output.is_file() and output.stat().st_size) and not overwrite:
        raise WukuError(f"{output} is not empty; choose another -o, or pass --overwrite")


class Program(click.Group):
    """A group of commands that reports the user's faults in a line, with a failing exit."""

    def __init__(self, name: str, summary: str, commands: list[click.Command]) -> None:
        settings = {"help_option_names": ["-h", "--help"], "show_default": True}
        super().__init__(name, commands, help=summary, context_settings=settings)

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):  # programs get UTF-8; a terminal what its locale can show
            encoding, errors = (None, "backslashreplace") if sys.stdout.isatty() else ("utf-8", "surrogateescape")
            sys.stdout.reconfigure(encoding=encoding, errors=errors)
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly on it, as `| head` expects
        except (WukuError, OSError) as error:
            raise click.ClickException(str(error)) from error
