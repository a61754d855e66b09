"""What the four command-line programs share."""

import codecs
import io
import sys
import warnings
from functools import partial
from pathlib import Path
from typing import Any

import click

from wuku.errors import WukuError, WukuWarning

PATH = click.Path(path_type=Path)
DEVICES = ("auto", "cpu", "cuda", "mps")
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "big5": "big5hkscs"}  # what files of those names really hold

read_all_option = click.option(
    "--read-all", is_flag=True, help="Also read the sentences of news that show no sign of a fact."
)
device_option = click.option(
    "--device",
    type=click.Choice(DEVICES),
    help="Run on PyTorch there, in place of int8 on ONNX Runtime.",
)
overwrite_option = click.option(
    "--overwrite", is_flag=True, help="Replace the output even if it was edited, or is not from this command."
)


def _text_encoding(_: click.Context, __: click.Parameter, name: str | None) -> str | None:
    if name is None:
        return None
    try:
        b" ".decode(name, "ignore")
    except LookupError as error:
        raise click.BadParameter(f"{name!r} is no known encoding; try utf-8, gbk or big5") from error
    codec = codecs.lookup(name).name
    return _SUPERSETS.get(codec, codec)


encoding_option = click.option(
    "--encoding", callback=_text_encoding, help="The encoding of the input, such as gbk or big5.  [default: detected]"
)


def _show_warning(show_others: Any, shown: set[str], message: Warning | str, *details: Any) -> None:
    if not isinstance(message, WukuWarning):
        show_others(message, *details)
    elif str(message) not in shown:
        shown.add(str(message))
        click.echo(f"Note: {message}", err=True)


class Program(click.Group):
    """A group of commands that reports the user's faults in a line, with a failing exit."""

    def __init__(self, name: str, summary: str, commands: list[click.Command]) -> None:
        settings = {"help_option_names": ["-h", "--help"], "show_default": True}
        super().__init__(name, commands, help=summary, context_settings=settings)

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):  # programs get UTF-8; a terminal what its locale can show
            encoding, errors = (None, "backslashreplace") if sys.stdout.isatty() else ("utf-8", "surrogateescape")
            sys.stdout.reconfigure(encoding=encoding, errors=errors, newline=None if sys.stdout.isatty() else "\n")
        try:
            with warnings.catch_warnings(action="default", category=WukuWarning):
                warnings.showwarning = partial(_show_warning, warnings.showwarning, set())
                return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly on it, as `| head` expects
        except ModuleNotFoundError as error:
            if error.name != "pyarrow":  # the one library of the commands that the light install leaves out
                raise
            raise click.ClickException("Parquet needs pyarrow; run: pip install pyarrow") from error
        except (WukuError, OSError) as error:
            raise click.ClickException(str(error)) from error
