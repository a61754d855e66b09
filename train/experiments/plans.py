"""The runs that each kind of experiment is made of."""

import sys
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, product
from pathlib import Path
from typing import NamedTuple

from train.datasets import Dataset
from train.experiments.sampling import distinct, size, stratified_folds, subset
from train.settings import FitSettings
from wuku.errors import WukuError
from wuku.records import Document
from wuku.text.arguments import argument_text

TEST = "tested on"

_HELD_OUT_FOLDS = 4  # one of these is the test split of a corpus that has none
_DEV_SHARE = 0.25  # of the training subset's size, at most: scoring it must not take longer than the training


class Design(NamedTuple):
    models: list[str]
    seeds: int
    folds: int
    characters: int | None
    test_characters: int | None


class Run(NamedTuple):
    row: dict[str, str]  # runs with one row are averaged
    repeat: dict[str, int]
    dataset: Dataset
    tests: dict[str, list[Document]]
    settings: FitSettings
    trains: bool = True


def plan(kind: str, corpora: dict[Path, Dataset], settings: FitSettings, design: Design) -> list[Run]:
    if kind == "cross":
        cases = list(_cross(corpora, settings, design))
    else:
        cases = list(
            {"kfold": _folds, "size": _sizes, "models": _whole}[kind](list(corpora.values()), settings, design)
        )
    for case in cases:
        if not case.dataset.labels or not all(any(item.spans for item in test) for test in case.tests.values()):
            raise WukuError("a split has no labelled span; give more data, larger subsets or fewer folds")
    models = [settings.model] if settings.start_from else design.models
    runs = [
        case._replace(
            row={"model": "tuned" if settings.start_from else model, **case.row},
            repeat={**case.repeat, "seed": seed},
            settings=replace(settings, model=model, seed=seed),
        )
        for seed, model, case in product(range(settings.seed, settings.seed + design.seeds), models, cases)
    ]
    untuned = [run._replace(row=run.row | {"model": "as it is"}, trains=False) for run in runs[: len(cases)]]
    return untuned + runs if settings.start_from else runs


def _everything(corpus: Dataset) -> list[Document]:
    return corpus.train + corpus.dev + corpus.test


def _with_test(corpus: Dataset, seed: int) -> Dataset:
    if corpus.test:
        return corpus
    test, *rest = stratified_folds(distinct(corpus.train), _HELD_OUT_FOLDS, seed)
    return Dataset(corpus.table, [document for fold in rest for document in fold], corpus.dev, test)


def _whole(corpora: list[Dataset], settings: FitSettings, design: Design) -> Iterator[Run]:
    seed, parts = settings.seed, [_with_test(corpus, settings.seed) for corpus in corpora]
    train, dev, test = ([item for part in parts for item in getattr(part, name)] for name in ("train", "dev", "test"))
    train = subset(train, design.characters, seed)
    dev = subset(dev, min(_DEV_SHARE * size(train), design.test_characters or size(train)), seed)
    yield Run({}, {}, Dataset(corpora[0].table, train, dev), {"": subset(test, design.test_characters, seed)}, settings)


def _sizes(corpora: list[Dataset], settings: FitSettings, design: Design) -> Iterator[Run]:
    whole = next(_whole(corpora, settings, design))
    for thirds in (1, 2, 3):
        train = whole.dataset.train  # in stratified order
        part = replace(whole.dataset, train=train[: len(train) * thirds // 3])
        yield whole._replace(row={"size": f"{thirds}/3"}, dataset=part)


def _folds(corpora: list[Dataset], settings: FitSettings, design: Design) -> Iterator[Run]:
    documents = distinct(document for corpus in corpora for document in _everything(corpus))
    folds = stratified_folds(subset(documents, design.characters, settings.seed), design.folds, settings.seed)
    for number, test in enumerate(folds, 1):
        train = [document for fold in folds if fold is not test for document in fold]
        yield Run({}, {"fold": number}, Dataset(corpora[0].table, train), {"": test}, settings)


def _cross(corpora: dict[Path, Dataset], settings: FitSettings, design: Design) -> Iterator[Run]:
    """On subsets of one size, and on the labels that all the corpora have."""
    if len(corpora) < 2:
        raise WukuError("cross needs two or more corpora")
    shared = set.intersection(*(set(corpus.labels) for corpus in corpora.values()))
    if not shared:
        raise WukuError("the corpora share no label; give like labels one name with --rename OLD=NEW")
    print(f"Crossing on {', '.join(sorted(shared))}, which all the corpora have.", file=sys.stderr)
    stems = [path.resolve().stem for path in corpora]
    names = [argument_text(str(name), "replace") for name in (stems if len(set(stems)) == len(stems) else corpora)]
    parts = {name: _with_test(corpus, settings.seed) for name, corpus in zip(names, corpora.values(), strict=True)}

    def equal_subsets(split: str, most: int | None) -> dict[str, list[Document]]:
        splits = {name: [_keeping(shared, item) for item in getattr(part, split)] for name, part in parts.items()}
        characters = min(filter(None, [most, *map(size, splits.values())]))
        return {name: subset(documents, characters, settings.seed) for name, documents in splits.items()}

    trains, tests = equal_subsets("train", design.characters), equal_subsets("test", design.test_characters)
    for count in range(1, min(3, len(names))):
        for group in combinations(names, count):
            dataset = Dataset(parts[group[0]].table, [document for name in group for document in trains[name]])
            yield Run({"trained on": " + ".join(group)}, {}, dataset, tests, settings)


def _keeping(labels: set[str], document: Document) -> Document:
    return replace(document, spans=[span for span in document.spans if span.label in labels])
