"""Adding to a store: in any order, twice, after a fault, and after a change of table."""

import json
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wuku.knowledge import KnowledgeBase
from wuku.knowledge.exports import all_records

NAMES = [
    "59式",
    "59式坦克",
    "59式手枪",
    "59式改坦克",
    "F-22",
    "F-22A",
    "F-22“猛禽”战斗机",
    "猛禽",
    "ZTQ-15",
    "15式坦克",
]
NAMES += ["“猛禽”-2", "F-22A“猛禽”", "😀", "辽宁号", "辽宁级", "级", "沈阳飞机公司"]
STATED = [(attribute, name) for attribute in ("别名", "搭载") for name in NAMES[1::2]]
STATED += [("外文名", "Raptor"), ("国家", "美国"), ("国家", "中国"), ("类型", "坦克"), ("重量", "很重")]
STATED += [("研制单位", name) for name in ("沈飞", "沈阳飞机公司", "波音", "波音飞机公司", "波音防务公司")]
STATED += [("研制单位", name) for name in ("马克西莫夫设计局", "马克莫夫飞机设计局", "青石重工长崎船厂", "长崎船厂")]
STATED += [("首飞时间", text) for text in ("1989年", "1989年3月", "1989年4月1日", "同年8月")]
DECISIONS = [
    ("same", "猛禽", "", "辽宁号"),
    ("different", "F-22", "", "F-22“猛禽”战斗机"),
    ("set", "ZTQ-15", "国家", "法国"),
]


def dump(database):
    return list(database.iterdump())


@pytest.mark.filterwarnings("ignore::wuku.errors.WukuWarning")
@settings(max_examples=60)
@given(
    st.lists(st.tuples(st.integers(0, 5), st.sampled_from(NAMES), st.sampled_from(STATED)), min_size=8, unique=True),
    st.lists(st.sampled_from(DECISIONS), unique=True),
    st.randoms(),
)
def test_neither_order_nor_batches_nor_repeats_matter_and_no_fact_is_lost(build, rows, decisions, generator):
    statements = [(document, name, *stated) for document, name, stated in rows]
    whole = build(statements, decisions=decisions)
    again = generator.sample(statements, len(statements)) + statements[:2]
    assert dump(build(*(again[start::4] for start in range(4)), decisions=decisions)) == dump(whole)
    kept = [
        (evidence["document"], evidence["subject"], attribute, evidence["text"])
        for record in all_records(whole)
        for attribute, values in record["attributes"].items()
        for value in values
        for evidence in value["evidence"]
    ]
    assert sorted(kept) == sorted(statements)


@given(
    st.text("歼-16DI式型级号舰“”()（）/ 毫米坦克公司三Ⅱ·😀\u200b\n", min_size=1), st.text("19年月吨.万(A ", min_size=1)
)
def test_any_name_and_value_are_kept(merged, name, text):
    rows = [(name, "重量", text), (name, "别名", name), (name, "研制单位", name), (name, "搭载", name + text)]
    rows += [(name, {"首飞时间": text, "制造商": name, "前型": name, text: "1"})]
    assert not name.strip() or sum(record["documents"] for record in merged(*rows)) == len(rows)


ENTRY = {"id": "1", "title": "歼-99战斗机", "url": "https://example.org/1", "infobox": [["机长", "17米"]]}
ENTRY |= {"paragraphs": ["机长17米。"]}


def article(number, text, value, **fields):
    span = {"start": text.index(value), "end": text.index(value) + len(value), "label": "长度", "subject": "歼-99"}
    return {"id": number, "text": text, "spans": [span | {"confidence": 0.9}]} | fields


def dumped(path):
    with closing(sqlite3.connect(path)) as database:
        return dump(database)


def test_evidence_names_its_title_address_and_date(run, write_lines, tmp_path):
    news = article("n1", "它长17米。", "17米", title="新机亮相", url="https://example.org/n", date="2021年4月6日")
    run("wuku", "merge", write_lines("e.jsonl", ENTRY), write_lines("n.jsonl", news), "-o", tmp_path / "库 1.sqlite")
    [value] = KnowledgeBase(tmp_path / "库 1.sqlite").show("歼99")["attributes"]["长度"]
    assert [
        [item[name] for name in ("source", "title", "url", "date", "key", "sentence")] for item in value["evidence"]
    ] == [
        ["infobox", "歼-99战斗机", "https://example.org/1", None, "机长", None],
        ["sentence", "新机亮相", "https://example.org/n", "2021-04-06", None, "它长17米。"],
    ]


def test_different_documents_with_one_id_stay_apart(run, write_lines, read_json, tmp_path):
    texts = [("它长17米。", "17米"), ("全长21米。", "21米")]
    row = {"subject": "歼-99", "attribute": "长度", "document": "1", "start": 2, "end": 5, "sentence_start": 0}
    forms = [article("1", *item) for item in texts], [row | {"sentence": text, "text": value} for text, value in texts]
    for records in forms:
        run("wuku", "merge", write_lines("f.jsonl", *records), "-o", tmp_path / "m.jsonl")
        [record] = read_json(tmp_path / "m.jsonl")
        assert (record["documents"], record["conflicts"]) == (2, ["长度"])


def test_a_file_twice_adds_nothing_and_a_bad_one_changes_nothing(run, write_lines, tmp_path):
    store, entries = tmp_path / "kb.sqlite", write_lines("e.jsonl", ENTRY)
    run("wuku", "merge", entries, "-o", store)
    before = dumped(store)
    run("wuku", "merge", entries, shutil.copy(entries, tmp_path / "f.jsonl"), "-o", store)
    bad = write_lines("bad.jsonl", article("2", "它长21米。", "21米"), {"id": "3"})
    assert "bad.jsonl, line 2" in run("wuku", "merge", bad, "-o", store, fails=True)
    assert dumped(store) == before
    assert sorted(path.name for path in tmp_path.glob("*kb*")) == ["kb.sqlite"]


KILLED = """
import os, signal, sys
from wuku.commands import main
from wuku.knowledge import building, database
database._CACHE_KILOBYTES = 1  # so that the changes have reached the disk
building.refill = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
main(sys.argv[1:])
"""


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs kill -9")
def test_a_killed_merge_leaves_the_store_as_it_was(run, write_lines, sample, tmp_path):
    store = tmp_path / "kb.sqlite"
    run("wuku", "merge", write_lines("e.jsonl", ENTRY), "-o", store)
    before = KnowledgeBase(store).summary(), dumped(store)
    assert subprocess.run([sys.executable, "-c", KILLED, "merge", sample, "-o", store]).returncode == -signal.SIGKILL
    assert (tmp_path / "kb.sqlite-wal").stat().st_size
    assert (KnowledgeBase(store).summary(), dumped(store)) == before
    run("wuku", "merge", sample, "-o", store)
    assert KnowledgeBase(store).summary()["things"] == 131


def test_a_store_never_replaces_another_file(run, write_lines, tmp_path):
    entries, other = write_lines("e.jsonl", ENTRY), tmp_path / "other.db"
    with closing(sqlite3.connect(other)) as database:
        database.execute("CREATE TABLE notes (text)")
    assert "--overwrite" in run("wuku", "merge", entries, "-o", other, fails=True)
    assert "is not a knowledge base" in run("wuku", "show", other, "歼-99", fails=True)
    assert "--overwrite" in run("wuku", "merge", write_lines("n.jsonl", ENTRY), "-o", entries, fails=True)
    run("wuku", "merge", entries, "-o", other, "--overwrite")
    assert "--overwrite" in run("wuku", "merge", entries, "-o", other, "--format", "records", fails=True)
    with closing(sqlite3.connect(other)) as database:
        database.execute("PRAGMA user_version = 2")
    for command in (("find", other), ("merge", entries, "-o", other)):
        assert "from a newer wuku" in run("wuku", *command, fails=True)
    other.write_bytes(other.read_bytes()[:5000].replace(b"\0\0\0\2\0\0\0\0wuku", b"\0\0\0\1\0\0\0\0wuku"))
    assert "malformed" in run("wuku", "find", other, fails=True)


def test_a_changed_table_applies_to_what_is_stored(run, write_lines, tmp_path):
    store, table = tmp_path / "kb.sqlite", tmp_path / "work/table"
    run("wuku", "merge", write_lines("e.jsonl", ENTRY | {"infobox": [["身长", "17米"]]}), "-o", store)
    assert list(KnowledgeBase(store).show("歼-99")["attributes"]) == ["身长"]
    run("wuku", "init", table.parent)
    (table / "attributes.csv").write_text(
        (table / "attributes.csv").read_text("utf-8").replace(",机长 ", ",身长 机长 ", 1), "utf-8"
    )
    run("wuku", "merge", "-o", store, "--table", table)
    run("wuku", "merge", write_lines("n.jsonl", article("2", "它长17米。", "17米")), "-o", store)
    assert [value["sources"] for value in KnowledgeBase(store).show("歼-99")["attributes"]["长度"]] == [2]


def test_stores_merge_and_export_with_relations_as_edges(run, write_lines, read_json, tmp_path):
    variant = {"title": "歼-99B战斗机", "infobox": {"武器装备": "2枚霹雳-15"}}
    files = write_lines("a.jsonl", ENTRY), write_lines("b.jsonl", variant)
    for file in files:
        run("wuku", "merge", file, "-o", file.with_suffix(".sqlite"))
    run("wuku", "merge", tmp_path / "b.sqlite", "-o", tmp_path / "a.sqlite")
    run("wuku", "merge", tmp_path / "a.sqlite", "-o", tmp_path / "stored.jsonl")
    run("wuku", "merge", *files, "-o", tmp_path / "direct.jsonl")
    assert read_json(tmp_path / "stored.jsonl") == read_json(tmp_path / "direct.jsonl")
    run("wuku", "merge", tmp_path / "a.sqlite", "-o", tmp_path / "kb.ttl")
    turtle = (tmp_path / "kb.ttl").read_text("utf-8")
    assert "entity:歼-99B战斗机 attribute:搭载 entity:霹雳-15 ." in turtle
    assert "entity:歼-99B战斗机 attribute:base entity:歼-99战斗机 ." in turtle


def test_another_domain_has_no_designations(run, write_lines, tmp_path):
    titles = "2012", "2012世界末日", "云杉大学", "云杉[2002年电影]", "云杉[2010年电影]"
    entries = write_lines("e.jsonl", *({"title": title, "infobox": {"产地": "中国"}} for title in titles))
    run("wuku", "merge", entries, "-o", tmp_path / "kb.sqlite", "--table", "crops")
    assert KnowledgeBase(tmp_path / "kb.sqlite").find("产地=中国").total == len(titles)


def test_a_store_of_format_1_answers_and_grows(run, repository, write_lines, tmp_path):
    store = shutil.copy(repository / "tests/stored/kb-1.sqlite", tmp_path)
    for documents in (2, 3):
        record = json.loads(run("wuku", "show", store, "云杉-20", "--json"))
        assert (record["name"], record["documents"]) == ("云杉-20战斗机", documents)
        assert [(item["value"], item["status"]) for item in record["attributes"]["长度"]] == [
            (20.4, "leading"),
            (31, "rejected"),
        ]
        assert run("wuku", "find", store, "研制单位=青石飞机公司", "长度>2000厘米").startswith("云杉-20战斗机")
        run(
            "wuku",
            "merge",
            write_lines("e.jsonl", {"id": "2", "title": "云杉-20战斗机", "infobox": {"乘员": "1人"}}),
            "-o",
            store,
        )
