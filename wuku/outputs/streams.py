"""Lines of text, to a file or to standard output."""

import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from wuku.io.files import write_file
from wuku.io.jsonl import json_line

_ACTED_ON = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")  # controls, and changes of direction


def inert(text: str) -> str:
    """Replace, one for one, the characters that a terminal would act on."""
    return _ACTED_ON.sub("\ufffd", text)


def write_lines(output: Path | None, lines: Iterable[str]) -> None:
    if output is None:
        sys.stdout.writelines(map(inert, lines) if sys.stdout.isatty() else lines)
        sys.stdout.flush()
    else:
        with write_file(output) as file:
            file.writelines(lines)


def write_json_lines(output: Path | None, items: Iterable[Any]) -> None:
    write_lines(output, map(json_line, items))
