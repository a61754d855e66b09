import json
import random
import shutil
from dataclasses import replace

import pytest

from annotate.corpus import Corpus
from annotate.distant.composing import Composer
from annotate.distant.labeller import DistantLabeller
from annotate.sentences import pack_sentences
from annotate.templates import TemplateWriter
from wuku.corpora import read_corpus
from wuku.io.jsonl import write_records
from wuku.records import Document, Entry, Link, Span

ENTRIES = [
    Entry(
        "1",
        "F-77战斗机",
        [("产国", "美国"), ("最大航程", "3210千米"), ("机长", "15.5米"), ("翼展", "9米"), ("前型/级", "F-70战斗机")],
        ["F-77战斗机是美国研制的战斗机，1990年首飞。", "F-70战斗机比它小。"],
    ),
    Entry("2", "苏-88战斗机", [("产国", "俄罗斯"), ("机长", "21米")], ["苏-88战斗机是俄罗斯研制的，2001年服役。"]),
    Entry("3", "歼-66战斗机", [("产国", "中国"), ("机高", "5米")], ["歼-66战斗机是中国研制的，2009年首飞。"]),
]


@pytest.fixture(scope="module")
def entries(tmp_path_factory):
    path = tmp_path_factory.mktemp("distant") / "entries.jsonl"
    write_records(path, ENTRIES)
    return path


@pytest.fixture(scope="module")
def corpus(entries):
    return Corpus([entries], "equipment", "context")


@pytest.fixture(scope="module")
def labeller(corpus):
    return DistantLabeller(corpus.readers, corpus.entries, corpus.labeller)


def facts(document):
    names = {0: document.title} | {span.thing: span.text for span in reversed(document.spans) if span.label == "实体"}
    values = {(names.get(span.thing), span.label, span.text) for span in document.spans if span.label != "实体"}
    return values | {(names[link.thing], link.relation, span.text) for span in document.spans for link in span.links}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("美军F-77昨天起飞。", {("F-77", "国家", "美")}),
        ("据法国媒体报道，埃及空军的F-77昨天起飞。", {("F-77", "使用国", "埃及")}),
        ("美国空军的F-77拦截了俄罗斯苏-88。", {("F-77", "国家", "美国"), ("苏-88", "国家", "俄罗斯")}),
        ("F-77一次能飞3210千米。", {("F-77", "航程", "3210千米")}),
        ("苏-88比F-77大。", set()),
        ("苏-88已经交付。该机全长21.9米。", {("苏-88", "长度", "21.9米")}),
        ("F-77可携带AIM-55导弹和AGM-44导弹。", {("F-77", "搭载", "AIM-55导弹"), ("F-77", "搭载", "AGM-44导弹")}),
        ("歼-66是在苏-88的基础上研制的。", {("歼-66", "前型", "苏-88")}),
        ("“青松”级驱逐舰“白桦”号昨天靠港。", {("“白桦”号", "舰级", "“青松”级驱逐舰")}),
    ],
)
def test_text_is_labelled_from_all_infoboxes(labeller, text, expected):
    assert facts(labeller.label_texts([Document(1, None, text)])[0]) == expected


@pytest.mark.parametrize(
    "text",
    [
        "F-77原定于2030年退役。",
        "据传，F-77的最大速度达到4马赫。",
        "据英国媒体报道，F-77出了故障。",
        "法国总统今天访问日本。",
    ],
)
def test_plans_rumours_sources_and_bystanders_are_certain_negatives(labeller, text):
    document = labeller.label_texts([Document(1, None, text)])[0]
    assert not facts(document) and not document.doubts


def test_a_value_with_two_possible_owners_has_none(labeller):
    document = labeller.label_texts([Document(1, None, "观众依次参观了F-77、苏-88，最大速度达到2马赫。")])[0]
    assert [span.thing for span in document.spans] == [1, 2, None]


def test_only_a_name_stays_as_the_title(labeller):
    titles = [
        labeller.label_texts([Document(1, title, "它来了。")])[0].title
        for title in ("F-77战斗机", "新机来了，专家点评")
    ]
    assert titles == ["F-77战斗机", None]


def test_an_infobox_gives_links(labeller, corpus):
    assert ("F-77战斗机", "前型", "F-70战斗机") in facts(labeller.with_owners([corpus.labeller.label(ENTRIES[0])])[0])


def test_a_teacher_is_followed_where_sure_or_confirmed_and_overruled_where_wrong(labeller, table):
    text = "据英国媒体报道，F-77长15.5米，高7米，宽8米，装有AIM-55，原定于2030年退役。"

    def span(words, label, confidence, thing=1, **fields):
        start = text.index(words)
        subject = "F-77" if thing == 1 else words
        return Span(start, start + len(words), words, label, subject, confidence, thing=thing, **fields)

    spans = [
        span("英国", "国家", 0.9),
        span("F-77", "实体", 0.9),
        span("15.5米", "长度", 0.3),
        span("7米", "高度", 0.3),
    ]
    spans += [span("8米", "宽度", 0.9), span("AIM-55", "实体", 0.9, 2, links=[Link("搭载", 1, "F-77", 0.8)])]
    spans += [span("2030年", "退役时间", 0.9)]
    document = labeller.label_taught([Document(1, None, text, spans)], table.by_name.keys())[0]
    assert facts(document) == {("F-77", "长度", "15.5米"), ("F-77", "宽度", "8米"), ("F-77", "搭载", "AIM-55")}
    assert [(text[start:end], labels) for start, end, labels in document.doubts] == [("7米", ("高度",))]


def test_the_rules_supply_what_a_teacher_does_not_know(labeller):
    taught = Document(1, None, "苏-88全长22米。", [Span(0, 4, "苏-88", "实体", "苏-88", 0.9, thing=5)])
    assert facts(labeller.label_taught([taught], {"实体"})[0]) == {("苏-88", "长度", "22米")}


@pytest.mark.parametrize("seed", range(20))
def test_composed_documents_keep_each_value_with_its_entry(labeller, corpus, table, seed):
    generator = random.Random(seed)
    entries = [replace(entry, paragraphs=entry.paragraphs[:1]) for entry in ENTRIES]
    documents = labeller.with_owners(corpus.labeller.label_all(entries))
    openings = list(zip(entries, map(pack_sentences, documents), strict=True))
    composer = Composer(corpus.readers, TemplateWriter(corpus.readers, generator), generator)
    [document] = composer.compose(openings, 1000)
    stated = {entry.title: entry.text + str(entry.infobox) for entry in entries}
    assert all(document.text[span.start : span.end] == span.text for span in document.spans)
    assert len({name for name, _, _ in facts(document)}) > 1
    assert all(value in stated[name] for name, _, value in facts(document))


def build(run, entries, folder, *options):
    printed = run("annotate", "build-dataset", entries, "-o", folder, "--held-out", 0, *options)
    return printed, read_corpus(folder / "train.tsv")


def test_texts_join_the_dataset_as_whole_documents(run, entries, tmp_path):
    (tmp_path / "a.txt").write_text("苏-88已经交付。\n\n该机全长21.9米。\n", "gbk")
    (tmp_path / "b.csv").write_text("标题,正文\n新机来了，专家点评,美军F-77昨天起飞。\n", "utf-8")
    _, documents = build(run, entries, tmp_path / "d", "--text", tmp_path / "a.txt", tmp_path / "b.csv")
    assert [document.title for document in documents] == [*(entry.title for entry in ENTRIES), None, None]
    assert documents[0].text == ENTRIES[0].text and documents[3].text == "苏-88已经交付。\n该机全长21.9米。"
    assert [facts(document) for document in documents[3:]] == [{("苏-88", "长度", "21.9米")}, {("F-77", "国家", "美")}]


def test_the_richest_passages_are_kept_with_their_owners(run, entries, tmp_path):
    filler = "".join(f"这是第{number}句没有内容的话。" for number in range(40))
    texts = [f"{filler}\n苏-88已经交付。该机全长21.9米。", filler.replace("内容", "意思")]
    (tmp_path / "t.jsonl").write_text("\n".join(json.dumps({"text": text}) for text in texts))
    printed, documents = build(run, entries, tmp_path / "d", "--text", tmp_path / "t.jsonl", "--text-size", 100)
    assert sum(len(document.text.replace("\n", "")) for document in documents[3:]) <= 100
    assert facts(documents[3]) == {("苏-88", "长度", "21.9米")} and "not among the richest" in printed


def test_composing_can_be_switched_off(run, sample, dataset, tmp_path):
    run("annotate", "build-dataset", sample, "-o", tmp_path / "d", "--no-compose")
    composed = [[d for d in read_corpus(f / "augment.tsv") if "+" in str(d.id)] for f in (dataset, tmp_path / "d")]
    assert composed[0] and not composed[1]


def test_an_older_dataset_is_replaced_and_edited_owners_are_not(run, entries, repository, tmp_path):
    folder = shutil.copytree(repository / "tests/stored/dataset-1", tmp_path / "d")
    build(run, entries, folder)
    build(run, entries, folder)
    (folder / "train.sentences.jsonl").write_text("{}")
    assert "was edited" in run("annotate", "build-dataset", entries, "-o", folder, fails=True)


def test_a_model_can_teach(run, entries, repository, tmp_path):
    text = "轰-9不是运-8。前者由美国研制，后者装有山猫导弹，即运-8飞机。"
    options = ["--text", text, "--teacher", repository / "tests/stored/model-3"]
    taught, ruled = (
        build(run, entries, tmp_path / name, *rest)[1][-1]
        for name, rest in zip("ab", (options, options[:2]), strict=True)
    )
    assert {("轰-9", "国家", "美国"), ("运-8", "搭载", "山猫导弹")} <= facts(taught) - facts(ruled)


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        (["--teacher", "equipment"], "--text"),
        (["--text", "歼-66来了。", "--rule", "paper"], "takes no --text"),
        (["--text", "missing.txt"], "missing.txt: does not exist"),
    ],
)
def test_options_that_cannot_work_are_refused(run, entries, tmp_path, options, problem):
    assert problem in run("annotate", "build-dataset", entries, "-o", tmp_path / "d", *options, fails=True)
    assert not (tmp_path / "d").exists()
