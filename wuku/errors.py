"""The error that users see."""

from pathlib import Path


class WukuError(Exception):
    """A fault in the user's input or set-up. Commands print it without a traceback."""


class InputError(WukuError):
    """A fault at a known place in a file."""

    def __init__(self, path: Path | str, line: int | None, problem: str) -> None:
        super().__init__(path, line, problem)  # all three, so that it survives a worker process

    def __str__(self) -> str:
        path, line, problem = self.args
        return f"{path}, line {line}: {problem}" if line else f"{path}: {problem}"
