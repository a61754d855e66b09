"""`train evaluate` on facts and summaries, and its agreement with the scorers that come with the public data."""

import json
import random
import runpy
from dataclasses import replace

import pytest

import wuku
from train.fact_scoring import FLOORS, score_facts, score_floors
from train.summary_scoring import score_summaries
from wuku.corpora import read_corpus
from wuku.io.jsonl import write_records
from wuku.records import Document, Fact, Link, Span, Triple

ADDED = ["使用国", "造价", "舷号", "搭载", "前型", "舰级"]
GROUPS = ["--group", f"added={','.join(ADDED)}", "--rest", "core"]
TEXT = "云杉-20战斗机又称松鸦，由前苏联研制，1985年首飞，可挂载青石-3导弹。该导弹1990年服役。"


def span(text, label, thing, *links):
    return Span(TEXT.index(text), TEXT.index(text) + len(text), text, label, thing=thing, links=list(links))


SPANS = [
    span("云杉-20战斗机", "实体", 0),
    span("松鸦", "别名", 0),
    span("前苏联", "国家", 0),
    span("1985年", "首飞时间", 0),
    span("青石-3导弹", "实体", 1, Link("搭载", 0)),
    span("1990年", "服役时间", 1),
]
DOCUMENT = Document("1", "云杉-20", TEXT, SPANS)


def test_a_fact_counts_once_under_any_name_of_its_thing(table):
    triples = [
        Triple("松鸦", "国家", "苏"),
        Triple("云杉20", "国家", "苏联"),
        Triple("云杉-20战斗机", "搭载", "青石-3"),
        Triple("云杉-20战斗机", "服役时间", "1990年"),
    ]
    scores = score_facts([DOCUMENT], [triples], table, {"dates": {"首飞时间", "服役时间"}, "unused": {"造价"}})
    assert scores["overall"] == {"precision": 2 / 3, "recall": 2 / 5, "f1": 0.5, "support": 5}
    assert (scores["dates"]["f1"], scores["dates"]["support"], scores["unused"]["support"]) == (0, 2, 0)


def test_a_fact_falls_in_the_band_of_its_surest_statement(table):
    facts = [Fact("松鸦", "国家", "苏", confidence=c) for c in (0.92, 0.35)] + [
        Fact("松鸦", "长度", "3米", confidence=0.5)
    ]
    rows = {row.floor: row for row in score_floors([DOCUMENT], [facts], table)}
    assert [rows[floor].precision for floor in (0.5, 0.6, 0.95)] == [0.5, 1, 0]
    assert [rows[floor][-2:] for floor in (0.3, 0.5, 0.9)] == [(0, None), (1, 0), (1, 1)]


def test_summaries_score_only_the_files_labels_and_facts_need_the_title(table):
    found = [replace(item, subject="云杉-20") for item in (SPANS[0], SPANS[2], SPANS[5], span("研制", "造价", 0))]
    found.append(replace(SPANS[3], subject="青石-3导弹"))
    scores = score_summaries([DOCUMENT], [found], table)
    assert [scores[row]["precision"] for row in ("names", "attributes", "facts", "overall")] == [1, 1, 0.5, 1]
    assert [scores[row]["recall"] for row in ("names", "attributes", "facts", "overall")] == [0.5, 0.75, 1 / 3, 4 / 6]


@pytest.mark.parametrize(
    "options, message",
    [
        (["--facts", "--summaries"], "choose one"),
        (["--group", "a=国家"], "need --facts"),
        (["--min-confidence", 0.5], "needs --facts"),
        (["--facts", "--by-confidence", "--min-confidence", 0], "every floor"),
        (["--facts", "--rest", "a"], "needs --group"),
        (["--facts", "--group", "国家"], "is not NAME=LABEL"),
        (["--facts", "--group", "a=国家，国籍"], "'国籍'"),
        (["--facts", "--group", "a=国家", "--rest", "a"], "another name"),
        (["--summaries"], "about a title"),
    ],
)
def test_options_that_cannot_be_met_are_refused(run, tmp_path, options, message):
    write_records(tmp_path / "labelled.jsonl", [replace(DOCUMENT, title=None)])
    assert message in run("train", "evaluate", "equipment", tmp_path / "labelled.jsonl", *options, fails=True)


def assert_same(ours, theirs):
    ours = {"all" if name == "overall" else name: list(row.values()) for name, row in ours.items()}
    assert ours.keys() == theirs.keys()
    for name, row in theirs.items():
        assert ours[name] == pytest.approx(list(row.values()), abs=1e-12), name


def scorer(shared_data, name):
    return runpy.run_path(str(shared_data.parent / "tools" / f"{name}.py"))[name]


def first_lines(source, count, folder):
    (folder / source.name).write_bytes(b"".join(source.read_bytes().splitlines(keepends=True)[:count]))
    return folder / source.name


@pytest.mark.parametrize("name", ["news", "articles", "sections", "summaries"])
def test_jumbled_facts_score_as_with_the_datas_scorer(shared_data, read_json, table, name):
    path, generator = shared_data / f"documents/{name}-train.jsonl", random.Random(0)
    documents, rows, predictions = read_corpus(path), [], []
    for document in documents:
        words = [item.text for item in document.spans] + ["我国", "蘇聯", "不存在"]
        names = {item.thing: item.text for item in document.spans if item.label == "实体"}
        stated = [(item.thing, item.label, item.text) for item in document.spans if item.label != "实体"]
        stated += [(link.thing, link.relation, item.text) for item in document.spans for link in item.links]
        triples = []
        for thing, label, text in stated:
            subject, other = names.get(thing, document.title or "无名"), generator.choice(words)
            subject = generator.choice([subject, subject, subject[:4], other])
            triples.append(Triple(subject, label, generator.choice([text, text, text, other])))
        predictions.append(triples)
        rows += [{"document": document.id, "subject": s, "attribute": a, "text": t} for s, a, t in triples]
    ours = score_facts(documents, predictions, table, {"core": set(table.by_name) - set(ADDED), "added": ADDED})
    assert 0.3 < ours["overall"]["f1"] < 0.9
    assert_same(ours, scorer(shared_data, "score_facts")(read_json(path), rows))


def test_the_command_agrees_with_the_datas_scorer_of_facts(run, shared_data, read_json, tmp_path):
    path = first_lines(shared_data / "documents/news-train.jsonl", 30, tmp_path)
    facts = list(map(json.loads, run("wuku", "extract", "equipment", path, "--format", "facts").splitlines()))
    theirs = scorer(shared_data, "score_facts")(read_json(path), facts)
    assert_same(json.loads(run("train", "evaluate", "equipment", path, "--facts", "--json", *GROUPS)), theirs)
    floors = json.loads(run("train", "evaluate", "equipment", path, "--facts", "--by-confidence", "--json"))
    assert floors[FLOORS.index(wuku.load("equipment").min_confidence)]["f1"] == pytest.approx(theirs["all"]["f1"])


def test_the_command_agrees_with_the_datas_scorer_of_summaries(run, shared_data, read_json, tmp_path):
    path = first_lines(shared_data / "equipment/reference.jsonl", 100, tmp_path)
    documents = list(map(json.loads, run("wuku", "extract", "equipment", path).splitlines()))
    theirs = scorer(shared_data, "score")(read_json(path), documents)
    assert_same(json.loads(run("train", "evaluate", "equipment", path, "--summaries", "--json")), theirs)
