import json

import numpy as np
import pycrfsuite
import pytest
import torch

import wuku
from train.architectures import ARCHITECTURES
from train.assembly import assemble
from train.crfsuite import TRAINING, fit_crfsuite
from train.datasets import Dataset, read_dataset
from train.examples import make_segments
from train.journal import Journal
from train.settings import FitSettings
from train.vectors import read_vectors
from wuku.corpora import write_corpus
from wuku.errors import InputError
from wuku.network.features import feature_keys
from wuku.network.tagger import pad

QUICK = ["--epochs", 12, "--batch-tokens", 200, "--encoder-rate", 5e-3, "--head-rate", 1e-2, "--lstm-size", 24]
QUICK += ["--vector-size", 24, "--dropout", 0.05, "--evaluations", 1]


@pytest.fixture(scope="module")
def lexicon(tmp_path_factory):
    path = tmp_path_factory.mktemp("lexicon") / "words.txt"
    path.write_text("太平洋 5 ns\n太平\n平洋\n导弹\n猎鹰导弹\n部署\n首飞\n天气\n没见过\n海\n", "gbk")
    return str(path)


@pytest.mark.parametrize("name", ARCHITECTURES)
def test_each_model_learns_saves_loads_and_extracts(run, entity_corpus, tiny_encoder, lexicon, tmp_path, name):
    parts = ["--model", name, "--encoder", tiny_encoder, "--lexicon", lexicon]
    run("train", "fit", entity_corpus, "-o", tmp_path / "m", *parts, *QUICK)
    recorded = json.loads((tmp_path / "m/model.json").read_text("utf-8"))["scores"]["test"]["overall"]["f1"]
    assert recorded > 0.9
    for device in ([], ["--device", "cpu"]):
        scores = json.loads(run("train", "evaluate", tmp_path / "m", entity_corpus / "test.jsonl", "--json", *device))
        assert scores["overall"]["f1"] == pytest.approx(recorded, abs=0.03)
    assert (tmp_path / "m/network.onnx").exists() == (name not in ("crf", "lattice-lstm-crf"))
    document, *odd = wuku.load(tmp_path / "m").extract([{"title": "甲", "text": "第5条：歼-20在南海首飞。"}, "", "😀"])
    assert [(span.text, span.label, span.subject) for span in document.spans] == [
        ("歼-20", "武器", None),
        ("南海", "地点", None),
    ]
    assert not document.triples and len(odd) == 2


@pytest.mark.parametrize("name", [name for name in ARCHITECTURES if name != "crf"])
def test_padding_and_neighbours_change_no_score(table, made_up, tiny_encoder, lexicon, name):
    settings = FitSettings(str(tiny_encoder), model=name, lexicon=lexicon, vector_size=8, lstm_size=8)
    tagger, vocabulary, *_ = assemble(Dataset(table, made_up(12)), settings)
    windows = [vocabulary.frame(vocabulary.tokenise(text).ids) for text in ("猎鹰导弹在太平洋首飞", "海", "部署导弹")]
    together = tagger.eval()(*pad(windows, torch.device("cpu"))).emissions
    for window, emissions in zip(windows, together, strict=True):
        alone = tagger(torch.from_numpy(window)[None]).emissions[0]
        torch.testing.assert_close(emissions[: len(alone)], alone, atol=1e-5, rtol=1e-4)


def lattice_by_the_formulas(layer, states, words):
    hiddens, cells = [], []
    for end, token in enumerate(states):
        hidden, cell = (hiddens[-1], cells[-1]) if end else (torch.zeros(8), torch.zeros(8))
        enter, forget, leave, new = (layer.token_input(token) + layer.token_hidden(hidden)).chunk(4)
        gates, sources = [enter.sigmoid()], [new.tanh()]
        for first, _, vector in (word for word in words if word[1] == end):
            i, f, g = (layer.word_input(vector) + layer.word_hidden(hiddens[first])).chunk(3)
            sources.append(f.sigmoid() * cells[first] + i.sigmoid() * g.tanh())
            gates.append((layer.link_input(token) + layer.link_cell(sources[-1])).sigmoid())
        mixed = (torch.stack(gates).softmax(0) * torch.stack(sources)).sum(0)
        cells.append(mixed if len(gates) > 1 else forget.sigmoid() * cell + gates[0] * sources[0])
        hiddens.append(leave.sigmoid() * cells[-1].tanh())
    return torch.stack(hiddens)


def test_the_lattice_follows_its_formulas_both_ways(table, made_up, lexicon):
    settings = FitSettings(model="lattice-lstm-crf", lexicon=lexicon, vector_size=8, lstm_size=8)
    tagger, vocabulary, *_ = assemble(Dataset(table, made_up(40)), settings)
    lattice, text = tagger.eval().context, "^猎鹰导弹在太平洋$"
    ids = torch.from_numpy(vocabulary.frame(vocabulary.tokenise(text[1:-1]).ids))[None]
    found = lattice.lexicon(ids)
    words = [(int(end - length + 1), int(end), vector) for _, end, length, vector in zip(*found, strict=True)]
    assert {text[first : last + 1] for first, last, _ in words} == {"猎鹰导弹", "导弹", "太平洋", "太平", "平洋"}
    states, last = torch.randn(len(text), 8), len(text) - 1
    mirrored = [(last - end, last - first, vector) for first, end, vector in words]
    rightward = lattice_by_the_formulas(lattice.rightward, states, words)
    leftward = lattice_by_the_formulas(lattice.leftward, states.flip(0), mirrored).flip(0)
    torch.testing.assert_close(lattice(states[None], None, ids)[0], torch.cat([rightward, leftward], -1))


def test_the_copied_crf_gives_the_probabilities_of_crfsuite(table, made_up, tmp_path):
    dataset = Dataset(table, made_up(40))
    network, finder = fit_crfsuite(dataset, FitSettings(), Journal())
    trainer, tagger = pycrfsuite.Trainer(params=TRAINING, verbose=False), pycrfsuite.Tagger()

    def examples_of(documents):
        segments = make_segments(documents, finder.vocabulary, finder.labels, 160, False, False)
        return [example for segment in segments for example in segment.examples]

    def features(example):
        return feature_keys(example.ids, network.arrays()["classes"]).astype(str).tolist()

    for example in examples_of(dataset.train):
        trainer.append(features(example), example.tags.astype(str).tolist())
    trainer.train(str(tmp_path / "crf"))
    tagger.open(str(tmp_path / "crf"))
    transitions = network.arrays()["crf.transitions"]
    for example in examples_of(made_up(10, 7)):
        tagger.set(features(example))
        emissions, paths = network([example.ids])[0], (example.tags, 0 * example.tags)
        ours = [emissions[np.arange(len(path)), path].sum() + transitions[path[:-1], path[1:]].sum() for path in paths]
        theirs = [np.log(tagger.probability(path.astype(str).tolist())) for path in paths]
        assert ours[0] - ours[1] == pytest.approx(theirs[0] - theirs[1], abs=1e-3)


@pytest.mark.parametrize("form", ["text", "binary", "no header, GBK and CRLF"])
def test_vectors_come_from_a_file(table, made_up, lexicon, tmp_path, form):
    stored = pytest.importorskip("gensim.models").KeyedVectors(3)
    path = tmp_path / ("v.bin" if form == "binary" else "v.txt")
    stored.add_vectors(
        ["飞", "鲲", "導彈", "别的词"], np.array([[1, 0, 0], [-1, 0, 0], [0, 2, 0], [0, 0, 3]], np.float32)
    )
    stored.save_word2vec_format(str(path), binary=form == "binary", write_header="header" not in form)
    if "GBK" in form:
        path.write_bytes(path.read_text("utf-8").replace("\n", " \r\n").encode("gbk"))
    assert {word: list(row) for word, row in read_vectors(path, {"导弹"}).items()} == {
        "飞": [1, 0, 0],
        "鲲": [-1, 0, 0],
        "导弹": [0, 2, 0],
    }
    settings = FitSettings(model="lattice-lstm-crf", vectors=str(path), lexicon=lexicon)
    tagger, vocabulary, *_ = assemble(Dataset(table, made_up(12)), settings)
    seen, unseen = tagger.encoder.embedding(torch.from_numpy(vocabulary.tokenise("飞鲲").ids)).tolist()
    assert seen == [-unseen[0], 0, 0] and seen[0] > 1


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("", "no vector"),
        ("3 2\n甲 1 2\n", "cut off"),
        ("甲 1 2\n乙 1\n", "line 2"),
        ("甲 1 nan\n", "line 1"),
        ("甲\n", "line 1"),
    ],
)
def test_bad_vectors_are_named(tmp_path, content, problem):
    (tmp_path / "v.txt").write_text(content, "utf-8")
    with pytest.raises(InputError, match=problem):
        read_vectors(tmp_path / "v.txt", ())


def test_corrections_overrule_distant_labels_and_may_add_a_label(run, entity_corpus, made_up, tmp_path):
    corrected = made_up(40, 9)
    for span in (span for document in corrected for span in document.spans if span.text == "南海"):
        span.label = "海域"
    write_corpus(tmp_path / "corrected.json", corrected, "label-studio")
    options = ["--model", "bilstm-crf", *QUICK, "--tuning-epochs", 25]
    run("train", "fit", entity_corpus, "-o", tmp_path / "distant", *options)
    run("train", "fit", entity_corpus, "-o", tmp_path / "both", "--corrected", tmp_path / "corrected.json", *options)
    start = ["--start-from", tmp_path / "distant", "--epochs", 0]
    run("train", "fit", tmp_path / "corrected.json", "-o", tmp_path / "tuned", *options, *start)
    run(
        "train",
        "fit",
        tmp_path / "corrected.json",
        "-o",
        tmp_path / "still",
        *start,
        "--head-rate",
        0,
        "--encoder-rate",
        0,
    )
    for name, label in {"distant": "地点", "both": "海域", "tuned": "海域", "still": "地点"}.items():
        spans = wuku.load(tmp_path / name).extract("第5条：歼-20在南海首飞。")[0].spans
        assert [span.label for span in spans] == ["武器", label], name
    assert str(tmp_path) not in (tmp_path / "tuned/model.json").read_text("utf-8")


def test_a_plain_crf_replaces_a_network_whole_and_cannot_be_tuned(run, entity_corpus, tmp_path):
    run("train", "fit", entity_corpus, "-o", tmp_path / "m", "--model", "lstm-crf", "--epochs", 0.1, "--vector-size", 4)
    run("train", "fit", entity_corpus, "-o", tmp_path / "m", "--model", "crf", "--overwrite")
    assert not (tmp_path / "m/network.onnx").exists()
    tune = ["train", "fit", entity_corpus, "-o", tmp_path / "n", "--start-from", tmp_path / "m"]
    assert "plain CRF" in run(*tune, fails=True)


def test_data_says_whether_it_states_facts(dataset, entity_corpus):
    assert read_dataset(dataset).states_facts and not read_dataset(entity_corpus).states_facts


def test_the_public_corpora_are_read_as_they_are(shared_data):
    resume, weibo = (read_dataset(shared_data / "ner" / name) for name in ("resume", "nd-ner"))
    assert resume.sizes()["test"] == (477, 15100, 1630) and len(resume.labels) == 8
    assert weibo.sizes()["train"][:2] == (6021, 251660) and len(weibo.labels) == 19 and "O" in weibo.labels


def test_a_corpus_folder_can_hold_its_own_model(run, made_up, tmp_path):
    write_corpus(tmp_path / "my_train.bio", made_up(5))
    for name in ("a", "b"):
        assert "Saved" in run("train", "fit", tmp_path, "-o", tmp_path / name, "--model", "crf")


def test_tuning_keeps_a_label_that_the_corrections_never_use(run, entity_corpus, made_up, tmp_path):
    corrected = made_up(40, 9)
    for document in corrected:
        document.spans = [span for span in document.spans if span.label == "武器"]
    write_corpus(tmp_path / "weapons.jsonl", corrected)
    run("train", "fit", entity_corpus, "-o", tmp_path / "m", "--model", "bilstm-crf", *QUICK)
    for flag, labels in {"--partial": ["武器", "地点"], "--no-partial": ["武器"]}.items():
        tuning = ["--start-from", tmp_path / "m", "--batch-tokens", 200, "--tuning-epochs", 10, flag]
        run("train", "fit", tmp_path / "weapons.jsonl", "-o", tmp_path / flag, *tuning)
        assert [
            span.label for span in wuku.load(tmp_path / flag).extract("第5条：歼-20在南海首飞。")[0].spans
        ] == labels
