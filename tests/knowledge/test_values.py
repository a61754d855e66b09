"""Joining and weighing values."""

import pytest

from wuku.knowledge import KnowledgeBase
from wuku.records import Fact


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
        ("排水量", ["2万多吨", "2.7万吨"], {27000: 2}, []),
        ("产量", ["二十余艘", "23艘", "41艘"], {23: 2, 41: 1}, [23, 41]),
        ("射程", ["射程超过[300公里]", "540公里"], {540: 2}, []),
        ("射程", ["射程不到[300公里]", "540公里"], {300: 1, 540: 1}, [300, 540]),
        ("设计者", ["米里", "米哈伊尔·米里", "张伟", "张伟平"], {"米哈伊尔·米里": 2, "张伟": 1, "张伟平": 1}, []),
        ("国家", ["前蘇聯", "苏", "法国"], {"苏联": 2, "法国": 1}, []),
        ("研制单位", ["沈飞", "沈阳飞机公司", "成都飞机公司"], {"沈阳飞机公司": 2, "成都飞机公司": 1}, []),
        ("发动机", ["AL-31发动机", "AL-31F发动机"], {"AL-31发动机": 1, "AL-31F发动机": 1}, []),
    ],
)
def test_values(merged, attribute, texts, values, conflicting):
    [record] = merged(*(("歼-99", attribute, text) for text in texts))
    found = record["attributes"][attribute]
    keys = [tuple(item["value"]) if isinstance(item["value"], list) else item["value"] for item in found]
    assert dict(zip(keys, (len(item["evidence"]) for item in found), strict=True)) == values
    assert sorted(item["value"] for item in found if "conflicts_with" in item) == conflicting


def test_two_values_in_one_document_are_no_conflict(merged):
    [record] = merged(("歼-99", "长度", "15米", "长度", "17米"))
    assert len(record["attributes"]["长度"]) == 2 and not record["conflicts"]


def standing(record, attribute):
    return [(item["value"], item["status"], item["sources"]) for item in record["attributes"][attribute]]


def test_an_infobox_outweighs_a_report_but_not_three(merged):
    wordings = "它的机长为[21米]。", "据称这种飞机全长[21米]。", "从照片推算，机身有[21米]长。"
    said = [("歼-99", "长度", wording.replace("机身", "")) for wording in wordings]
    [record] = merged(("歼-99", {"机长": "17米"}), said[0])
    assert standing(record, "长度") == [(17, "leading", 1), (21, "disputed", 1)]
    [record] = merged(("歼-99", {"机长": "17米"}), *said)
    assert standing(record, "长度") == [(21, "leading", 3), (17, "other", 1)]


def test_reprints_and_copied_infoboxes_count_once(merged):
    sentence = "这种双发隐身战斗机于[2011年]在西南某机场完成首飞。"
    reprints = [("歼-99", "首飞时间", lead + sentence) for lead in ("", "", "据报道，", "记者获悉，")]
    others = [("歼-99", "首飞时间", wording) for wording in ("[2013年]，它第一次飞上蓝天。", "歼-99首飞是在[2013年]。")]
    [record] = merged(*reprints, *others, *[("歼-99", {"乘员": "1人"})] * 2)
    assert standing(record, "首飞时间") == [("2013", "leading", 2), ("2011", "disputed", 1)]
    assert [item["documents"] for item in record["attributes"]["首飞时间"]] == [2, 4]
    assert standing(record, "乘员") == [(1, "leading", 1)]


def test_a_stray_origin_is_disputed_but_a_second_user_is_not(merged):
    [record] = merged(("歼-99", {"产国": "中国", "使用国": "中国"}), ("歼-99", "国家", "埃及", "使用国", "埃及"))
    assert [status for _, status, _ in standing(record, "国家") + standing(record, "使用国")] == [
        *("leading", "disputed", "leading", "other")
    ]


def test_a_lone_measure_far_from_every_sense_is_disputed(merged):
    box = {"空重": "9吨", "最大起飞重量": "25吨"}
    [record] = merged(("歼-99", box), ("歼-99", "重量", "重[20吨]"), ("歼-99", "重量", "重[90吨]"))
    assert {value: status for value, status, _ in standing(record, "重量")}.items() >= {
        20000: "other",
        90000: "disputed",
    }.items()


def test_an_infobox_loses_nothing(merged):
    box = {"排水量": "标准7000吨，满载9000吨", "航速": "很快", "舰徽": "云杉、海浪", "退役时间": "不详"}
    box |= {"制造厂": "青石船厂和白沙造船公司", "武器装备": "8枚鹰击-18；鱼雷", "发动机": "两台QC-280燃气轮机"}
    [record] = merged(("云杉号驱逐舰", box))
    values = {
        name: {(item["value"], item.get("sense")) for item in items} for name, items in record["attributes"].items()
    }
    assert values == {
        "研制单位": {("青石船厂", None), ("白沙造船公司", None)},
        "排水量": {(7000, "标准"), (9000, "满载")},
        "速度": {(None, None)},
        "发动机": {("QC-280燃气轮机", None)},
        "搭载": {("鹰击-18", None), ("鱼雷", None)},
        "舰徽": {("云杉、海浪", None)},
    }
    assert record["attributes"]["速度"][0]["text"] == "很快"
    assert [item["value"] for item in record["attributes"]["搭载"] if "thing" in item] == ["鹰击-18"]


@pytest.mark.parametrize(
    ("cell", "metres"),
    [("10³米", [1000]), ("47①米", [47]), ("①47米②53米", [47, 53]), ("47米¹", [47]), ("3…5米", [None])],
)
def test_raised_and_circled_digits_change_no_number_of_an_infobox(reader, cell, metres):
    assert [claim.value.value for claim in reader.cell("长度", cell)] == metres


def test_one_unsure_sentence_does_not_lead_but_is_found(run, write_lines, read_json, tmp_path):
    row = {"subject": "歼-99", "attribute": "使用国", "text": "泰国", "confidence": 0.6}
    store, table = tmp_path / "kb.sqlite", tmp_path / "found.csv"
    for document, status in enumerate(("unconfirmed", "leading")):
        run("wuku", "merge", write_lines("f.jsonl", row | {"document": document}), "-o", store)
        assert KnowledgeBase(store).show("歼-99")["attributes"]["使用国"][0]["status"] == status
        assert ("泰国 [unconfirmed]" in run("wuku", "find", store, "使用国=泰国")) == (not document)
        run("wuku", "find", store, "使用国=泰国", "-o", table)
        assert table.read_text("utf-8").strip().endswith("," if document else ",使用国 泰国")
    assert "did you mean 泰国" in run("wuku", "find", store, "使用国=泰过", fails=True)


def test_a_value_that_cannot_be_of_its_subject_does_not_lead(merged):
    [record] = merged(*[("云杉级驱逐舰", "前型", "云杉级", "舷号", "152")] * 2, ("云杉级驱逐舰", "前型", "白桦级"))
    statuses = {
        name: [(item["text"], item["status"]) for item in items] for name, items in record["attributes"].items()
    }
    assert statuses == {"前型": [("白桦级", "leading"), ("云杉级", "disputed")], "舷号": [("152", "disputed")]}


def test_a_stray_country_is_disputed_even_if_its_document_gives_the_right_one_too(merged):
    reports = [("歼-99", "国家", "中国")] * 9
    [record] = merged(*reports, ("歼-99", "国家", "中国", "国家", "法国"))
    assert [value["status"] for value in record["attributes"]["国家"]] == ["leading", "disputed"]


def test_the_number_of_an_engine_is_no_count(reader):
    assert [claim.text for claim in reader.cell("发动机", "两台涡扇19发动机、涡喷8发动机")] == [
        "涡扇19发动机",
        "涡喷8发动机",
    ]


@pytest.mark.parametrize(
    ("words", "fullest", "meant"),
    [("QX-300导弹", "QX-300M防空导弹", 0), ("“云雀”导弹", "QX-300“云雀”导弹", 1), ("该导弹", "QX-300M防空导弹", 1)],
)
def test_a_relation_leads_to_the_fullest_name_unless_that_is_another_variant(reader, words, fullest, meant):
    assert reader.read(Fact("歼-99", "搭载", words, fullest)).target == (words, fullest)[meant]


def test_grouping_hides_neither_a_day_nor_a_doubt(run, write_lines, tmp_path):
    flight = {"subject": "歼-99", "attribute": "首飞时间", "text": "2031年5月6日", "confidence": 0.9}
    user = flight | {"attribute": "使用国", "text": "泰国", "confidence": 0.6}
    run("wuku", "merge", write_lines("f.jsonl", flight, user), "-o", store := tmp_path / "kb.sqlite")
    assert run("wuku", "find", store, "--by", "首飞时间").startswith("2031: 1\n  歼-99  2031-05-06\n")
    assert "泰国 [unconfirmed]" in run("wuku", "find", store, "--by", "使用国")
    header, [row] = KnowledgeBase(store).find(by="首飞时间").table()
    assert dict(zip(header, row, strict=True)).items() >= {"group": "2031", "首飞时间": "2031-05-06"}.items()
