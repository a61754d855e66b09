"""Doing runs, each once: a result is kept under the fingerprint of its data and settings."""

import multiprocessing
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import orjson
import torch
from filelock import FileLock

from train.checkpoints import fingerprint
from train.datasets import labels_in, leaving_open
from train.experiments.plans import TEST, Run
from train.experiments.sampling import size
from train.fitting import Fit, fit
from train.journal import Journal
from train.scoring import OVERALL, score_finder
from wuku.errors import InputError
from wuku.io.files import write_file
from wuku.parallel import end_with_parent, usable_cores

Row = dict[str, Any]


def run_all(runs: list[Run], folder: Path, jobs: int) -> list[Row]:
    """A row for each run and test set."""
    folder.mkdir(parents=True, exist_ok=True)
    if jobs == 1:
        return [row for run in runs for row in _rows(folder, run)]
    threads = max(1, usable_cores() // jobs)
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _start_worker, (threads,)) as pool:
        return [row for rows in pool.map(partial(_rows, folder), runs) for row in rows]


def _start_worker(threads: int) -> None:
    torch.set_num_threads(threads)
    end_with_parent()


def _rows(folder: Path, run: Run) -> list[Row]:
    path = folder / f"{fingerprint(run.dataset, run.settings, [run.trains, run.tests])}.json"
    with FileLock(path.with_suffix(".lock")):  # another command may be on the same run
        if not path.exists():
            print(*(f"{name}: {value}" for name, value in (run.row | run.repeat).items()), sep=", ", file=sys.stderr)
            result = _measure(run, checkpoints=path.with_suffix(""))
            with write_file(path) as file:
                file.write(orjson.dumps(result, option=orjson.OPT_INDENT_2).decode())
        shutil.rmtree(path.with_suffix(""), ignore_errors=True)
    try:
        result = orjson.loads(path.read_bytes())
        return [
            run.row | ({TEST: name} if name else {}) | run.repeat | scores[OVERALL] | result["cost"]
            for name, scores in result["scores"].items()
        ]
    except (orjson.JSONDecodeError, KeyError, TypeError) as error:
        raise InputError(path, None, "is damaged; delete it to repeat its run") from error


def _measure(run: Run, checkpoints: Path) -> dict[str, Any]:
    journal = Journal()
    finder = (
        fit(run.dataset, run.settings, journal, checkpoints)[1] if run.trains else Fit(run.dataset, run.settings).finder
    )
    cost = {"characters": size(run.dataset.train) * run.trains, **journal.times()}
    # A start model may know labels that the corpus says nothing of.
    unused = set(finder.labels) - labels_in(chain(run.dataset.train, *run.tests.values()))
    scores = {name: score_finder(finder, leaving_open(unused, test)) for name, test in run.tests.items()}
    return {**run.row, **run.repeat, "cost": cost, "scores": scores, "curves": journal.curves}
