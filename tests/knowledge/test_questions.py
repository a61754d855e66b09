"""wuku show, wuku find, and the Python calls behind them."""

import csv
import json

import pytest

from wuku import WukuError
from wuku.knowledge import KnowledgeBase, UnknownName

INFOBOXES = {
    "云杉级导弹驱逐舰": {"产国": "中国", "满载排水量": "1.2万吨", "标准排水量": "7500吨", "武器装备": "鹰击-18、鱼雷"},
    "青松号驱逐舰": {
        "产国": "中国",
        "所属舰级": "云杉级",
        "排水量": "8000多吨",
        "武器装备": "鹰击-18A",
        "服役": "2020年1月12日",
    },
    "白桦级": {
        "产国": "美国、英国",
        "类型": "导弹驱逐舰",
        "排水量": "9500吨",
        "使用国": "印度、日本",
        "服役": "1991年",
    },
    "红杉级驱逐舰": {"产国": "美国", "排水量": "不到9000吨", "制造商": "洛马公司", "舰徽": "=树"},
    "水杉级护卫舰": {"排水量": "8000吨", "制造商": "美国洛克希德·马丁公司", "发动机": "两台LM2500燃气轮机"},
    "鹰击-18反舰导弹（YJ-18）": {"射程": "220-540公里", "别名": "长矛", "造价": "100万美元"},
}


@pytest.fixture(scope="module")
def store(run, tmp_path_factory):
    entries = tmp_path_factory.mktemp("questions") / "entries.jsonl"
    entries.write_text("".join(json.dumps({"title": title, "infobox": box}) + "\n" for title, box in INFOBOXES.items()))
    run("wuku", "merge", entries, "-o", entries.with_name("kb.sqlite"))
    return entries.with_name("kb.sqlite")


@pytest.fixture(scope="module")
def base(store):
    return KnowledgeBase(store)


@pytest.mark.parametrize(
    ("conditions", "expected"),
    [
        ("类型~驱逐舰 排水量>8000吨", "云杉 青松 白桦"),
        ("类型=驱逐舰 排水量＞＝9500000千克", "云杉 白桦"),
        ("排水量<9000", "云杉 青松 红杉 水杉"),
        ("排水量>7600吨 排水量<=8000吨", "水杉"),
        ("排水量=8000t", "水杉"),
        ("标准排水量>7000吨", "云杉"),
        ("满载排水量<1万吨", ""),
        ("射程>100海里", "鹰击"),
        ("射程>300公里", ""),
        ("造价>50万美元", "鹰击"),
        ("造价>50万英镑", ""),
        ("服役时间>1991", "青松"),
        ("服役时间=2020年1月", "青松"),
        ("服役时间<2020-01-12", "白桦"),
        ("使用国=印度 使用国=日本", "白桦"),
        ("country=美", "白桦 红杉"),
        ("国家!=美国", "云杉 青松"),
        ("搭载=鹰击-18", "云杉"),
        ("搭载=YJ-18", "云杉"),
        ("搭载=鱼雷", "云杉"),
        ("搭载~鹰击", "云杉 青松"),
        ("研制单位=洛马", "红杉 水杉"),
        ("发动机=LM2500", "水杉"),
        ("发动机=LM250", ""),
        ("名称~杉级", "云杉 红杉 水杉"),
        ("舰徽~树", "红杉"),
        ("类型~%", ""),
        ("舰徽~';DROP", ""),
    ],
)
def test_conditions(base, conditions, expected):
    assert {thing["name"][:2] for thing in base.find(*conditions.split()).things} == set(expected.split())


def test_a_name_can_stand_for_its_variants_and_ships(base, run, store):
    for condition in ("搭载=鹰击-18", "名称=云杉级"):
        assert (base.find(condition).total, base.find(condition, variants=True).total) == (1, 2)
    lines = run("wuku", "show", store, "云杉级", "--variants", "--json").splitlines()
    assert [json.loads(line)["name"] for line in lines] == ["云杉级导弹驱逐舰", "青松号驱逐舰"]


@pytest.mark.parametrize(
    ("condition", "problem"),
    [
        ("排水量", "quotation marks"),
        ("排水量>", "is not a condition"),
        ("排水亮>1吨", "did you mean 排水量"),
        ("排水量>30米", "converts to t"),
        ("国家>美国", "neither a date nor a quantity"),
        ("搭载=鹰击-81", "did you mean 鹰击-18"),
    ],
)
def test_a_bad_condition_says_what_to_do(base, condition, problem):
    with pytest.raises(WukuError, match=problem):
        base.find(condition)


def test_groups_as_lines_json_tables_and_frames(base, run, store, tmp_path):
    question = "wuku", "find", store, "类型~驱逐舰", "排水量>8000吨", "--by", "国家"
    lines = run(*question).splitlines()
    assert [line for line in lines if not line.startswith(" ")] == ["中国: 2", "美国: 1", "英国: 1"]
    assert "12000 t (满载); 7500 t (标准)" in next(line for line in lines if "云杉" in line)
    assert len([json.loads(line)["values"]["国家"] for line in run(*question, "--json").splitlines()]) == 3
    run(*question, "--column", "舰徽", "-o", tmp_path / "a.csv")
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["国家"], row["排水量"], row["排水量 unit"]) for row in rows[2:]] == [
        ("美国", "9500", "t"),
        ("英国", "9500", "t"),
    ]
    frame = base.find("类型~驱逐舰", "排水量>8000吨", by="国家").to_frame()
    assert frame.groupby("国家")["排水量"].max().to_dict() == {"中国": 12000, "美国": 9500, "英国": 9500}
    assert base.find("排水量>99万吨").to_frame().empty
    page = base.find(limit=2, offset=5)
    assert (page.total, len(page.things)) == (6, 1)


def test_a_record_has_its_relations_in_both_directions(base, run, store, tmp_path):
    missile = base.show("长矛")
    assert [(item["attribute"], item["thing"]["name"]) for item in missile["incoming"]] == [
        ("搭载", "云杉级导弹驱逐舰")
    ]
    assert [hit["name"] for hit in missile["variants"]] == ["鹰击-18A"]
    ship = base.show(missile["incoming"][0]["thing"]["id"])
    assert missile["id"] in [value.get("thing", {}).get("id") for value in ship["attributes"]["搭载"]]
    text = run("wuku", "show", store, "YJ-18")
    assert (
        "220~540 km" in text and "infobox 射程: 220-540公里" in text and "It is the 搭载 of\n  云杉级导弹驱逐舰" in text
    )
    run("wuku", "show", store, "红杉级", "-o", tmp_path / "a.csv")
    assert "舰徽,'=树" in (tmp_path / "a.csv").read_text("utf-8")


def test_an_unknown_name_gets_suggestions(base, run, store):
    assert "did you mean 青松号驱逐舰" in run("wuku", "show", store, "青桧号", fails=True)
    assert {hit["name"][:2] for hit in base.search("杉级")} == {"云杉", "红杉", "水杉"}
    for name in ("", "\ud800", "无" * 100_000, 2**70):
        with pytest.raises(WukuError):
            base.show(name)
    with pytest.raises(UnknownName) as error:
        base.show("毫不相干")
    assert error.value.suggestions == []
