"""The keeper's work: decisions, corrections, and the audit of news."""

import json

import pytest

from wuku.corpora.formats import read_corpus
from wuku.knowledge import KnowledgeBase

HEADER = "decision,name,attribute,value\n"
ENTRY = {"title": "歼-99战斗机", "infobox": {"产国": "中国", "机长": "17米", "空重": "9吨", "制造商": "沈阳飞机公司"}}


def article(number, subject, text, *values, **fields):
    places = [(label, text.index(words), len(words)) for label, words in [("实体", subject), *values]]
    spans = [
        {"start": start, "end": start + size, "label": label, "subject": subject, "thing": 1, "confidence": 0.9}
        for label, start, size in places
    ]
    return {"id": number, "text": text, "spans": spans} | fields


NEWS = [
    article(
        "a",
        "歼-99",
        "歼-99由沈飞研制，全长21米，2011年首飞。",
        ("研制单位", "沈飞"),
        ("长度", "21米"),
        ("首飞时间", "2011年"),
        date="2021-03-01",
    ),
    article(
        "b", "歼99战机", "歼99战机最大起飞重量25吨，机长17.2米。", ("重量", "25吨"), ("长度", "17.2米"), date="2021/4/6"
    ),
    article("c", "云雀无人机", "云雀无人机航程900公里。", ("航程", "900公里")),
]


@pytest.fixture
def files(write_lines):
    return write_lines("entries.jsonl", ENTRY), write_lines("news.jsonl", *NEWS)


def test_same_and_different(groups):
    assert len(groups("歼-99", "云雀战斗机", decisions=[("same", "歼99", "", "云雀战斗机")])) == 1
    assert len(groups("歼-99", "歼-99战斗机", decisions=[("different", "歼-99", "", "歼-99战斗机")])) == 2
    names = "歼-99“云雀”战斗机", "“云雀”战斗机"
    assert len(groups(*names, decisions=[("different", names[0], "", names[1])])) == 2


def test_decisions_apply_at_every_merge_and_survive_a_rebuild(run, files, tmp_path):
    store, decisions = tmp_path / "kb.sqlite", tmp_path / "decisions.csv"

    def values(attribute):
        return [(item["value"], item["status"]) for item in KnowledgeBase(store).show("歼-99")["attributes"][attribute]]

    run("wuku", "merge", *files, "-o", store)
    undecided = values("长度")
    rows = "reject,歼-99,长度,1700厘米\nset,歼-99,国家,法国\nset,歼-99,空重,11吨\n"
    rows += "same,歼-99,,云雀无人机\nreject,歼-99,研制单位,沈飞\n"
    decisions.write_bytes((HEADER + rows).replace(",", ";").replace("\n", "\r\n").encode("gbk"))
    run("wuku", "merge", "-o", store)
    decisions.rename(tmp_path / "moved.csv")
    for again in ((), (*files, "--overwrite"), (store, "--overwrite")):
        run("wuku", "merge", *again, "-o", store)
        assert values("长度")[-1] == (17.2, "rejected")
        assert values("国家") == [("法国", "leading"), ("中国", "disputed")]
        assert values("重量") == [(11000, "leading"), (25000, "other"), (9000, "disputed")]
        assert values("航程") == [(900, "leading")] and values("研制单位") == [("沈阳飞机公司", "rejected")]
    assert not KnowledgeBase(store).find("国家=中国").total
    decisions.write_text(HEADER)
    run("wuku", "merge", "-o", store)
    assert values("长度") == undecided and KnowledgeBase(store).summary()["things"] == 2


@pytest.mark.parametrize(
    ("rows", "problem"),
    [
        ("join,甲,,乙", "line 2: the decision 'join'"),
        ("same,甲,,", "takes two names"),
        ("different,歼-99,,歼99", "spelt alike"),
        ("set,歼-99,长度,很长", "cannot be read"),
        ("set,歼-99,首飞时间,11 Jan 2011", "cannot be read"),
        ("same,甲,,乙\ndifferent,乙,,甲", "line 3: undoes the decision on line 2"),
    ],
)
def test_a_bad_decision_is_named(run, files, tmp_path, rows, problem):
    (tmp_path / "decisions.csv").write_text(HEADER + rows, "utf-8")
    assert problem in run("wuku", "merge", *files, "-o", tmp_path / "kb.sqlite", fails=True)


def test_a_decision_that_applies_to_nothing_is_reported(merged):
    with pytest.warns(UserWarning) as notes:
        merged(
            ("歼-99", "长度", "17米"), decisions=[("reject", "歼-99", "长度", "18米"), ("set", "歼-98", "长度", "1米")]
        )
    assert sorted(str(note.message).split(", ")[1][:18] for note in notes) == [
        "line 2: 歼-99 has n",
        "line 3: no records",
    ]


def test_judged_facts_become_corrections(run, files, tmp_path):
    store, output = tmp_path / "kb.sqlite", tmp_path / "corrections.jsonl"
    run("wuku", "merge", *files, "-o", store)
    assert "no decision" in run("wuku", "merge", store, "-o", output, "--format", "corrections", fails=True)
    (tmp_path / "decisions.csv").write_text(
        HEADER + "reject,歼-99,长度,21米\naccept,云雀无人机,航程,900公里\n", "utf-8"
    )
    run("wuku", "merge", store, "-o", output, "--format", "corrections")
    spans = {document.id: [(span.text, span.thing) for span in document.spans] for document in read_corpus(output)}
    assert spans == {"a": [("歼-99", 1), ("沈飞", 1), ("2011年", 1)], "c": [("云雀无人机", 1), ("900公里", 1)]}


def test_news_is_new_confirmed_or_contradicted_whether_or_not_it_is_merged(run, files, tmp_path):
    store = tmp_path / "kb.sqlite"

    def audit(*options):
        lines = run("wuku", "audit", files[1], store, *options).splitlines()
        return [(item["kind"], item["text"], item["known"]) for item in map(json.loads, lines)]

    for file in files:
        run("wuku", "merge", file, "-o", store)
        before = store.read_bytes()
        assert audit() == [
            ("contradicted", "21米", "17 m"),
            ("new", "900公里", None),
            ("new", "25吨", "9000 kg (空)"),
            ("new", "2011年", None),
            ("confirmed", "沈飞", "沈阳飞机公司"),
            ("confirmed", "17.2米", "17 m"),
        ]
        assert store.read_bytes() == before
    assert [text for _, text, _ in audit("--since", "2021-04")] == ["25吨", "17.2米"]
    assert audit("--since", "2022") == []
    assert "is not a date" in run("wuku", "audit", files[1], store, "--since", "上周", fails=True)
    run("wuku", "audit", files[1], store, "-o", tmp_path / "news.tsv")
    assert "contradicted\t歼-99" in (tmp_path / "news.tsv").read_text("utf-8").replace("歼99战机", "歼-99")
