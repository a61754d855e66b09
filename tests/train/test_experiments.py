import statistics
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from train.datasets import Dataset
from train.experiments import running
from train.experiments.plans import Design, plan
from train.experiments.sampling import size, stratified_folds, subset
from train.presenting import markdown_table
from train.settings import FitSettings
from wuku.corpora import write_corpus
from wuku.records import Document, Span

LABELLED = st.lists(st.sampled_from("甲甲甲乙丙"), min_size=5, max_size=60).map(
    lambda labels: [Document(n, None, f"{n:02}", [Span(0, 1, "", label)]) for n, label in enumerate(labels)]
)


def labels(documents):
    return Counter(span.label for document in documents for span in document.spans)


def texts(documents):
    return {document.text for document in documents}


@given(LABELLED, st.integers(2, 5), st.integers(0, 9))
def test_folds_part_the_documents_and_each_label_evenly(documents, count, seed):
    folds = stratified_folds(documents, count, seed)
    assert sorted(item.id for fold in folds for item in fold) == list(range(len(documents)))
    for label, total in labels(documents).items():
        assert all(abs(labels(fold)[label] - total / count) < 1 for fold in folds)


@given(LABELLED, st.integers(1, 60), st.integers(0, 9))
def test_subsets_are_nested_and_stratified(documents, characters, seed):
    small, large = subset(documents, characters, seed), subset(documents, 2 * characters, seed)
    assert small == large[: len(small)] and size(small) - min(characters, size(documents)) in (0, 1)
    for label, total in labels(documents).items():
        assert abs(labels(small)[label] - total * len(small) / len(documents)) < 3


@pytest.mark.parametrize("kind", ["kfold", "size", "cross", "models"])
def test_no_run_is_tested_on_what_it_learns_or_chooses_by(table, made_up, kind):
    corpora = {Path(f"{seed}.bio"): Dataset(table, made_up(40 * seed, seed) * 2) for seed in (1, 2, 3)}
    runs = plan(kind, corpora, FitSettings(), Design(["crf", "boundary"], 2, 3, None, None))
    assert len(runs) == 4 * {"kfold": 3, "size": 3, "cross": 6, "models": 1}[kind]
    for run in runs:
        assert all(test and not texts(test) & texts(run.dataset.train + run.dataset.dev) for test in run.tests.values())
    if kind == "cross":
        for sizes in ([size(run.dataset.train) for run in runs[:3]], list(map(size, runs[0].tests.values()))):
            assert max(sizes) - min(sizes) < 25


def test_an_experiment_resumes_and_reports_mean_and_spread(run, entity_corpus, tmp_path, monkeypatch):
    command = ["train", "experiment", "kfold", entity_corpus, "-o", tmp_path, "--model", "crf", "--folds", 3]
    command += ["--characters", 200]
    printed = run(*command)
    each, table = pd.read_csv(tmp_path / "kfold-runs.csv"), pd.read_csv(tmp_path / "kfold.csv")
    assert list(each["fold"]) == [1, 2, 3] and each["f1"].nunique() > 1
    assert table["f1_std"][0] == pytest.approx(statistics.stdev(each["f1"]), abs=0.02)
    assert f"{table['f1'][0]:.2f} ± {table['f1_std'][0]:.2f}" in printed == (tmp_path / "kfold.md").read_text("utf-8")
    assert (tmp_path / "kfold.png").read_bytes().startswith(b"\x89PNG")

    next(tmp_path.glob("runs/*.json")).unlink()
    repeated, fit = [], running.fit
    monkeypatch.setattr(running, "fit", lambda *arguments: repeated.append(1) or fit(*arguments))
    run(*command)
    assert len(repeated) == 1 and list(pd.read_csv(tmp_path / "kfold-runs.csv")["f1"]) == list(each["f1"])
    (tmp_path / "kfold.md").write_text("my notes")
    assert "edited" in run(*command, fails=True)
    run(*command, "--characters", 300, "--overwrite")
    assert len(repeated) == 4


def test_sizes_and_models_share_runs_across_jobs(run, entity_corpus, tmp_path):
    options = [
        entity_corpus,
        "-o",
        tmp_path,
        "--models",
        "crf,LSTM-CRF",
        "--seeds",
        1,
        "--epochs",
        1,
        "--vector-size",
        4,
    ]
    run("train", "experiment", "models", *options, "--jobs", 2)
    run("train", "experiment", "size", *options)
    sizes, models = pd.read_csv(tmp_path / "size.csv"), pd.read_csv(tmp_path / "models.csv")
    assert list(sizes[sizes["size"] == "3/3"]["f1"]) == list(models["f1"]) and models["f1"][0] > 90
    assert list(sizes["characters"][:3] / sizes["characters"][2]) == pytest.approx([1 / 3, 2 / 3, 1], abs=0.05)
    assert len(list(tmp_path.glob("runs/*.json"))) == 6


def test_corpora_are_crossed_on_the_labels_that_they_share(run, made_up, tmp_path):
    news = made_up(60, 5)
    for span in (span for document in news for span in document.spans):
        span.label = {"武器": "weapon", "地点": "place"}[span.label]
    write_corpus(tmp_path / "=新闻.jsonl", news, "doccano")
    write_corpus(tmp_path / "posts.bio", made_up(60, 6))
    command = ["train", "experiment", "cross", tmp_path / "=新闻.jsonl", tmp_path / "posts.bio", "-o", tmp_path / "out"]
    assert "--rename" in run(*command, fails=True)
    run(*command, "--model", "crf", "--seeds", 1, "--rename", "weapon=武器")
    table = pd.read_csv(tmp_path / "out/cross.csv")
    assert list(table["tested on"]) == ["'=新闻", "posts"] * 2 and table["f1"].min() > 90


def test_tuning_is_compared_with_the_model_as_it_is(run, model, dataset, tmp_path):
    still = ["--start-from", model, "--head-rate", 0, "--encoder-rate", 0, "--epochs", 0.1]
    run("train", "experiment", "kfold", dataset / "test.tsv", "-o", tmp_path, "--folds", 2, *still)
    table = pd.read_csv(tmp_path / "kfold.csv")
    assert list(table["model"]) == ["as it is", "tuned"] and table["f1"][0] == table["f1"][1] > 40


def test_markdown_keeps_text_as_text():
    assert markdown_table(["a_b"], [["<b>|_x_\n[y](z)"]]).splitlines()[::2] == ["| a_b |", r"| \<b\>\|\_x\_ \[y\](z) |"]
