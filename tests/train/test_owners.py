"""The owner layer: its pairs, its loss, and what a fitted one makes of documents."""

import json
import random
from dataclasses import replace

import numpy as np
import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st

import wuku
from train.calibration import logistic_regression
from train.owners import pair_scores, right_pairs
from wuku.io.jsonl import write_records
from wuku.linking.confidence import USUAL_WEIGHTS, Evidence, EvidenceFinder, settle
from wuku.linking.owners import probabilities, read_owners
from wuku.linking.pairs import BUCKETS, FEATURES, FIRST_SPAN, NOTHING, TITLE, Roles, make_pairs
from wuku.network.owners import OwnerLayer
from wuku.network.unpadded import encode_unpadded
from wuku.records import Document, Doubt, Link, Span
from wuku.table import load_table

LABELS = ["实体", "别名", "国家", "首飞时间"]
EVIDENCE = EvidenceFinder(load_table("equipment"))
ROLES = Roles(frozenset(["实体"]), frozenset(["别名"]), ("搭载",))


def written(*parts, title=None):
    """A document of plain strings and (text, label, thing, *links) spans."""
    document = Document("1", title, "")
    for part in parts:
        if not isinstance(part, str):
            part, label, thing, *links = part
            start = len(document.text)
            document.spans.append(Span(start, start + len(part), part, label, None, 0.9, thing=thing, links=links))
        document.text += part
    return document


def pairs_of(document):
    return make_pairs(document.title, document.text, document.spans, LABELS, ROLES)


def decode(document, spans, pairs, scores):
    reading = read_owners(document.title, spans, pairs, scores, ROLES)
    evidence = EVIDENCE.find(reading, document.text)
    settle(reading, evidence, Evidence(1, 0, 0, 0, 0, 0, 0, 0))
    return [Evidence(*row) for row in evidence]


SPANS = st.tuples(st.text("歼F-12 0A机", min_size=1, max_size=6), st.sampled_from(LABELS), st.integers(0, 3))
DOCUMENTS = st.builds(
    lambda parts, last, title: written(*parts, last, title=title),
    st.lists(SPANS | st.text("的，。\n ", max_size=4), max_size=40),
    SPANS,
    st.sampled_from([None, "歼-20", "-"]),
)


@given(DOCUMENTS)
def test_pairs_are_well_formed_and_both_softmaxes_agree(document):
    pairs = pairs_of(document)
    assert pairs.spans[pairs.firsts].tolist() == list(range(FIRST_SPAN, FIRST_SPAN + len(document.spans)))
    assert pairs.features.shape[1] == FEATURES and 0 <= pairs.features.min() <= pairs.features.max() < BUCKETS
    assert len(set(zip(pairs.spans, pairs.candidates, strict=True))) == len(pairs.spans)
    assert (pairs.spans != pairs.candidates).all()
    torch.manual_seed(0)
    layer = OwnerLayer(4, 4, FIRST_SPAN + len(LABELS), 1, FEATURES, BUCKETS).eval().requires_grad_(False)
    vectors = torch.cat([torch.zeros(FIRST_SPAN, 4), torch.randn(len(document.spans), 4)])
    scores = layer(
        vectors[np.stack([pairs.spans, pairs.candidates], 1)], *map(torch.tensor, (pairs.labels, pairs.features))
    )
    rows = pairs.spans - FIRST_SPAN
    in_training = pair_scores(layer, vectors[FIRST_SPAN:], pairs).exp()[rows, np.arange(len(rows)) - pairs.firsts[rows]]
    assert probabilities(scores.numpy(), pairs) == pytest.approx(in_training.numpy(), abs=1e-5)


@given(DOCUMENTS, st.integers(0, 99))
def test_any_scores_give_each_thing_one_subject(document, seed):
    pairs, spans = pairs_of(document), [replace(span, thing=None, links=[]) for span in document.spans]
    scores = 4 * np.random.default_rng(seed).normal(size=pairs.allowed.shape)
    decode(document, spans, pairs, scores)
    subjects = {(item.thing, item.subject) for span in spans for item in (span, *span.links) if item.thing is not None}
    assert len(subjects) == len(dict(subjects)) and dict(subjects).get(0, document.title) == document.title
    assert {subject for _, subject in subjects} <= {document.title, *(s.text for s in spans if s.label == "实体")}
    assert all(link.thing != span.thing and 0 <= link.confidence <= 1 for span in spans for link in span.links)


def test_pairs_grow_with_the_spans_and_reach_any_distance():
    names = [(f"X-{number}", "实体", number) for number in range(2000)]
    document = written(*names, "很远。" * 5000, ("法国", "国家", 0))
    pairs = pairs_of(document)
    assert len(pairs.spans) < 40 * len(document.spans)
    assert {FIRST_SPAN, FIRST_SPAN + 1999} <= set(pairs.candidates[pairs.spans == pairs.spans[-1]])


def test_the_right_pairs_decode_to_the_labels():
    document = written(
        *(("X-1", "实体", 1), "可带", ("飞鱼导弹", "实体", 2, Link("搭载", 1)), "。", ("X-1战斗机", "实体", 1)),
        *("绰号", ("山猫", "别名", 1), "，", ("山猫", "实体", 1), "由", ("法国", "国家", 1), "研制。"),
        *("本机", ("1990年", "首飞时间", 0), "首飞。"),
        title="云杉-9",
    )
    pairs, spans = pairs_of(document), [replace(span, thing=None, links=[]) for span in document.spans]
    scores = 20.0 * right_pairs(document, document.spans, pairs, ROLES, True)
    decode(document, spans, pairs, scores)
    assert [span.thing for span in spans] == [span.thing for span in document.spans]
    assert [span.subject for span in spans] == ["X-1战斗机", "飞鱼导弹", *["X-1战斗机"] * 4, "云杉-9"]
    assert [span.links for span in spans if span.links] == [[Link("搭载", 1, "X-1战斗机", 0.9)]]


def test_the_evidence_tells_repeats_rivals_and_plans():
    document = written(
        *(("X-1", "实体", 1), "是", ("美国", "国家", 1), "造的。", "很远。" * 200, ("美", "国家", 1), "军与"),
        *(("法国", "国家", 1), "都有。", ("X-1", "实体", 1), "计划于", ("2030年", "首飞时间", 1), "首飞。"),
    )
    pairs = pairs_of(document)
    rows = decode(document, document.spans, pairs, 20.0 * right_pairs(document, document.spans, pairs, ROLES, True))
    flags = [(row.repeats > 0, row.rivals > 0, row.depth > 0, row.is_hedged) for row in rows]
    assert flags == [(1, 0, 0, 0), (1, 0, 1, 0), (0, 1, 1, 0), (0, 0, 0, 1)]


def test_what_the_labels_leave_open_is_not_learned():
    document = written(("X-1", "实体", 1), ("法国", "国家", None), ("1990年", "首飞时间", 0), title="云杉-9")
    document.doubts = [Doubt(0, 3, ("搭载",))]
    pairs = pairs_of(document)
    owning, relation = right_pairs(document, document.spans, pairs, ROLES, True).T
    assert list(zip(pairs.spans[owning], pairs.candidates[owning], strict=True)) == [(2, NOTHING), (4, TITLE)]
    assert not relation[pairs.spans == 2].any()
    assert not right_pairs(document, document.spans, pairs, ROLES, False)[pairs.spans == 4, 0].any()


def test_bert_without_padding_gives_what_it_gives_with_it(tiny_encoder):
    bert = transformers.AutoModel.from_pretrained(tiny_encoder).eval()
    ids = torch.randint(5, 50, (3, 9), generator=torch.Generator().manual_seed(0))
    mask = torch.arange(9) < torch.tensor([[9], [2], [5]])
    torch.testing.assert_close(encode_unpadded(bert, ids, mask)[mask], bert(ids, mask)[0][mask])


def test_calibration_finds_the_true_weights():
    generator, truth = np.random.default_rng(0), np.array([0.6, -0.8])
    inputs = np.stack([generator.normal(2, 3, 5000), np.ones(5000)], axis=1)
    is_right = generator.random(5000) < 1 / (1 + np.exp(-inputs @ truth))
    assert logistic_regression(inputs, is_right, np.array([1.0, 0.0]), np.ones(2)) == pytest.approx(truth, abs=0.1)
    assert logistic_regression(inputs, is_right, np.array([1.0, 0.0]), np.array([1e9, 1]))[0] == pytest.approx(1, 1e-3)


def news(seed):
    """The date is of the first aircraft, which is not the last one named, and the missile of the second."""
    generator = random.Random(seed)
    first, second = (f"{letter}-{generator.randint(1, 30)}" for letter in generator.sample("FBAC", 2))
    date, missile = (f"{generator.randint(1980, 1990)}年", "首飞时间", 1), ("响尾蛇", "实体", 3, Link("搭载", 2))
    return written((first, "实体", 1), "与", (second, "实体", 2), "不同。前者于", date, "首飞，后者装有", missile)


@pytest.fixture(scope="module")
def corrected(tmp_path_factory, run, model):
    folder = tmp_path_factory.mktemp("owners")
    for name, seeds in {"train": range(150), "test": range(300, 340)}.items():
        write_records(folder / f"{name}.jsonl", map(news, seeds))
    rates = ["--encoder-rate", 6e-3, "--head-rate", 2e-2, "--batch-tokens", 256, "--tuning-epochs", 4]
    run("train", "fit", folder / "train.jsonl", "--start-from", model, "-o", folder / "model", *rates)
    return folder


@pytest.mark.parametrize("device", [[], ["--device", "cpu"]])
def test_corrections_teach_owners_and_links(run, corrected, device):
    scores = json.loads(
        run("train", "evaluate", corrected / "model", corrected / "test.jsonl", "--facts", "--json", *device)
    )
    assert scores["首飞时间"]["f1"] > 0.9 and scores["搭载"]["f1"] > 0.9
    assert json.loads((corrected / "model/model.json").read_text("utf-8"))["calibration"] != list(USUAL_WEIGHTS)


def test_a_student_learns_owners_and_links(run, corrected):
    shape = ["--width", 48, "--epochs", 90, "--rate", 0.025]
    run("train", "distill", corrected / "model", "--text", corrected / "train.jsonl", "-o", corrected / "small", *shape)
    scores = json.loads(run("train", "evaluate", corrected / "small", corrected / "test.jsonl", "--facts", "--json"))
    assert scores["首飞时间"]["f1"] > 0.8 and scores["搭载"]["f1"] > 0.8


def test_the_default_floor_is_the_models(corrected):
    extractor, text = wuku.load(corrected / "model"), "1985年首飞，与响尾蛇不同。前者装有F-1，后者在B-2与1981年。" * 3
    everything, sure = (extractor.extract(text, floor)[0].facts for floor in (0, None))
    assert set(sure) == {fact for fact in everything if fact.confidence >= extractor.min_confidence}
    assert extractor.min_confidence > 0
