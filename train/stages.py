"""The stages of a fit: the training split, and then any corrections."""

import random
from typing import NamedTuple

from train.datasets import Dataset, labels_in, leaving_open
from train.settings import FitSettings
from wuku.records import Document

_CALIBRATION_SHARE, _LEAST_FOR_CALIBRATION = 0.08, 100  # of documents
_REPLAY_SHARE = 0.1  # of the characters of corrections


class Stage(NamedTuple):
    name: str
    documents: list[Document]
    dev: list[Document]
    calibration: list[Document]  # never learned from
    tunes: bool  # the weights are fitted already
    epochs: float


def plan_stages(dataset: Dataset, settings: FitSettings, labels: list[str], has_owners: bool) -> list[Stage]:
    """`labels` are all that the network has, with its relations."""
    augment = dataset.augment if settings.augment else []

    def stage(name: str, documents: list[Document], dev: list[Document], tunes: bool, is_distant: bool) -> Stage:
        calibration: list[Document] = []
        extra = augment
        if has_owners and not is_distant:  # distant labels tell only how well the rules are copied
            documents, calibration = (documents, dev) if dev else _hold_out(documents)
            extra = _sample(augment, _REPLAY_SHARE * sum(len(item.text) for item in documents), settings.seed)
        elif name == "correcting":
            extra = []
        documents = documents + extra
        if tunes:  # a label that these documents never use may be outside their scheme, and must not be unlearned
            documents = leaving_open(set(labels) - labels_in(documents), documents)
        calibration = [item for item in calibration if any(span.thing is not None for span in item.spans)]
        return Stage(name, documents, dev, calibration, tunes, settings.epochs if name == "training" else 0)

    stages = [stage("training", dataset.train, dataset.dev, bool(settings.start_from), dataset.is_distant)]
    if dataset.corrected:  # with no dev split, whose labels have the faults that these correct
        stages.append(stage("correcting", dataset.corrected, [], True, False))
    return stages


def _hold_out(documents: list[Document]) -> tuple[list[Document], list[Document]]:
    """Chosen by their text, so that a model that is tuned or distilled further holds out the same ones."""
    if len(documents) < _LEAST_FOR_CALIBRATION:
        return documents, []
    is_held = [random.Random(item.text).random() < _CALIBRATION_SHARE for item in documents]
    learned, held = ([item for item, out in zip(documents, is_held, strict=True) if out == side] for side in (0, 1))
    return learned, held


def _sample(documents: list[Document], characters: float, seed: int) -> list[Document]:
    """Augmented text has forms, such as specification sheets, that corrections lack and would let fade."""
    chosen = []
    for document in random.Random(seed).sample(documents, len(documents)):
        if (characters := characters - len(document.text)) < 0:
            break
        chosen.append(document)
    return chosen
