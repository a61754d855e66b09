import csv
import json

import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st

from wuku.knowledge.claims import ClaimReader
from wuku.knowledge.merging import merge_claims
from wuku.records import Fact


@pytest.fixture(scope="module")
def reader():
    return ClaimReader.of_table("equipment")


def fact(document, subject, attribute, marked):
    """In `marked`, brackets set the value off from its sentence."""
    lead, _, rest = marked.rpartition("[")
    text, _, tail = rest.partition("]")
    return Fact(subject, attribute, text, None, None, 0.9, document, lead + text + tail, len(lead), len(lead + text), 0)


def merged(reader, *statements):
    """Each statement is a document of its own."""
    return merge_claims((reader.read(fact(number, *item)) for number, item in enumerate(statements)), reader)


def groups(reader, *names, aliases=()):
    statements = [(name, "乘员", "2人") for name in names] + [(name, "别名", alias) for name, alias in aliases]
    return {frozenset(record.names) for record in merged(reader, *statements)}


@pytest.mark.parametrize(
    "names",
    [
        ("歼-16", "歼16战机", "殲－16戰鬥機", "歼-16多用途战斗机"),
        ("F-22“猛禽”战斗机", "F-22", "“猛禽”战斗机"),
        ("辽宁号航空母舰", "“辽宁”号航母", "辽宁舰"),
        ("长征三号运载火箭", "长征3号火箭"),
        ("59式中型坦克", "59式坦克"),
    ],
)
def test_spellings_of_a_name_are_joined(reader, names):
    assert groups(reader, *names) == {frozenset(names)}


@pytest.mark.parametrize(
    "names",
    [
        ("歼-16", "歼-16D"),
        ("59式坦克", "59式改坦克", "59式手枪", "59式"),
        ("59式100毫米高射炮", "59式57毫米高射炮"),
        ("53式轻机枪", "53式重机枪"),
        ("尼米兹级航空母舰", "尼米兹号航空母舰", "尼米兹航母"),
        ("052型驱逐舰", "052型“青岛”号驱逐舰", "052型“哈尔滨”号驱逐舰"),
        ("F-22“猛禽”战斗机", "X-99“猛禽”战斗机", "“猛禽”战斗机"),
        ("“挑战者”主战坦克", "“挑战者”Ⅱ主战坦克"),
        ("直-9直升机", "直-9警用型直升机"),
        ("M1坦克", "M1卡宾枪"),
        ("日本90式坦克", "中国90式坦克"),
        ("约克城号航空母舰[CV-10]", "约克城号航空母舰（CV-5）"),
    ],
)
def test_other_things_stay_apart(reader, names):
    assert groups(reader, *names) == {frozenset([name]) for name in names}


def test_a_bare_number_is_settled_by_what_its_document_says(reader):
    statements = [("59式坦克", "乘员", "4人"), ("59式手枪", "口径", "9毫米"), ("59式", "类型", "半自动手枪")]
    records = merged(reader, *statements, ("59式", "长度", "6米"), ("59式", "长度", "0.2米"))
    assert {record.name: record.documents for record in records} == {
        "59式坦克": 1,
        "59式手枪": 2,
        "59式": 1,
        "59式 #2": 1,
    }


def test_an_alias_joins_one_step_and_never_a_variant_or_a_shared_name(reader):
    found = groups(reader, "ZTQ-15", aliases=[("15式轻型坦克", "ZTQ-15")])
    assert found == {frozenset(["15式轻型坦克", "ZTQ-15"])}
    assert len(groups(reader, "歼-16D", aliases=[("歼-16", "歼-16D")])) == 2
    assert len(groups(reader, "米-28“浩劫”", aliases=[("A-20", "浩劫")])) == 2
    assert len(groups(reader, "QX-700", aliases=[("AB-100", "QX-700"), ("CD-200", "QX-700")])) == 3
    chain = [f"{letter}Q-100" for letter in "ABCDEFGH"]
    assert max(map(len, groups(reader, *chain, aliases=list(zip(chain, chain[1:], strict=False))))) == 2


def test_translations_are_joined_by_their_foreign_name(reader):
    names = "“飓风”战斗机", "“哈里肯”战斗机"
    assert len(merged(reader, *((name, "外文名", "Hawker Hurricane") for name in names))) == 1
    assert len(merged(reader, ("F-4战斗机", "外文名", "Phantom"), ("FH-1战斗机", "外文名", "Phantom"))) == 2


@pytest.mark.parametrize(
    ("attribute", "texts", "values", "conflicting"),
    [
        ("重量", ["15吨", "15020千克", "1.5万公斤"], {15020: 3}, []),
        ("速度", ["时速[55公里]", "55千米/小时"], {55: 2}, []),
        ("首飞时间", ["1989年", "1989年11月11日", "80年代末"], {"1989-11-11": 3}, []),
        (
            "首飞时间",
            ["1989年", "1989年3月2日", "1989年11月11日"],
            {"1989": 1, "1989-03-02": 1, "1989-11-11": 1},
            ["1989-03-02", "1989-11-11"],
        ),
        ("建造时间", ["1962到1984年", "1963年"], {"1962/1984": 1, "1963": 1}, []),
        ("研制时间", ["[1980年]开始研制", "[1986年]定型"], {"1980": 1, "1986": 1}, []),
        ("研制时间", ["[1980年]定型", "[1986年]完成设计"], {"1980": 1, "1986": 1}, ["1980", "1986"]),
        ("重量", ["空重[9吨]", "最大起飞重量[20吨]"], {9000: 1, 20000: 1}, []),
        ("重量", ["空重[9吨]", "自重[12吨]"], {9000: 1, 12000: 1}, [9000, 12000]),
        ("射程", ["10-40公里", "35公里"], {(10, 40): 1, 35: 1}, []),
        ("国家", ["前蘇聯", "苏", "法国"], {"苏联": 2, "法国": 1}, []),
        ("研制单位", ["沈飞", "沈阳飞机公司", "成都飞机公司"], {"沈阳飞机公司": 2, "成都飞机公司": 1}, []),
        ("发动机", ["AL-31发动机", "AL-31F发动机"], {"AL-31发动机": 1, "AL-31F发动机": 1}, []),
    ],
)
def test_values(reader, attribute, texts, values, conflicting):
    [record] = merged(reader, *(("歼-99", attribute, text) for text in texts))
    found = record.attributes[attribute]
    keys = [tuple(item.value) if isinstance(item.value, list) else item.value for item in found]
    assert dict(zip(keys, (len(item.claims) for item in found), strict=True)) == values
    assert sorted(item.value for item in found if item.rivals) == conflicting


def test_two_values_in_one_document_are_no_conflict(reader):
    [record] = merge_claims((reader.read(fact(1, "歼-99", "长度", text)) for text in ("15米", "17米")), reader)
    assert len(record.attributes["长度"]) == 2 and not record.conflicts


NAMES = ["59式", "59式坦克", "59式手枪", "F-22", "F-22“猛禽”战斗机", "猛禽", "ZTQ-15", "15式坦克", "😀", "辽宁号", "级"]
STATED = [("别名", name) for name in NAMES] + [
    ("外文名", "Raptor"),
    ("国家", "美国"),
    ("国家", "中国"),
    ("类型", "坦克"),
]
STATED += [("首飞时间", text) for text in ("1989年", "1989年3月", "1989年4月1日", "同年8月")] + [("重量", "很重")]


@given(
    st.lists(st.tuples(st.integers(0, 5), st.sampled_from(NAMES), st.sampled_from(STATED)), unique=True), st.randoms()
)
def test_order_does_not_matter_and_no_fact_is_lost(reader, rows, generator):
    claims = [reader.read(fact(document, name, *stated)) for document, name, stated in rows]

    def outcome():
        records = merge_claims(claims, reader)
        return [(item.name, value.claims) for item in records for row in item.attributes.values() for value in row]

    first = outcome()
    generator.shuffle(claims)
    assert outcome() == first
    assert sorted(str(claim) for _, kept in first for claim in kept) == sorted(map(str, claims))


@given(st.text("歼-16D式型级号“”()[]/ 毫米坦克三Ⅱ😀\u200b\n", min_size=1), st.text("19年月吨.万(A ", min_size=1))
def test_any_name_and_value_are_kept(reader, name, text):
    rows = [
        (name, "重量", text),
        (name, "别名", name.replace("[", "")),
        (name, "首飞时间", text),
        (name, "研制单位", text),
    ]
    assert sum(record.documents for record in merged(reader, *rows)) == 4


@pytest.fixture
def extracted(tmp_path):
    paths = []
    for name, subject, weight in (("甲 1", "=歼-99", "9吨"), ("乙", "歼-98", "12吨"), ("丙", "歼98战机", "14吨")):
        span = {"start": 5, "end": 5 + len(weight), "label": "重量", "subject": subject, "confidence": 0.75}
        paths.append(tmp_path / f"{name}.jsonl")
        paths[-1].write_text(json.dumps({"id": "1", "text": f"😀。空重为{weight}。", "spans": [span]}) + "\n")
    return paths


def test_the_command_keeps_conflicts_with_their_evidence(run, read_json, extracted, tmp_path):
    run("wuku", "merge", *extracted, "-o", tmp_path / "a.jsonl")
    run("wuku", "merge", *reversed(extracted), extracted[0], "-o", tmp_path / "b.jsonl")
    assert (tmp_path / "a.jsonl").read_bytes() == (tmp_path / "b.jsonl").read_bytes()
    record = read_json(tmp_path / "a.jsonl")[1]
    assert record["conflicts"] == ["重量"] and record["documents"] == 2
    value = record["attributes"]["重量"][0]
    assert (value["value"], value["unit"], value["sense"], value["conflicts_with"]) == (12000, "kg", "空", [14000])
    place = {"sentence": "空重为12吨。", "start": 5, "end": 8, "sentence_start": 2, "confidence": 0.75}
    assert value["evidence"] == [
        {"file": str(extracted[1]), "document": "1", "subject": "歼-98", "text": "12吨"} | place
    ]


def test_tables_and_graphs(run, extracted, tmp_path):
    sheet = tmp_path / "m.csv"
    run("wuku", "merge", *extracted, "-o", sheet)
    rows = list(csv.DictReader(sheet.read_text("utf-8-sig").splitlines()))
    assert [(row["subject"], row["value"], row["conflicts_with"]) for row in rows] == [
        ("'=歼-99", "9000", ""),
        ("歼98战机", "12000", "14000"),
        ("歼98战机", "14000", "12000"),
    ]
    assert "--overwrite" in run("wuku", "merge", *extracted, "-o", sheet, fails=True)
    assert "both input and output" in run("wuku", "merge", *extracted, "-o", extracted[0], fails=True)
    run("wuku", "merge", *extracted, "-o", tmp_path / "m.ttl")
    graph = rdflib.Graph().parse(tmp_path / "m.ttl")
    weights = graph.objects(rdflib.URIRef("urn:wuku:entity:歼98战机"), rdflib.URIRef("urn:wuku:attribute:重量"))
    assert sorted(map(float, weights)) == [12000, 14000]
    run("wuku", "merge", *extracted, "-o", tmp_path / "graph", "--format", "neo4j")
    assert (tmp_path / "graph/nodes.csv").read_text("utf-8").count(",Entity,") == 2


def test_every_form_of_extraction_merges_alike(run, read_json, model, sample, tmp_path):
    results = []
    for name, form in (("d.jsonl", "documents"), ("f.jsonl", "facts"), ("f.csv", "csv")):
        run("wuku", "extract", model, sample, "-o", tmp_path / name, "--format", form)
        run("wuku", "merge", tmp_path / name, "-o", tmp_path / "merged.jsonl")
        results.append((tmp_path / "merged.jsonl").read_text("utf-8").replace(name, ""))
    assert results[0] == results[1] == results[2] and len(read_json(tmp_path / "merged.jsonl")) > 5


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("", "has no facts"),
        ('{"id": "1", "text": "甲"}', "line 1: is neither a fact"),
        ('\n{"text": "甲", "spans": [{"start": 0, "end": 1, "label": "科"}]}', "line 2: the attribute '科'"),
        ('{"subject": "甲", "attribute": "重量", "text": "1吨", "confidence": "高"}', '"confidence" must be a number'),
        ('{"text": "甲", "spans": [{"start": 0, "end": 1, "label": "重量", "subject": 1}]}', '"subject" must be'),
    ],
)
def test_bad_input_is_named(run, tmp_path, content, problem):
    (tmp_path / "f.jsonl").write_text(content, "utf-8")
    assert problem in run("wuku", "merge", tmp_path / "f.jsonl", "-o", tmp_path / "m.jsonl", fails=True)
    assert not (tmp_path / "m.jsonl").exists()


def test_a_sheet_as_a_spreadsheet_saves_it(run, read_json, tmp_path):
    sheet = "事实\r\nSubject;Attribute;Text;Confidence;Sentence\r\n\r\n歼-98;重量;9吨;0,75;它的空重为9吨。\r\n"
    (tmp_path / "f.csv").write_bytes(sheet.encode("gbk"))
    run("wuku", "merge", tmp_path / "f.csv", "-o", tmp_path / "m.jsonl")
    [value] = read_json(tmp_path / "m.jsonl")[0]["attributes"]["重量"]
    assert (value["value"], value["sense"], value["confidence"]) == (9000, "空", 0.75)


def test_a_table_folder_has_its_own_distinctions(run, read_json, extracted, tmp_path):
    run("wuku", "init", tmp_path)
    arguments = "wuku", "merge", *extracted, "-o", tmp_path / "m.jsonl", "--table", tmp_path / "table"
    (tmp_path / "table/knowledge.csv").write_text("role,for,words\nsense,重良,空\n", "utf-8")
    assert "line 2: '重良'" in run(*arguments, fails=True)
    (tmp_path / "table/knowledge.csv").unlink()
    run(*arguments)
    assert read_json(tmp_path / "m.jsonl")[0]["attributes"]["重量"][0]["sense"] == "空"


def test_parquet_merges_as_json_lines_do(run, model, sample, tmp_path, read_json):
    merged = []
    for name in ("f.parquet", "f.jsonl"):
        run("wuku", "extract", model, sample, "-o", tmp_path / name)
        run("wuku", "merge", tmp_path / name, "-o", tmp_path / "m.jsonl")
        merged.append(str(read_json(tmp_path / "m.jsonl")).replace(name, ""))
    assert merged[0] == merged[1] and "国家" in merged[0]
    (tmp_path / "f.parquet").write_bytes((tmp_path / "f.parquet").read_bytes()[:-20])
    assert "f.parquet: is not a whole" in run("wuku", "merge", tmp_path / "f.parquet", "-o", tmp_path / "m", fails=True)
