"""Checkpoints, from which a stopped fit goes on."""

import hashlib
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import orjson
import torch

from train.datasets import Dataset
from train.settings import PATH_SETTINGS, FitSettings
from wuku.errors import InputError
from wuku.io.files import draft_of


def fingerprint(*parts: Dataset | FitSettings | list[Any]) -> str:
    """Differs wherever the data, a setting, or a file that a setting names does."""
    plain = [_described(part) if isinstance(part, FitSettings) else part for part in parts]
    return hashlib.sha256(orjson.dumps(plain, default=list)).hexdigest()[:16]


def _described(settings: FitSettings) -> list[Any]:
    named = [Path(name) for setting in PATH_SETTINGS if (name := getattr(settings, setting))]
    return [ascii(replace(settings, checkpoint_minutes=0)), stamps(named)]


def stamps(paths: list[Path]) -> list[tuple[int, int]]:
    """The size and time of each file, or of those in each folder."""
    files = [file for path in paths for file in (path, *sorted(path.glob("*"))) if file.is_file()]
    return [(file.stat().st_size, file.stat().st_mtime_ns) for file in files]


class Checkpoint:
    def __init__(self, path: Path, minutes: float) -> None:
        self.path = path
        self._interval, self._saved = 60 * minutes, time.monotonic()

    def load(self) -> dict[str, Any] | None:
        if not self.path.exists():
            return None
        try:
            return torch.load(self.path, map_location="cpu", weights_only=True)
        except Exception as error:  # the archive and its reader share no narrower class
            raise InputError(self.path, None, "is damaged; delete it to start afresh") from error

    def is_due(self) -> bool:
        return time.monotonic() - self._saved >= self._interval

    def save(self, state: dict[str, Any]) -> None:
        with draft_of(self.path) as draft, draft.open("wb") as file:
            try:
                torch.save(state, file)
            except RuntimeError as error:  # torch hides a full disk behind an error of its own
                raise error.__context__ or error from None
        self._saved = time.monotonic()
