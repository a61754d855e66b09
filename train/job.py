"""All of `train fit`: logs and checkpoints beside the model folder while it runs, and that folder at the end."""

import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from train.assembly import finds_facts
from train.datasets import Dataset
from train.distributed import join_group
from train.fitting import fit
from train.journal import Journal
from train.saving import save_model
from train.scoring import Scores, score_finder
from train.screening import fit_screen
from train.settings import PATH_SETTINGS, FitSettings
from wuku.errors import WukuError
from wuku.extraction.folder import ModelFolder
from wuku.io.files import utf8_path
from wuku.network.tagger import choose_device
from wuku.text.arguments import argument_text

_USUAL_FLOOR = 0.5


def training_folder(output: Path) -> Path:
    return output.resolve().with_name(f"{output.resolve().name}.training")


def checkpoint_folder(output: Path) -> Path:
    return training_folder(output) / "checkpoints"


@contextmanager
def journal_for(output: Path) -> Iterator[Journal]:
    """One run at a time writes a model. Its checkpoints go once it is saved; its logs stay."""
    folder = training_folder(output)
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / ".lock", timeout=0).acquire()
    except Timeout as error:
        raise WukuError(f"another run is training {output}; wait for it, or choose another -o") from error
    with lock, utf8_path(folder) as logs, closing(Journal(logs)) as journal:
        yield journal
        shutil.rmtree(checkpoint_folder(output), ignore_errors=True)


def fit_and_save(dataset: Dataset, settings: FitSettings, output: Path) -> dict[str, Scores] | None:
    """The model's scores on the dev and test splits, or None in a process that only helps."""
    checkpoints = checkpoint_folder(output)
    with join_group(choose_device(settings.device)) as group:
        if not group.is_main:
            fit(dataset, settings, Journal(), checkpoints, group)
            return None
        with journal_for(output) as journal:
            network, finder = fit(dataset, settings, journal, checkpoints, group)
            held_out = {"dev": dataset.dev, "test": dataset.test}
            scores = {name: score_finder(finder, split) for name, split in held_out.items() if split}
            record: dict[str, Any] = {"settings": _recorded(settings), "data": dataset.sizes(), "scores": scores}
            if finder.owners:
                record["min_confidence"] = _floor(settings)
                finder.screen = fit_screen(dataset.train + dataset.corrected, settings.seed)
            save_model(
                output, network, finder, dataset.table_with_labels(), finds_facts(dataset, settings), journal, record
            )
            return scores


def _floor(settings: FitSettings) -> float:
    if settings.min_confidence is not None:
        return settings.min_confidence
    start = ModelFolder(Path(settings.start_from)).manifest if settings.start_from else {}
    return start.get("min_confidence", _USUAL_FLOOR)


def _recorded(settings: FitSettings) -> dict[str, Any]:
    """The settings that played a part, without the user's folders."""
    recorded = {name: value for name, value in asdict(settings).items() if name not in settings.unused}
    for name in PATH_SETTINGS:
        if recorded.get(name) and (path := Path(recorded[name])).exists():
            recorded[name] = argument_text(path.resolve().name, "replace")
    return recorded
